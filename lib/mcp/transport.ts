// JSON-RPC messages, one a line, on standard input and output. The SDK's own transport needs Node's streams, turns
// bytes that are not UTF-8 into U+FFFD, and leaves a message that it cannot read unanswered.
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

export class LineTransport implements Transport {
  onclose?: () => void;
  onerror?: (error: Error) => void;
  onmessage?: (message: JSONRPCMessage) => void;
  /** Resolves when the client has closed either stream. */
  readonly ended: Promise<void>;
  #end!: () => void;

  constructor() {
    this.ended = new Promise((resolve) => this.#end = resolve);
  }

  start(): Promise<void> {
    this.#read().catch((error) => this.onerror?.(error)).finally(this.#end);
    return Promise.resolve();
  }

  send(message: JSONRPCMessage): Promise<void> {
    this.#write(message);
    return Promise.resolve();
  }

  close(): Promise<void> {
    this.#end();
    this.onclose?.();
    return Promise.resolve();
  }

  async #read(): Promise<void> {
    const splitter = new LineSplitter(INPUT_BYTES);
    for (let piece; (piece = await host.readStdinAsync()) !== undefined;) {
      for (const line of splitter.push(piece)) this.#receive(line);
    }
    this.#receive(splitter.finish());
  }

  #receive(line: Line): void {
    const refuse = (code: number, reason: string, id = requestIdIn(line)) =>
      this.#write({ jsonrpc: "2.0", id, error: { code, message: `the message ${reason}` } });
    if (line.tail !== undefined) return refuse(ProtocolErrorCode.InvalidRequest, overLimit(INPUT_BYTES));
    let value: unknown;
    let message: JSONRPCMessage;
    try {
      if (line.bytes.every((byte) => byte === 0x20 || byte === 0x0d || byte === 0x09)) return;
      value = parseJson(decodeText(line.bytes));
      message = parseJSONRPCMessage(value);
    } catch (error) {
      if (error instanceof Unreadable) return refuse(ProtocolErrorCode.ParseError, error.message);
      // Answering a faulty response could start an endless exchange of errors.
      if (isObject(value) && ("result" in value || "error" in value)) return;
      return refuse(ProtocolErrorCode.InvalidRequest, "is not one JSON-RPC 2.0 request or notification");
    }
    this.onmessage?.(message);
  }

  #write(message: object): void {
    try {
      host.write("stdout", `${JSON.stringify(message)}\n`);
    } catch {
      this.#end();
    }
  }
}
