import { about, defineCommand, flag, Text, v } from "../../lib/api.ts";
import { DATA_INPUT, teamAt } from "../../lib/server/team/inputs.ts";
import { hasName, type RevokedPerson } from "../../lib/server/team/person.ts";

export default defineCommand({
  name: "team revoke",
  summary: "Sign a person out of the team server everywhere, or end a token",
  description:
    "Their sessions, open pages and unused invitations end at once. Their answers stay. Somebody who came through " +
    "a forge cannot sign in again until you use --undo. Somebody who was invited needs a new invitation, which " +
    "gives them the rights that they had. An agent's token stops working at once, also in its open calls.",
  section: "team",
  effect: "admin",
  needs: "nothing",
  input: v.strictObject({
    person: about("The person's or the token's name", Text),
    undo: flag("Let a revoked forge user sign in again"),
    ...DATA_INPUT,
  }),
  positionals: ["person"],
  examples: [
    { about: "After a phone was lost", argv: ["Ada"] },
    { about: "After a token has leaked", argv: ["claude-web"] },
    { about: "Let a forge user back in", argv: ["ada", "--undo"] },
  ],
  async run({ person, undo, data }, context) {
    const { people, tokens } = teamAt(context, data);
    const token = undo ? undefined : (await tokens.revoke(person))?.name;
    // Somebody from a forge may have come to share a token's name, and then both are revoked.
    if (token !== undefined && !people.list().some((each) => hasName(each, person))) {
      return { token, revoked: true };
    }
    const affected: RevokedPerson[] = undo ? await people.unblock(person) : await people.revoke(person);
    const forge = affected.find(({ account }) => account)?.account?.forge;
    return { person: affected[0]!.name, forge, token, revoked: !undo };
  },
  render({ person, forge, token, revoked }) {
    if (!revoked) return `${person} can sign in through ${forge} again.`;
    const block = forge
      ? `, and cannot sign in through ${forge} until \`idd team revoke ${person} --undo\``
      : "";
    const lines = [
      token && `The token ${token} no longer works.`,
      person && `${person} is signed out${block}.`,
    ];
    return lines.filter(Boolean).join("\n");
  },
});
