// A model that a test plays, turn by turn, behind a provider's real HTTP API.
import { until } from "../../support/sandbox.ts";

export type Reply =
  | { text: string }
  /** `preface` is what the model writes before the call, and `next` what follows it in the same message. */
  | { tool: string; input: object; preface?: string; next?: Reply };

/** One provider's wire format. */
export interface Provider {
  /** Undefined for a request that is no turn of the conversation, such as one for a title. */
  // deno-lint-ignore no-explicit-any
  newInput(body: any): unknown[] | undefined;
  respond(reply: Reply, request: Request, body: object): Response;
}

export interface Turn {
  /** The whole request. */
  // deno-lint-ignore no-explicit-any
  body: any;
  /** All text that has come since the model last spoke. */
  shown: string;
  arrivedAt: number;
  reply(reply: Reply): void;
}

/** Gemini CLI escapes what a hook adds. */
export function textIn(value: unknown): string {
  if (typeof value === "string") return value.replaceAll("&gt;", ">");
  return typeof value === "object" && value !== null ? Object.values(value).map(textIn).join("\n") : "";
}

export class ScriptedModel {
  readonly turns: Turn[] = [];
  readonly #server: Deno.HttpServer<Deno.NetAddr>;
  #answered = 0;

  constructor(provider: Provider) {
    this.#server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
      if (request.method !== "POST") return new Response(null, { status: 404 });
      const body = await request.json();
      const input = provider.newInput(body);
      if (input === undefined) return provider.respond({ text: "{}" }, request, body);
      const { promise, resolve: reply } = Promise.withResolvers<Reply>();
      this.turns.push({ body, shown: textIn(input), arrivedAt: Date.now(), reply });
      return provider.respond(await promise, request, body);
    });
  }

  get url() {
    return `http://127.0.0.1:${this.#server.addr.port}`;
  }

  /** The request that waits for a reply, if there is one. */
  get waiting(): Turn | undefined {
    return this.turns[this.#answered];
  }

  async turn(limitMs?: number) {
    return (await until(() => this.waiting, "the client's next request to the model", limitMs))!;
  }

  async reply(reply: Reply) {
    (await this.turn()).reply(reply);
    this.#answered++;
  }

  async close() {
    for (const turn of this.turns) turn.reply({ text: "The test has ended." });
    await this.#server.shutdown();
  }
}
