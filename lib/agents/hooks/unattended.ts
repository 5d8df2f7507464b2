// Tells whether a client is attended: whether a person has it open, so that it keeps running after its turn and a
// message can still reach it. An unattended client, such as `claude -p` or `codex exec`, exits when its turn ends.
import { host } from "../../host/mod.ts";

/** The start of Codex's transcript, which says where the thread came from, is within this many bytes. */
const TRANSCRIPT_HEAD_BYTES = 4096;

export function isClaudeUnattended(): boolean {
  return host.env("CLAUDE_CODE_SESSION_ATTENDED") === "0" || host.env("CLAUDE_CODE_ENTRYPOINT") === "sdk-cli";
}

/** Codex does not tell its hooks this, so it is read from the transcript at the given path. */
export function isCodexAttended(transcriptPath: string | undefined): boolean {
  if (!transcriptPath) return false;
  const head = host.readFile(transcriptPath, TRANSCRIPT_HEAD_BYTES);
  return head !== undefined && /"source":"(cli|vscode)"/.test(new TextDecoder().decode(head));
}
