// Chooses which of a repository's people a team server notifies of a trigger.
import { Directory } from "../../../model/people/directory.ts";
import type { ListedPerson } from "../../../model/people/people.ts";
import type { Trigger } from "../../notifications/triggers.ts";
import type { Member } from "../team.ts";

const isReachable = ({ channels = [] }: Member): boolean => channels.length > 0;
const canAnswer = ({ role }: Member): boolean => role === "write";

/**
 * A conflict goes to those who answered, and a question to its addressee. If that is nobody who can be reached and can
 * answer, it also goes to everybody who wants all questions.
 */
export function recipientsOf(
  { addressee, addresseeId, answeredBy }: Trigger,
  members: readonly Member[],
  listed: readonly ListedPerson[] = [],
): Member[] {
  const directory = new Directory(listed, members.map(({ name }) => name));
  const reachable = members.filter(isReachable);
  const meantBy = (name: string | undefined, id: string | undefined) => (member: Member) =>
    id === undefined ? directory.isFor(name, member.name) : member.id === id;
  if (answeredBy !== undefined) {
    return reachable.filter((member) => answeredBy.some(({ user, id }) => meantBy(user, id)(member)));
  }

  const isAddressee = meantBy(addressee, addresseeId);
  const addressees = reachable.filter(isAddressee);
  if (addressees.some(canAnswer)) return addressees;
  const recipients = reachable.filter((member) => isAddressee(member) || !member.onlyMine);
  // A question for somebody who can only read must reach a person who can answer it, whatever they have chosen.
  const named = members.filter(isAddressee);
  const isStranded = named.length > 0 && !named.some(canAnswer) && !recipients.some(canAnswer);
  return isStranded ? [...recipients, ...reachable.filter(canAnswer)] : recipients;
}
