// Adds people to the list, changes their entries and removes them.
import * as v from "valibot";
import { Refusal } from "../../errors.ts";
import { problemsOf } from "../../model/format/problems.ts";
import { Directory, nameKey } from "../../model/people/directory.ts";
import { type ListedPerson, PEOPLE, peopleAmong } from "../../model/people/people.ts";
import { Person } from "../../model/records/draft.ts";
import { digestOf } from "../../model/records/ids.ts";
import type { CollectionRecord } from "../../model/records/types.ts";
import { oneLine } from "../../model/text/text.ts";
import type { Caller } from "../../project/caller.ts";
import type { Project } from "../../project/project.ts";
import type { Publication } from "../../sync/publish.ts";
import { updateCollection } from "../collections.ts";
import { readPeople, storeOfPeople } from "./read_people.ts";

const MAX_ABOUT_LENGTH = 200;
const MAX_ALIASES = 20;
const EMAIL_OR_URL = /\S@\S+\.\S|:\/\//;

/** For somebody who is listed already, a member that is left out stays as it is. */
export interface PersonInput {
  name: string;
  about?: string;
  aliases?: readonly string[];
}

export type ChangedPerson = ListedPerson & Publication;

const Entry = v.object({
  name: Person,
  about: v.optional(
    v.pipe(v.string(), v.maxLength(MAX_ABOUT_LENGTH, `must be at most ${MAX_ABOUT_LENGTH} characters`)),
  ),
  aliases: v.optional(v.pipe(v.array(Person), v.maxLength(MAX_ALIASES, `must be at most ${MAX_ALIASES}`))),
});

function checked(input: PersonInput): PersonInput {
  const tidy = (text: string) => oneLine(text.normalize("NFC")).trim();
  const entry = {
    name: tidy(input.name),
    about: input.about && tidy(input.about),
    aliases: input.aliases && [...new Set(input.aliases.map(tidy).filter(nameKey))],
  };
  const problems = problemsOf(Entry, entry);
  if (entry.name !== "" && nameKey(entry.name) === "") problems.push("name: must be more than an @");
  if (problems.length > 0) throw new Refusal(problems, { code: "invalid-input" });
  if (Object.values(entry).flat().some((text) => EMAIL_OR_URL.test(text ?? ""))) {
    throw new Refusal(
      "the list of people holds no address, because everybody who has the repository can read it",
      {
        code: "invalid-input",
        hint: "Give a name, a login or a role.",
      },
    );
  }
  return entry;
}

/** A name or an alias that two people had would match neither of them. */
function refuseTakenNames({ name, aliases = [] }: PersonInput, others: readonly ListedPerson[]): void {
  for (const wanted of [name, ...aliases]) {
    const holder = others.find((other) =>
      [other.name, ...other.aliases].map(nameKey).includes(nameKey(wanted))
    );
    if (holder !== undefined) throw new Refusal(`${wanted} already means ${holder.name}`, { code: "taken" });
  }
}

/** Returns the records with this person added or changed. Two clones that add one name make the same id. */
export function withPerson(
  records: readonly CollectionRecord[],
  input: PersonInput,
  now: Date,
): CollectionRecord[] {
  const entry = checked(input);
  const people = peopleAmong(records);
  const listed = people.find(({ name }) => nameKey(name) === nameKey(entry.name));
  refuseTakenNames(entry, people.filter((person) => person !== listed));
  const id = listed?.id ?? `person-${digestOf(nameKey(entry.name)).slice(0, 12)}`;
  const aliases = entry.aliases ?? listed?.aliases ?? [];
  const members = {
    name: entry.name,
    about: (entry.about ?? listed?.about) || undefined,
    aliases: aliases.length > 0 ? aliases : undefined,
  };
  // The time lets somebody who was purged be added again.
  if (listed === undefined) return [...records, { id, ...members, createdAt: now.toISOString() }];
  return records.map((record) => record.id === id ? { ...record, ...members } : record);
}

async function changePeople(
  project: Project,
  caller: Caller,
  change: (records: readonly CollectionRecord[]) => CollectionRecord[],
): Promise<Publication> {
  const store = await storeOfPeople(project.store);
  return await updateCollection({ store }, caller, PEOPLE, ({ records }) => ({ records: change(records) }));
}

export async function addPerson(
  project: Project,
  caller: Caller,
  input: PersonInput,
): Promise<ChangedPerson> {
  const { name } = checked(input);
  // Another clone may have listed them, or taken an alias. Offline, the merge deals with that later.
  await project.refresh(caller);
  const now = caller.now();
  const publication = await changePeople(project, caller, (records) => withPerson(records, input, now));
  const person = (await readPeople(project)).find((listed) => nameKey(listed.name) === nameKey(name));
  if (person === undefined) throw new Refusal(`${name} was removed from the list at the same moment`);
  return { ...person, ...publication };
}

/** `name` is matched as a question's `to` is. */
export async function removePerson(project: Project, caller: Caller, name: string): Promise<ChangedPerson> {
  await project.refresh(caller);
  const people = await readPeople(project);
  const meant = new Directory(people).personFor(name);
  const person = people.find((listed) => listed.name === meant);
  if (person === undefined) {
    throw new Refusal(`${oneLine(name)} is not one person on the list`, {
      code: "unknown-person",
      hint: "`idd people` has the names.",
    });
  }
  const publication = await changePeople(
    project,
    caller,
    (records) => records.filter(({ id }) => id !== person.id),
  );
  return { ...person, ...publication };
}
