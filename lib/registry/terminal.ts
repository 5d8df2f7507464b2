// Reads standard input, and writes to standard output and standard error. Nothing else in idd prints, so this
// is the one place where control characters in users' text are made harmless.
import { Refusal, systemCode } from "../errors.ts";
import { host } from "../host/mod.ts";
import { concatBytes } from "../host/bytes.ts";
import { delay } from "../host/signals.ts";
import { INPUT_BYTES, overLimit } from "../limits.ts";
import { decodeText, parseJson } from "../model/format/json.ts";
import { readingInput } from "../storage/files.ts";

// These are the control characters other than tab and newline, and the marks that reorder text on a screen.
// deno-lint-ignore no-control-regex
const UNSAFE_CHARACTERS = /[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

/** Uses JSON's `\uXXXX` escape, so that JSON output keeps its meaning. */
function escapeControls(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(
    UNSAFE_CHARACTERS,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

const NEWLINE = 0x0a;
const SPACE = 0x20;
const CLOSING_BRACE = 0x7d;

let isStdoutTaken = false;

/** Stops `print` from writing to standard output, for a command that speaks a protocol on it. */
export function takeStdout(): void {
  isStdoutTaken = true;
}

/** Writes a line. A closed pipe, as after `idd list | head`, is not an error. */
export function print(stream: "stdout" | "stderr", text: string, end = "\n"): void {
  if (stream === "stdout" && isStdoutTaken) return;
  try {
    host.write(stream, escapeControls(text) + end);
  } catch (error) {
    if (systemCode(error) !== "EPIPE") throw error;
  }
}

/** Collects the chunks of standard input, and refuses input that is over the size limit. */
class StdinBuffer {
  readonly #chunks: Uint8Array[] = [];
  #size = 0;

  /** Returns false at the end of input, which the host reports as undefined. */
  add(chunk: Uint8Array | undefined): boolean {
    if (chunk === undefined) return false;
    this.#size += chunk.length;
    if (this.#size > INPUT_BYTES) {
      throw new Refusal(`stdin ${overLimit(INPUT_BYTES)}`, { code: "unreadable" });
    }
    this.#chunks.push(chunk);
    return true;
  }

  decode(): string {
    return readingInput("stdin", () => decodeText(concatBytes(this.#chunks)));
  }
}

/** Reads standard input to its end. */
export function readStdinText(): string {
  const input = new StdinBuffer();
  let hasMore = true;
  while (hasMore) hasMore = input.add(host.readStdin());
  return input.decode();
}

function endsWithClosingBrace(bytes: Uint8Array): boolean {
  return bytes.findLast((byte) => byte > SPACE) === CLOSING_BRACE;
}

/**
 * Reads a JSON object, and returns as soon as it is complete: an agent's client may leave a hook's input
 * open.
 */
export function readStdinJson(): unknown {
  const input = new StdinBuffer();
  const parse = () => readingInput("stdin", () => parseJson(input.decode()));
  while (true) {
    const chunk = host.readStdin();
    if (!input.add(chunk)) break;
    if (!endsWithClosingBrace(chunk!)) continue;
    try {
      return parse();
    } catch {
      // That brace closed an inner object. If the input ends here, the parse below reports what is wrong.
    }
  }
  return parse();
}

/**
 * Reads standard input, or returns undefined if nothing starts to arrive within about 300 ms. An agent's
 * shell leaves standard input open for ever, so a plain read would hang.
 */
export async function readStdinTextIfSent(): Promise<string | undefined> {
  const first = host.readStdinAsync().then((chunk) => ({ chunk }));
  // On a busy machine, one long timer can fire before waiting input is noticed, so this waits in short steps.
  for (let wait = 0; wait < 10; wait++) {
    const arrived = await Promise.race([first, delay(30)]);
    if (!arrived) continue;
    const input = new StdinBuffer();
    let { chunk } = arrived;
    while (input.add(chunk)) chunk = await host.readStdinAsync();
    return input.decode();
  }
  return undefined;
}

/**
 * What was typed after the last line that `promptLine` returned, as when several lines are pasted at once.
 */
let unreadInput: Uint8Array = new Uint8Array();

/**
 * Shows a prompt on standard error, and returns the line that is entered, or undefined at the end of input.
 */
export async function promptLine(text: string, signal: AbortSignal): Promise<string | undefined> {
  print("stderr", text, "");
  while (!unreadInput.includes(NEWLINE)) {
    const chunk = await new Promise<Uint8Array | undefined>((resolve, reject) => {
      const interrupt = () => reject(signal.reason);
      signal.addEventListener("abort", interrupt);
      host.readStdinAsync().then(resolve, reject).finally(() =>
        signal.removeEventListener("abort", interrupt)
      );
    });
    if (chunk === undefined) return undefined;
    unreadInput = concatBytes([unreadInput, chunk]);
  }
  const line = unreadInput.subarray(0, unreadInput.indexOf(NEWLINE));
  unreadInput = unreadInput.subarray(line.length + 1);
  return readingInput("that line", () => decodeText(line)).replace(/\r$/, "");
}
