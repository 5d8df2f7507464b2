// The only place that runs a stored command.
import type { Context } from "../../../lib/api.ts";
import type { DodItem } from "../jdi/dod.ts";

export interface Ran {
  status: "PASS" | "FAIL" | "INCONCLUSIVE";
  reason?: string;
  exitCode?: number;
  /** The end of what it printed, unless it passed. */
  output?: string;
}

const KEPT_OUTPUT = 4000;
/** bash's name for itself in its messages. */
const SHELL_NAME = "dod-verify";
const MISSING_PROGRAM = new RegExp(`${SHELL_NAME}: (?:line \\d+: )?(.{1,200}): command not found`);
/** Ends all that the command started: a server left running would hold its output open until the time limit. */
const IN_OWN_GROUP = `
  set -m; "$BASH" -c "$1" "$0" & group=$!; set +m
  exec 2>/dev/null
  trap 'kill -- -$group && sleep 0.5 && kill -KILL -- -$group' EXIT
  trap 'exit 143' TERM INT
  wait $group`;

export async function runItem(
  item: DodItem,
  root: string,
  limitSeconds: number,
  context: Context,
): Promise<Ran> {
  const { command, problem, remark } = item;
  if (command === undefined) return { status: "INCONCLUSIVE", reason: problem };
  const limit = new AbortController(), timer = setTimeout(() => limit.abort(), limitSeconds * 1000);
  const decoders = { stdout: new TextDecoder(), stderr: new TextDecoder() };
  let output = "", missing: string | undefined;
  try {
    const { code: exitCode } = await context.run("bash", ["-c", IN_OWN_GROUP, SHELL_NAME, command], {
      cwd: root,
      signal: limit.signal,
      collect: false,
      onOutput(piece, stream) {
        output += decoders[stream].decode(piece, { stream: true });
        if (stream === "stderr") missing ??= MISSING_PROGRAM.exec(output)?.[1];
        output = output.slice(-KEPT_OUTPUT).toWellFormed();
      },
    });
    // `! tool` and `tool | wc` exit 0 when the tool is not installed.
    if (missing !== undefined) {
      return { status: "INCONCLUSIVE", reason: `${missing} is not installed`, exitCode, output };
    }
    if (exitCode !== 0) return { status: "FAIL", reason: `exit code ${exitCode}`, exitCode, output };
    return {
      status: "PASS",
      exitCode,
      reason: remark && `by its exit code alone; its Verify also says: ${remark}`,
    };
  } catch (error) {
    context.signal.throwIfAborted();
    if (limit.signal.aborted) {
      return { status: "FAIL", reason: `stopped at the time limit of ${limitSeconds} s`, output };
    }
    return {
      status: "INCONCLUSIVE",
      reason: `bash could not run it: ${(error as Error).message.slice(0, 200)}`,
    };
  } finally {
    clearTimeout(timer);
  }
}
