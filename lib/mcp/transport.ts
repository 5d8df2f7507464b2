// Carries JSON-RPC messages, one on each line, over standard input and output. The SDK's own transport is not used: it
// needs Node's streams, turns bytes that are not UTF-8 into U+FFFD, and never answers a message that it cannot read.
import {
  type JSONRPCMessage,
  parseJSONRPCMessage,
  ProtocolErrorCode,
  type Transport,
} from "@modelcontextprotocol/server";
import { host } from "../host/mod.ts";
import { INPUT_BYTES, overLimit } from "../limits.ts";
import { decodeText, isObject, parseJson, Unreadable } from "../model/format/json.ts";
import { type Line, LineSplitter, requestIdIn } from "./lines.ts";

/** Space, tab and carriage return. */
const BLANK_BYTES = [0x20, 0x09, 0x0d];

export class LineTransport implements Transport {
  onclose?: () => void;
  onerror?: (error: Error) => void;
  onmessage?: (message: JSONRPCMessage) => void;
  /** Resolves when the client has closed either stream. */
  readonly ended: Promise<void>;
  #markEnded!: () => void;

  constructor() {
    this.ended = new Promise((resolve) => {
      this.#markEnded = resolve;
    });
  }

  start(): Promise<void> {
    this.#readUntilEnd().catch((error) => this.onerror?.(error)).finally(this.#markEnded);
    return Promise.resolve();
  }

  send(message: JSONRPCMessage): Promise<void> {
    this.#write(message);
    return Promise.resolve();
  }

  close(): Promise<void> {
    this.#markEnded();
    this.onclose?.();
    return Promise.resolve();
  }

  async #readUntilEnd(): Promise<void> {
    const splitter = new LineSplitter(INPUT_BYTES);
    while (true) {
      const chunk = await host.readStdinAsync();
      if (chunk === undefined) break;
      for (const line of splitter.push(chunk)) this.#receive(line);
    }
    // The last message may have no newline.
    this.#receive(splitter.finish());
  }

  #receive(line: Line): void {
    if (line.tail !== undefined) {
      return this.#refuse(line, ProtocolErrorCode.InvalidRequest, overLimit(INPUT_BYTES));
    }
    if (line.bytes.every((byte) => BLANK_BYTES.includes(byte))) return;
    let value: unknown;
    let message: JSONRPCMessage;
    try {
      value = parseJson(decodeText(line.bytes));
      message = parseJSONRPCMessage(value);
    } catch (error) {
      if (error instanceof Unreadable) return this.#refuse(line, ProtocolErrorCode.ParseError, error.message);
      // Answering a faulty response could start an endless exchange of errors.
      const isResponse = isObject(value) && ("result" in value || "error" in value);
      if (isResponse) return;
      return this.#refuse(
        line,
        ProtocolErrorCode.InvalidRequest,
        "is not one JSON-RPC 2.0 request or notification",
      );
    }
    this.onmessage?.(message);
  }

  /** Answers a line with an error. `problem` completes a sentence that starts with "the message". */
  #refuse(line: Line, code: number, problem: string): void {
    this.#write({
      jsonrpc: "2.0",
      id: requestIdIn(line),
      error: { code, message: `the message ${problem}` },
    });
  }

  #write(message: object): void {
    try {
      host.write("stdout", `${JSON.stringify(message)}\n`);
    } catch {
      // The client has closed its end of the pipe.
      this.#markEnded();
    }
  }
}
