// Whether a client stays open after its turn, so that a message can still reach it.
import { host } from "../../host/mod.ts";

export const isClaudeUnattended = (): boolean =>
  host.env("CLAUDE_CODE_SESSION_ATTENDED") === "0" || host.env("CLAUDE_CODE_ENTRYPOINT") === "sdk-cli";

/** Codex tells hooks only through its transcript, which starts with where the thread came from. */
export function isCodexAttended(transcript: string | undefined): boolean {
  const start = transcript && host.readFile(transcript, 4096);
  return Boolean(start) && /"source":"(cli|vscode)"/.test(new TextDecoder().decode(start as Uint8Array));
}
