// As much of three providers' streaming APIs as their clients need.
import type { Provider, Reply } from "./model.ts";

const newId = (prefix: string) => `${prefix}_${crypto.randomUUID().replaceAll("-", "")}`;

function eventStream(events: { type?: string; [member: string]: unknown }[]) {
  const text = events.map((event) =>
    `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`
  );
  return new Response(text.join(""), { headers: { "content-type": "text/event-stream" } });
}

const after = <T>(items: T[], isModels: (item: T) => boolean) =>
  items.slice(items.findLastIndex(isModels) + 1);

/** The pieces of one message, in order. */
function piecesOf(reply: Reply): Reply[] {
  if ("text" in reply) return [reply];
  const before = reply.preface === undefined ? [] : [{ text: reply.preface }];
  const after = reply.next === undefined ? [] : piecesOf(reply.next);
  return [...before, reply, ...after];
}

function anthropicBlockEvents(piece: Reply, index: number) {
  const block = "text" in piece
    ? { type: "text", text: "" }
    : { type: "tool_use", id: newId("toolu"), name: piece.tool, input: {} };
  const delta = "text" in piece
    ? { type: "text_delta", text: piece.text }
    : { type: "input_json_delta", partial_json: JSON.stringify(piece.input) };
  return [
    { type: "content_block_start", index, content_block: block },
    { type: "content_block_delta", index, delta },
    { type: "content_block_stop", index },
  ];
}

export const anthropic: Provider = {
  newInput: ({ stream, tools, messages }) =>
    stream && tools?.length
      ? after<{ role: string }>(messages, ({ role }) => role === "assistant")
      : undefined,
  respond(reply, request) {
    if (request.url.includes("count_tokens")) return Response.json({ input_tokens: 100 });
    const usage = { input_tokens: 100, output_tokens: 10 };
    const message = {
      id: newId("msg"),
      type: "message",
      role: "assistant",
      model: "scripted",
      content: [],
      usage,
    };
    return eventStream([
      { type: "message_start", message },
      ...piecesOf(reply).flatMap(anthropicBlockEvents),
      { type: "message_delta", delta: { stop_reason: "text" in reply ? "end_turn" : "tool_use" }, usage },
      { type: "message_stop" },
    ]);
  },
};

function openAiItem(piece: Reply) {
  if ("text" in piece) {
    const content = [{ type: "output_text", text: piece.text }];
    return { type: "message", id: newId("msg"), role: "assistant", content };
  }
  const call = { call_id: newId("call"), name: piece.tool };
  return "script" in piece.input
    ? { type: "custom_tool_call", ...call, input: piece.input.script }
    : { type: "function_call", ...call, arguments: JSON.stringify(piece.input) };
}

export const openAi: Provider = {
  newInput: ({ text, input }) =>
    text?.format?.schema
      ? undefined
      : after<{ role?: string; type: string }>(input, ({ role, type }) =>
        role === "assistant" || /_call$/.test(type)),
  respond(reply) {
    const response = {
      id: newId("resp"),
      usage: { input_tokens: 100, output_tokens: 10, total_tokens: 110 },
    };
    return eventStream([
      { type: "response.created", response },
      ...piecesOf(reply).map((piece) => ({ type: "response.output_item.done", item: openAiItem(piece) })),
      { type: "response.completed", response },
    ]);
  },
};

export const google: Provider = {
  newInput: ({ tools, contents }) =>
    tools?.[0]?.functionDeclarations?.length
      ? after<{ role: string }>(contents, ({ role }) => role === "model")
      : undefined,
  respond(reply, request) {
    const parts = piecesOf(reply).map((piece) =>
      "text" in piece ? { text: piece.text } : { functionCall: { name: piece.tool, args: piece.input } }
    );
    const response = {
      candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }],
      // Gemini CLI compacts only a conversation that is larger than its summary.
      usageMetadata: { promptTokenCount: 50_000, candidatesTokenCount: 10, totalTokenCount: 50_010 },
    };
    return request.url.includes(":streamGenerateContent") ? eventStream([response]) : Response.json(response);
  },
};
