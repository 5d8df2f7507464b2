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
const NOT_FOUND = 127;
const COULD_NOT_RUN = new RegExp(
  `${SHELL_NAME}: (?:line \\d+: )?(.{1,200}: (?:command not found|No such file or directory|Permission denied))`,
);
/** `! tool` and `tool | wc` exit 0 without the tool, and bash's complaint may be silenced or translated. */
const END_IF_MISSING = `trap 'exit ${NOT_FOUND}' USR1
command_not_found_handle() { echo "$0: $1: command not found" >&2; kill -USR1 $$; return ${NOT_FOUND}; }
`;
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
  const limit = new AbortController();
  const timer = setTimeout(() => limit.abort(), limitSeconds * 1000);
  const decoders = { stdout: new TextDecoder(), stderr: new TextDecoder() };
  let output = "";
  let complaint: string | undefined;
  try {
    const { code: exitCode } = await context.run("bash", [
      "-c",
      IN_OWN_GROUP,
      SHELL_NAME,
      END_IF_MISSING + command,
    ], {
      cwd: root,
      signal: limit.signal,
      collect: false,
      onOutput(piece, stream) {
        output += decoders[stream].decode(piece, { stream: true });
        if (stream === "stderr") complaint ??= COULD_NOT_RUN.exec(output)?.[1];
        output = output.slice(-KEPT_OUTPUT).toWellFormed();
      },
    });
    if (complaint !== undefined || exitCode === NOT_FOUND) {
      return {
        status: "INCONCLUSIVE",
        reason: complaint ?? "a program that it needs was not found",
        exitCode,
        output,
      };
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
