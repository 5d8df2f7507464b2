// Links people to their Slack accounts. A link is one of the person's channels, so it ends when they are revoked. A
// person has at most one account, and an account belongs to at most one person.
import { Refusal } from "../../../errors.ts";
import { host } from "../../../host/mod.ts";
import { SLACK_ID, type StoredSlack, withChannel, withoutChannel } from "../../../notify/stored_channel.ts";
import type { People } from "../people.ts";
import { hasName, normalizeName, type Person } from "../person.ts";

export const CODE_MINUTES = 10;
/** The id of a channel starts with another letter, so no message can go to one. */
const MEMBER_ID = /^[UW][A-Z0-9]{2,30}$/;

export type SlackAccount = Pick<StoredSlack, "memberId" | "workspaceId">;

export function slackLinkOf({ channels }: Person): StoredSlack | undefined {
  return channels?.find((channel) => channel.kind === "slack");
}

export function personLinkedTo(people: People, { memberId, workspaceId }: SlackAccount): Person | undefined {
  return people.list().find((person) => {
    const link = slackLinkOf(person);
    const isOtherWorkspace = link?.workspaceId && workspaceId && link.workspaceId !== workspaceId;
    return link?.memberId === memberId && !isOtherWorkspace;
  });
}

export function parseMemberId(text: string): string {
  const memberId = text.trim().toUpperCase();
  // A name such as "will" has the right letters, but every id has a digit.
  if (MEMBER_ID.test(memberId) && /\d/.test(memberId)) return memberId;
  throw new Refusal("a Slack member ID starts with U or W, as in U012AB3CDE", {
    code: "invalid-input",
    hint: "In Slack, open the person's profile, and choose Copy member ID from its menu.",
  });
}

/** Returns the one person of that name, or throws. */
export function personNamed(people: People, name: string): Person {
  const [person, ...namesakes] = people.list().filter((each) => hasName(each, name));
  if (person === undefined) {
    throw new Refusal(`nobody here is named ${normalizeName(name)}`, {
      code: "unknown-person",
      hint: "`idd team invite <person>` adds them. They need not open the link that it prints.",
    });
  }
  if (namesakes.length === 0) return person;
  throw new Refusal(`several people here are named ${person.name}`, {
    code: "ambiguous",
    hint: "Each can link or unlink their own account, under Notifications in the viewer.",
  });
}

export async function link(people: People, person: Person, account: SlackAccount): Promise<void> {
  const holder = personLinkedTo(people, account);
  if (holder !== undefined && holder.id !== person.id) {
    throw new Refusal(`that Slack account is linked to ${holder.name}`, {
      code: "taken",
      hint: "Unlink it first.",
    });
  }
  const channel: StoredSlack = { kind: "slack", id: SLACK_ID, ...account };
  await people.change(
    person.id,
    (current) => ({ ...current, channels: withChannel(current.channels, channel) }),
  );
}

export function unlink(people: People, { id }: Person): Promise<void> {
  return people.change(
    id,
    (current) => ({ ...current, channels: withoutChannel(current.channels, SLACK_ID) }),
  );
}

/** The codes that people carry from the viewer to Slack, to show that both accounts are theirs. */
export class LinkCodes {
  readonly #byPerson = new Map<string, { hash: string; expiresAt: number }>();

  /** Makes a code, in place of the person's earlier one. It is too long to guess. */
  issue(personId: string): string {
    const code = host.randomHex(10);
    this.#byPerson.set(personId, { hash: host.sha256(code), expiresAt: Date.now() + CODE_MINUTES * 60_000 });
    return code;
  }

  /** Uses a code up, and returns the id of the person whose it was. */
  redeem(code: string): string | undefined {
    const hash = host.sha256(code.toLowerCase());
    for (const [personId, issued] of this.#byPerson) {
      if (issued.hash !== hash) continue;
      this.#byPerson.delete(personId);
      return issued.expiresAt > Date.now() ? personId : undefined;
    }
  }
}
