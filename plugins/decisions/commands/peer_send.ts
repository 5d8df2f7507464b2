// `idd peer send`: files a request for a peer (another repository on this machine), and delivers it to the
// inbox of that repository's agents if it can be reached.
import { about, type Context, defineCommand, Refusal, v } from "../../../lib/api.ts";
import { fileRequest, PeerName, renderRequest, trackRequests } from "../peers.ts";

/** Files the request, and then tries to deliver every request that is held, including this one. */
async function fileAndDeliver(context: Context, name: string, text: string) {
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
    let request = await fileAndDeliver(context, name, text);
    // The text matched an earlier request, which has only now turned out to be handled, so a
    // new one is filed.
    if (request.state === "handled") request = await fileAndDeliver(context, name, text);
    if (request.thought === undefined) context.progress(`${request.id} is filed, but not delivered`);
    return request;
  },
  render: (request) =>
    renderRequest(request) + (request.created ? "" : "\n    filed before, and not yet handled"),
});
