// Finds out when the context of Gemini CLI or Copilot CLI has been compacted or cleared. The other clients run the
// `start` hook then. These two run no hook after a compaction, and Gemini CLI drops the text of the one that it runs
// after `/clear`. So each later hook asks here whether it must make up for that.
import { host } from "../../host/mod.ts";
import { join } from "../../host/path.ts";
import { agentFolder } from "../../presence/agent_folder.ts";
import { ShownRecord } from "../../presence/shown.ts";
import { exists, ifWritable, readJsonIfIntact, replaceFile } from "../../storage/files.ts";
import { cloneFolder, findRepository } from "../../storage/git/repository.ts";
import type { Hook } from "./hooks.ts";

/** What has happened to a context, as the `source` of a `start` hook. */
type ContextLoss = "compact" | "clear";

/** The content of a session's `transcript.json`. */
interface ReadingState {
  /** How many bytes of the transcript have been searched. */
  offset: number;
  /** Set from the hook that announces a loss until the next hook. */
  announced?: ContextLoss;
}

/** Matches the line of Gemini CLI's transcript which records that messages were removed from the conversation. */
const COMPACTION = /^\{"\$patch":.*"removeIds":\["([^"]+)"/gm;
const MAX_BYTES_READ = 4 * 1024 * 1024;
const NEWLINE = 10;

/** Returns undefined outside a clone that uses idd. */
function sessionFolder({ caller, session }: Hook): string | undefined {
  const repository = findRepository(caller.cwd);
  const home = repository && cloneFolder(repository);
  return home !== undefined && exists(home) ? agentFolder(home, session) : undefined;
}

function saveState(folder: string, state: ReadingState): void {
  ifWritable(() => replaceFile(join(folder, "transcript.json"), JSON.stringify(state), {}));
}

/** Leaves the report after a loss to the session's next hook. */
export function deferReport(hook: Hook, loss: ContextLoss): void {
  const folder = sessionFolder(hook);
  if (folder !== undefined) saveState(folder, { offset: 0, announced: loss });
}

/** Returns what has happened to the context since the last hook. */
export async function takeContextLoss(hook: Hook): Promise<ContextLoss | undefined> {
  const folder = sessionFolder(hook);
  if (folder === undefined) return undefined;
  const state = readJsonIfIntact<ReadingState>(join(folder, "transcript.json")) ?? { offset: 0 };
  if (state.announced) {
    saveState(folder, { offset: 0 });
    return state.announced;
  }
  const size = hook.transcript ? host.stat(hook.transcript)?.size ?? 0 : 0;
  if (size <= state.offset) return undefined;
  const start = Math.max(state.offset, size - MAX_BYTES_READ);
  const added = host.readFile(hook.transcript!, MAX_BYTES_READ, start) ?? new Uint8Array();
  const wholeLines = added.subarray(0, added.lastIndexOf(NEWLINE) + 1);
  saveState(folder, { offset: start + wholeLines.length });

  const compactions = new TextDecoder().decode(wholeLines).matchAll(COMPACTION);
  const keys = Array.from(compactions, ([, firstRemovedId]) => `compacted ${firstRemovedId}`);
  // Two hooks run at once after a shell command, and only one of them must report.
  const newKeys = await ShownRecord.ofNews(folder, hook.caller.now).add(keys);
  return newKeys.length > 0 ? "compact" : undefined;
}
