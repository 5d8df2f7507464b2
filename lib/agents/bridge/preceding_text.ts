// Finds what the model wrote just before it called a question tool. A question often refers to that text ("Apply this
// fix?"), and a person who reads it in the viewer cannot see the terminal.
import { host } from "../../host/mod.ts";
import { findCredentials } from "../../model/text/credentials.ts";
import type { ToolCall } from "../hooks/hooks.ts";

/** Only the end of a transcript is read, however long the session has been. */
const TRANSCRIPT_TAIL_BYTES = 512 * 1024;
const MAX_QUOTE_LENGTH = 2000;
/** Claude Code writes a message to its transcript about 100 ms after the hook has started. */
const TRANSCRIPT_WAIT_MS = 1500;
const TRANSCRIPT_POLL_MS = 25;
const HEADING = "Just before asking, the agent wrote:";

export type TranscriptEvent =
  /** Text that the model wrote for the user. Its reasoning is never included. */
  | { type: "text"; text: string }
  | { type: "call"; tool: string; id?: string }
  /** Anything that was given to the model, such as a prompt or a tool's result. Its content is never read. */
  | { type: "input" };

/** Converts the lines of one client's transcript, each parsed as JSON. */
export type TranscriptReader = (lines: readonly unknown[]) => TranscriptEvent[];

/** Returns undefined if there is no transcript. */
function readTranscriptTail(path: string): unknown[] | undefined {
  const file = host.stat(path);
  if (file?.kind !== "file") return undefined;
  const bytes = host.readFile(path, TRANSCRIPT_TAIL_BYTES, Math.max(file.size - TRANSCRIPT_TAIL_BYTES, 0));
  return new TextDecoder().decode(bytes).split("\n").flatMap((line) => {
    try {
      return [JSON.parse(line)];
    } catch {
      // The first line may be cut off, and the last may still be being written.
      return [];
    }
  });
}

/** The events since the model last received input. */
function lastMessage(events: readonly TranscriptEvent[]): TranscriptEvent[] {
  return events.slice(events.findLastIndex(({ type }) => type === "input") + 1);
}

/** The last run of text among a message's events. */
function lastText(message: readonly TranscriptEvent[]): string {
  const upToText = message.slice(0, message.findLastIndex(({ type }) => type === "text") + 1);
  const run = upToText.slice(upToText.findLastIndex(({ type }) => type !== "text") + 1);
  return run.flatMap((event) => event.type === "text" ? [event.text] : []).join("\n\n");
}

/** The text before the call in the call's own message. Returns undefined if the transcript lacks the call. */
function textBeforeCall(events: readonly TranscriptEvent[], call: ToolCall): string | undefined {
  // A call with no id can only be told from earlier ones by being in the latest message.
  const searched = call.id === undefined ? lastMessage(events) : events;
  const position = searched.findLastIndex((event) =>
    event.type === "call" && (call.id === undefined ? event.tool === call.name : event.id === call.id)
  );
  return position === -1 ? undefined : lastText(lastMessage(searched.slice(0, position)));
}

/** Waits briefly for the call to appear in the transcript. Returns "" if no text surely belongs to it. */
export async function readPrecedingText(
  path: string,
  toEvents: TranscriptReader,
  call: ToolCall,
): Promise<string> {
  const deadline = Date.now() + TRANSCRIPT_WAIT_MS;
  while (true) {
    const lines = readTranscriptTail(path);
    if (lines === undefined) return "";
    const events = toEvents(lines);
    const text = textBeforeCall(events, call);
    if (text !== undefined) return text;
    if (Date.now() >= deadline) {
      // A client that gives its calls no id may log them only once they end, so the transcript ends with the text.
      const message = lastMessage(events);
      const endsWithText = message.every(({ type }) => type === "text");
      return call.id === undefined && endsWithText ? lastText(message) : "";
    }
    await new Promise((resolve) => setTimeout(resolve, TRANSCRIPT_POLL_MS));
  }
}

/** The end of a long text, from the start of a line if there is one within the limit. */
function shorten(text: string): string {
  if (text.length <= MAX_QUOTE_LENGTH) return text;
  const earliest = text.length - MAX_QUOTE_LENGTH;
  const lineBreak = text.indexOf("\n", earliest - 1);
  const start = lineBreak === -1 ? earliest : lineBreak + 1;
  // If the cut is inside a code block, the block is opened again, or its closing fence would open one.
  const fences = text.slice(0, start).match(/^ *(`{3,10}|~{3,10})/gm) ?? [];
  const openFence = fences.length % 2 === 1 ? `${fences.at(-1)!.trim()}\n` : "";
  return `…\n\n${openFence}${text.slice(start).toWellFormed()}`;
}

/** Returns the text as a Markdown quotation for a question's body, or "" if it is blank or holds a credential. */
export function quotePrecedingText(text: string): string {
  const wholeText = text.replace(/\r\n?/g, "\n").trim();
  if (wholeText === "") return "";
  const lines = shorten(wholeText).split("\n").map((line) => `> ${line}`.trimEnd());
  const quotation = `${HEADING}\n\n${lines.join("\n")}`;
  // The whole text is scanned too, because the cut may leave a part of a credential that no pattern matches.
  const hasCredential = [wholeText, quotation].some((each) => findCredentials(each).length > 0);
  return hasCredential ? "" : quotation;
}
