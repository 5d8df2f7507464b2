// `idd peer remove`: forgets the path of a peer (another repository that this clone sends requests to).
import { about, defineCommand, Refusal, v } from "../../../lib/api.ts";
import { PeerName, type PeerSettings, readPeers } from "../peers.ts";

export default defineCommand({
  name: "peer remove",
  summary: "Stop delivering requests to a peer",
  description: "Its requests are kept.",
  effect: "admin",
  needs: "repository",
  input: v.strictObject({ name: about("The peer's name", PeerName) }),
  positionals: ["name"],
  examples: [{ about: "Forget a neighbour", argv: ["billing"] }],
  async run({ name }, context) {
    if (!readPeers(context).has(name)) {
      throw new Refusal(`${name} is not a peer of this clone`, {
        hint: "Run `idd peer list` for the names.",
      });
    }
    await context.settings.update<PeerSettings>((settings) => {
      const { [name]: _, ...peers } = settings.peers ?? {};
      return { ...settings, peers };
    });
    return { name };
  },
  render: ({ name }) => `${name}  removed`,
});
