// The process's three streams. Nothing else in idd prints.
import { Refusal, systemCode } from "../errors.ts";
import { host } from "../host/mod.ts";
import { concatBytes } from "../host/shared.ts";
import { INPUT_BYTES, overLimit } from "../limits.ts";
import { decodeText } from "../records/json.ts";
import { readingInput } from "../store/files.ts";

// Control characters but tab and newline, and the marks that reorder text on a screen.
// deno-lint-ignore no-control-regex
const UNSAFE = /[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

/** The escape is JSON's, so JSON output keeps its meaning. */
export function escapeControls(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(
    UNSAFE,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** A reader that has gone away is no error. */
export function print(stream: "stdout" | "stderr", text: string, end = "\n"): void {
  try {
    host.write(stream, escapeControls(text) + end);
  } catch (error) {
    if (systemCode(error) !== "EPIPE") throw error;
  }
}

export function readStdinText(): string {
  const pieces: Uint8Array[] = [];
  for (let size = 0, piece; (piece = host.readStdin()) !== undefined; pieces.push(piece)) {
    if ((size += piece.length) > INPUT_BYTES) {
      throw new Refusal(`stdin ${overLimit(INPUT_BYTES)}`, { code: "unreadable" });
    }
  }
  return readingInput("stdin", () => decodeText(concatBytes(pieces)));
}

let typed: Uint8Array = new Uint8Array();

export async function promptLine(text: string, signal: AbortSignal): Promise<string | undefined> {
  print("stderr", text, "");
  const interrupted = new Promise<never>((_, reject) =>
    signal.addEventListener("abort", () => reject(signal.reason))
  );
  interrupted.catch(() => {});
  while (!typed.includes(0x0a)) {
    const piece = await Promise.race([host.readStdinAsync(), interrupted]);
    if (piece === undefined) return undefined;
    typed = concatBytes([typed, piece]);
  }
  const line = typed.subarray(0, typed.indexOf(0x0a));
  typed = typed.subarray(line.length + 1);
  return readingInput("that line", () => decodeText(line)).replace(/\r$/, "");
}
