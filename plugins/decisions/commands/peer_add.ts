// `idd peer add`: declares a peer, which is another repository on this machine whose agents' inbox this clone
// may send requests to.
import { about, defineCommand, Text, v } from "../../../lib/api.ts";
import { isOutstanding, PeerName, type PeerSettings, renderRequest, trackRequests } from "../peers.ts";

export default defineCommand({
  name: "peer add",
  summary: "Let this clone deliver requests to another repository",
  description:
    "The path is a setting of this clone and is never synced. The other repository declares nothing; it " +
    "only needs `idd setup`. Requests that were filed for this name are delivered now.",
  effect: "admin",
  needs: "project",
  input: v.strictObject({
    name: about("What agents call it", PeerName),
    path: about("The top of its checkout on this machine", Text),
  }),
  positionals: ["name", "path"],
  examples: [{ about: "Declare a neighbour", argv: ["billing", "../billing"] }],
  async run({ name, path: given }, context) {
    const path = context.files.resolve(given);
    await context.settings.update<PeerSettings>((settings) => ({
      ...settings,
      peers: { ...settings.peers, [name]: path },
    }));
    if (context.files.kind(path) === undefined) {
      context.progress(`${path} does not exist; requests are held until it does`);
    }
    const requests = await trackRequests(context, { delivers: true, peer: name });
    return { name, path, requests: requests.filter(isOutstanding) };
  },
  render: ({ name, path, requests }) => [`${name}  ${path}`, ...requests.map(renderRequest)].join("\n"),
});
