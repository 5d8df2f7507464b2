// Runs the Verify command of one item of a Definition of Done, with bash. This is the only place where the
// plugin runs a command that is stored in the project's files.
import type { Context } from "../../../lib/api.ts";
import type { DodItem } from "../jdi/dod.ts";

/** The result of an item's command. INCONCLUSIVE means that the command could not be run properly. */
export interface CommandResult {
  status: "PASS" | "FAIL" | "INCONCLUSIVE";
  reason?: string;
  exitCode?: number;
  /** The end of the command's output, unless it passed. */
  output?: string;
}

const KEPT_OUTPUT_LENGTH = 4000;
/** The name with which bash starts its own error messages, so that they can be told from the command's. */
const SHELL_NAME = "dod-verify";
const NOT_FOUND_EXIT_CODE = 127;
const SHELL_ERROR = new RegExp(
  `${SHELL_NAME}: (?:line \\d+: )?(.{1,200}: (?:command not found|No such file or directory|Permission denied))`,
);
/**
 * Makes the shell exit as soon as a program is missing. Otherwise `! tool` and `tool | wc` would exit 0
 * without the tool, and bash's error message cannot be relied on, since it may be silenced or translated.
 */
const EXIT_IF_PROGRAM_MISSING = `trap 'exit ${NOT_FOUND_EXIT_CODE}' USR1
command_not_found_handle() { echo "$0: $1: command not found" >&2; kill -USR1 $$; return ${NOT_FOUND_EXIT_CODE}; }
`;
/**
 * Runs the command in its own process group, and ends that group afterwards. A server that the command left
 * running would otherwise keep the output open until the time limit.
 */
const RUN_IN_PROCESS_GROUP = `
  set -m; "$BASH" -c "$1" "$0" & group=$!; set +m
  exec 2>/dev/null
  trap 'kill -- -$group && sleep 0.5 && kill -KILL -- -$group' EXIT
  trap 'exit 143' TERM INT
  wait $group`;

/** `shellError` is bash's message about a program or file that it could not use, if it printed one. */
function resultOfExit(
  item: DodItem,
  exitCode: number,
  output: string,
  shellError: string | undefined,
): CommandResult {
  if (shellError !== undefined || exitCode === NOT_FOUND_EXIT_CODE) {
    const reason = shellError ?? "a program that it needs was not found";
    return { status: "INCONCLUSIVE", reason, exitCode, output };
  }
  if (exitCode !== 0) return { status: "FAIL", reason: `exit code ${exitCode}`, exitCode, output };
  const reason = item.remark && `by its exit code alone; its Verify also says: ${item.remark}`;
  return { status: "PASS", exitCode, reason };
}

/** Runs the item's command in the folder `root`, and stops it after `limitSeconds`. */
export async function runItem(
  item: DodItem,
  root: string,
  limitSeconds: number,
  context: Context,
): Promise<CommandResult> {
  if (item.command === undefined) return { status: "INCONCLUSIVE", reason: item.problem };
  const timeLimit = new AbortController();
  const timer = setTimeout(() => timeLimit.abort(), limitSeconds * 1000);
  const decoders = { stdout: new TextDecoder(), stderr: new TextDecoder() };
  const args = ["-c", RUN_IN_PROCESS_GROUP, SHELL_NAME, EXIT_IF_PROGRAM_MISSING + item.command];
  let output = "";
  let shellError: string | undefined;
  try {
    const { code } = await context.run("bash", args, {
      cwd: root,
      signal: timeLimit.signal,
      collect: false,
      onOutput(chunk, stream) {
        output += decoders[stream].decode(chunk, { stream: true });
        if (stream === "stderr") shellError ??= SHELL_ERROR.exec(output)?.[1];
        output = output.slice(-KEPT_OUTPUT_LENGTH).toWellFormed();
      },
    });
    return resultOfExit(item, code, output, shellError);
  } catch (error) {
    context.signal.throwIfAborted();
    if (timeLimit.signal.aborted) {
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
