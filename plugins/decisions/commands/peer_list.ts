import { defineCommand, flag, v } from "../../../lib/api.ts";
import { notHandled, peersOf, requestLines, trackRequests } from "../peers.ts";

export default defineCommand({
  name: "peer list",
  summary: "List the peers, and the requests that they have not handled",
  description:
    "Looks into each peer's inbox, and notes which requests have been handled. It delivers nothing.",
  effect: "write",
  needs: "project",
  input: v.strictObject({ all: flag("Handled requests too") }),
  examples: [{ about: "What is still outstanding?", argv: [] }],
  async run({ all }, context) {
    const requests = await trackRequests(context, { delivers: false });
    return {
      peers: [...peersOf(context)].map(([name, path]) => ({ name, path })),
      requests: all ? requests : requests.filter(notHandled),
    };
  },
  render: ({ peers, requests }) =>
    [
      peers.map(({ name, path }) => `${name}  ${path}`).join("\n") || "idd: no peers",
      requests.map(requestLines).join("\n") || "idd: no outstanding requests",
    ].join("\n\n"),
});
