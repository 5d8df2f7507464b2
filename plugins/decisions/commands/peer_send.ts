import { about, type Context, defineCommand, Refusal, v } from "../../../lib/api.ts";
import { fileRequest, PeerName, requestLines, trackRequests } from "../peers.ts";

async function send(context: Context, name: string, text: string) {
  const filed = await fileRequest(context, name, text);
  const requests = await trackRequests(context, { delivers: true });
  return { ...requests.find(({ id }) => id === filed.id)!, ...filed };
}

export default defineCommand({
  name: "peer send",
  summary: "Send a request to another repository's inbox",
  description:
    "The request is always filed, and never expires. It is held while the peer cannot be reached, and " +
    "retried by every later send and by `peer retry`. To a peer that is not declared, nothing is delivered " +
    "until it is. Sending the same text again before it is handled adds nothing.",
  effect: "write",
  needs: "project",
  input: v.strictObject({
    name: about("The peer's name", PeerName),
    text: about("What you need from it; its agents have not seen your work", v.array(v.string())),
  }),
  positionals: ["name", "text"],
  examples: [{
    about: "Ask a neighbour for a change",
    argv: ["billing", "Please add a currency to /invoices"],
  }],
  async run({ name, text: words }, context) {
    const text = words.join(" ").trim();
    if (text === "") throw new Refusal("a request needs some text");
    let request = await send(context, name, text);
    // Only now is it known that the earlier request with this text has been handled.
    if (request.state === "handled") request = await send(context, name, text);
    if (request.thought === undefined) context.progress(`${request.id} is filed, but not delivered`);
    return request;
  },
  render: (request) =>
    requestLines(request) + (request.created ? "" : "\n    filed before, and not yet handled"),
});
