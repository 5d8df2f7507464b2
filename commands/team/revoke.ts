import { about, defineCommand, flag, Text, v } from "../../lib/api.ts";
import { DATA_INPUT, teamAt } from "../../lib/server/team/inputs.ts";
import type { RevokedPerson } from "../../lib/server/team/person.ts";

export default defineCommand({
  name: "team revoke",
  summary: "Sign a person out of the team server everywhere",
  description:
    "Their sessions, open pages and unused invitations end at once. Their answers stay. Somebody who came through " +
    "a forge cannot sign in again until you use --undo. Somebody who was invited needs a new invitation, which " +
    "gives them the rights that they had.",
  section: "team",
  effect: "admin",
  needs: "nothing",
  input: v.strictObject({
    person: about("Their name", Text),
    undo: flag("Let a revoked forge user sign in again"),
    ...DATA_INPUT,
  }),
  positionals: ["person"],
  examples: [
    { about: "After a phone was lost", argv: ["Ada"] },
    { about: "Let a forge user back in", argv: ["ada", "--undo"] },
  ],
  async run({ person, undo, data }, context) {
    const { people } = teamAt(context, data);
    const affected: RevokedPerson[] = undo ? await people.unblock(person) : await people.revoke(person);
    const forge = affected.find(({ account }) => account)?.account?.forge;
    return { person: affected[0]!.name, forge, revoked: !undo };
  },
  render({ person, forge, revoked }) {
    if (!revoked) return `${person} can sign in through ${forge} again.`;
    if (forge === undefined) return `${person} is signed out.`;
    return `${person} is signed out, and cannot sign in through ${forge} until \`idd team revoke ${person} --undo\`.`;
  },
});
