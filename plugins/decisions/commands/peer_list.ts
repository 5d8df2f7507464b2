// `idd peer list`: lists this clone's peers (the other repositories that it sends requests to), and the state
// of its requests. It counts as a write because it records which requests have been handled.
import { defineCommand, flag, v } from "../../../lib/api.ts";
import { isOutstanding, readPeers, renderRequest, trackRequests } from "../peers.ts";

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
      peers: [...readPeers(context)].map(([name, path]) => ({ name, path })),
      requests: all ? requests : requests.filter(isOutstanding),
    };
  },
  render: ({ peers, requests }) =>
    [
      peers.map(({ name, path }) => `${name}  ${path}`).join("\n") || "idd: no peers",
      requests.map(renderRequest).join("\n") || "idd: no outstanding requests",
    ].join("\n\n"),
});
