// The app's one command in Slack, with which a person links their account: `/idd link <code>` and `/idd unlink`.
import type { People } from "../people.ts";
import { CODE_MINUTES, link, type LinkCodes, personLinkedTo, type SlackAccount, unlink } from "./links.ts";
import { SLASH_COMMAND } from "./settings.ts";

export function howToLink({ memberId }: SlackAccount): string {
  return "Your Slack account is not linked to anybody on the idd server. Link it under Notifications in the " +
    `viewer, or give your member ID, ${memberId}, to whoever runs the server.`;
}

/** Carries out what was typed after the command, and returns the reply, which only that user sees. */
export async function runSlashCommand(
  text: string,
  account: SlackAccount,
  people: People,
  codes: LinkCodes,
): Promise<string> {
  // Text that is copied from a page can bring Slack's marks for code with it.
  const [verb = "", code = ""] = text.replaceAll("`", "").trim().toLowerCase().split(/\s+/);
  const linked = personLinkedTo(people, account);
  if (linked !== undefined && verb === "unlink") {
    await unlink(people, linked);
    return `Your Slack account is no longer linked to ${linked.name}.`;
  }
  if (linked !== undefined) {
    return `Your Slack account is linked to ${linked.name}. To end that, send ${SLASH_COMMAND} unlink.`;
  }
  if (verb !== "link") return howToLink(account);

  const person = people.withId(codes.redeem(code));
  if (person === undefined) {
    return `That code is wrong, used, or more than ${CODE_MINUTES} minutes old. ` +
      "Get a new one under Notifications in the viewer.";
  }
  await link(people, person, account);
  return `Your Slack account is now linked to ${person.name}. Your answers here will carry that name. ` +
    `If that is not you, send ${SLASH_COMMAND} unlink.`;
}
