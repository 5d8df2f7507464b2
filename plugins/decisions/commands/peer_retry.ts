// `idd peer retry`: tries again to deliver the requests that could not reach their peer (another repository
// on this machine).
import { defineCommand, v } from "../../../lib/api.ts";
import { isOutstanding, renderRequest, trackRequests } from "../peers.ts";

export default defineCommand({
  name: "peer retry",
  summary: "Deliver the requests that are held",
  description: "Lists what is not yet handled. Exits 3 if a request is still undelivered.",
  effect: "write",
  needs: "project",
  input: v.strictObject({}),
  examples: [{ about: "After a peer's disk is back", argv: [] }],
  async run(_, context) {
    const requests = (await trackRequests(context, { delivers: true })).filter(isOutstanding);
    if (requests.some(({ state }) => state !== "delivered")) context.setExitCode(3);
    return requests;
  },
  render: (requests) => requests.map(renderRequest).join("\n") || "idd: no outstanding requests",
});
