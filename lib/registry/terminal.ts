// The process's three streams. Nothing else in idd prints.
import { Refusal, systemCode } from "../errors.ts";
import { host } from "../host/mod.ts";
import { concatBytes, delay } from "../host/shared.ts";
import { INPUT_BYTES, overLimit } from "../limits.ts";
import { decodeText, parseJson } from "../model/json.ts";
import { readingInput } from "../storage/files.ts";

// Control characters but tab and newline, and the marks that reorder text on a screen.
// deno-lint-ignore no-control-regex
const UNSAFE = /[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

/** The escape is JSON's, so JSON output keeps its meaning. */
function escapeControls(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(
    UNSAFE,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

let isStdoutTaken = false;

/** Stops `print` from writing to standard output, for a command that speaks a protocol on it. */
export function takeStdout(): void {
  isStdoutTaken = true;
}

/** A closed pipe is ignored. */
export function print(stream: "stdout" | "stderr", text: string, end = "\n"): void {
  if (stream === "stdout" && isStdoutTaken) return;
  try {
    host.write(stream, escapeControls(text) + end);
  } catch (error) {
    if (systemCode(error) !== "EPIPE") throw error;
  }
}

class StdinText {
  readonly #pieces: Uint8Array[] = [];
  #size = 0;

  /** False at the end of input. */
  add(piece: Uint8Array | undefined): boolean {
    if (piece === undefined) return false;
    if ((this.#size += piece.length) > INPUT_BYTES) {
      throw new Refusal(`stdin ${overLimit(INPUT_BYTES)}`, { code: "unreadable" });
    }
    this.#pieces.push(piece);
    return true;
  }

  decode(): string {
    return readingInput("stdin", () => decodeText(concatBytes(this.#pieces)));
  }
}

export function readStdinText(): string {
  const text = new StdinText();
  while (text.add(host.readStdin()));
  return text.decode();
}

/** Returns as soon as the document is whole, since a client may leave a hook's input open. */
export function readStdinJson(): unknown {
  const text = new StdinText();
  const parse = () => readingInput("stdin", () => parseJson(text.decode()));
  for (let piece; text.add(piece = host.readStdin());) {
    if (piece!.findLast((byte) => byte > 0x20) !== 0x7d) continue;
    try {
      return parse();
    } catch {
      /* That brace closed an inner object. If the input ends here, parsing again says what is wrong. */
    }
  }
  return parse();
}

/** Undefined if nothing starts to arrive in a moment: an agent's shell leaves standard input open for ever. */
export async function readStdinTextIfSent(): Promise<string | undefined> {
  const first = host.readStdinAsync().then((piece) => ({ piece }));
  // Several short waits, since on a busy machine one long timer can fire before input that is already there is seen.
  for (let wait = 0; wait < 10; wait++) {
    const arrived = await Promise.race([first, delay(30)]);
    if (!arrived) continue;
    const text = new StdinText();
    for (let { piece } = arrived; text.add(piece);) piece = await host.readStdinAsync();
    return text.decode();
  }
  return undefined;
}

let typed: Uint8Array = new Uint8Array();

export async function promptLine(text: string, signal: AbortSignal): Promise<string | undefined> {
  print("stderr", text, "");
  while (!typed.includes(0x0a)) {
    const piece = await new Promise<Uint8Array | undefined>((resolve, reject) => {
      const interrupt = () => reject(signal.reason);
      signal.addEventListener("abort", interrupt);
      host.readStdinAsync().then(resolve, reject).finally(() =>
        signal.removeEventListener("abort", interrupt)
      );
    });
    if (piece === undefined) return undefined;
    typed = concatBytes([typed, piece]);
  }
  const line = typed.subarray(0, typed.indexOf(0x0a));
  typed = typed.subarray(line.length + 1);
  return readingInput("that line", () => decodeText(line)).replace(/\r$/, "");
}
