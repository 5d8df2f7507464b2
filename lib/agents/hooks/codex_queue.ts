// Sends a message to a running session of Codex, which calls a session a thread.
import { Failure } from "../../errors.ts";
import { host } from "../../host/mod.ts";
import { withSignal } from "../../host/signals.ts";

const TIME_LIMIT_MS = 10_000;

/** Queues the message. An idle thread starts a turn with it, and a busy one does so after its current turn. */
export async function queueInCodex(thread: string, message: string): Promise<void> {
  const { code, stderr } = await withSignal(
    { parents: [], limitMs: TIME_LIMIT_MS },
    (signal) => host.run("codex", ["queue", `--thread=${thread}`, `--message=${message}`], { signal }),
  );
  if (code !== 0) throw new Failure(`codex queue failed: ${new TextDecoder().decode(stderr).trim()}`);
}
