import { about, defineCommand, flag, Refusal, v } from "../../../lib/api.ts";
import { fileRequest, PeerName, requestLines, trackRequests } from "../peers.ts";

export default defineCommand({
  name: "peer send",
  summary: "Send a request to another repository's inbox",
  description:
    "The request is always filed, and never expires. It is held while the peer cannot be reached, and " +
    "retried by every later send and by `peer retry`. If the peer is not declared, nothing is delivered and " +
    "the exit code is 3. Sending the same text again is safe: it arrives once.",
  effect: "write",
  needs: "project",
  input: v.strictObject({
    name: about("The peer's name", PeerName),
    text: about("What you need from it; its agents have not seen your work", v.array(v.string())),
    again: flag("Send it as a new request though the same text was sent before"),
  }),
  positionals: ["name", "text"],
  examples: [{
    about: "Ask a neighbour for a change",
    argv: ["billing", "Please add a currency to /invoices"],
  }],
  async run({ name, text: words, again }, context) {
    const text = words.join(" ").trim();
    if (text === "") throw new Refusal("a request needs some text");
    const filed = await fileRequest(context, name, text, again);
    const request = (await trackRequests(context, { delivers: true })).find(({ id }) => id === filed.id)!;
    if (request.state === "undeclared") context.setExitCode(3);
    return { ...request, ...filed };
  },
  render: (request) =>
    requestLines(request) + (request.created ? "" : "\n    filed before; --again sends it as a new request"),
});
