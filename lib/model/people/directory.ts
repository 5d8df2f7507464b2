// The one rule for whom a question's `to` means. Filters, queues and notifications all go by it.
//
// In any letter case, `to` matches the first of these that exactly one person has:
//
// 1. a whole name;
// 2. an alias;
// 3. a first name.
//
// The people are those on the list, and the accounts: everybody who can sign in to a team server, or the machine's own
// user. While there is a list, an account that is not on it is matched only by its whole name.
import type { ListedPerson } from "./people.ts";

type Named = Pick<ListedPerson, "name" | "aliases">;

/** Returns the form in which names are compared. */
export function nameKey(name: string): string {
  return name.normalize("NFKC").toLowerCase().trim().replace(/^@/, "").replace(/\s+/g, " ");
}

const firstNameOf = ({ name }: Named): string => nameKey(name).split(" ", 1)[0]!;

/** Maps each key to the name of the one person who has it, or to undefined if several have it. */
function indexBy(
  people: readonly Named[],
  keysOf: (person: Named) => string[],
): Map<string, string | undefined> {
  const index = new Map<string, string | undefined>();
  for (const person of people) {
    for (const key of keysOf(person)) {
      const isShared = index.has(key) && index.get(key) !== person.name;
      index.set(key, isShared ? undefined : person.name);
    }
  }
  return index;
}

export class Directory {
  /** Everybody's name, each once. */
  readonly names: readonly string[];
  /** In the order in which they are tried. */
  readonly #indexes: Map<string, string | undefined>[];

  constructor(listed: readonly Named[], accountNames: readonly string[] = []) {
    const byName = indexBy(listed, ({ name }) => [nameKey(name)]);
    const byAlias = indexBy(listed, ({ aliases }) => aliases.map(nameKey));
    const unlisted: Named[] = [];
    for (const name of accountNames) {
      const key = nameKey(name);
      if (key === "" || byName.has(key) || byAlias.has(key)) continue;
      byName.set(key, name);
      unlisted.push({ name, aliases: [] });
    }
    const byFirstName = indexBy(listed.length > 0 ? listed : unlisted, (person) => [firstNameOf(person)]);
    this.#indexes = [byName, byAlias, byFirstName];
    this.names = [...listed, ...unlisted].map(({ name }) => name);
  }

  /** Returns the name of the one person whom `to` means, or undefined if it means nobody or could mean several. */
  personFor(to: string | undefined): string | undefined {
    if (to === undefined) return undefined;
    const key = nameKey(to);
    return this.#indexes.find((index) => index.has(key))?.get(key);
  }

  /** Whether `to` means the person who has this name. */
  isFor(to: string | undefined, name: string): boolean {
    const person = this.personFor(to);
    return person !== undefined && person === this.personFor(name);
  }

  /** Whether a filter for the person `wanted` lets `to` through. A name that is nobody's matches its own spelling. */
  passesFilter(to: string | undefined, wanted: string): boolean {
    return to !== undefined && (this.isFor(to, wanted) || nameKey(to) === nameKey(wanted));
  }

  /** Whether `to` means somebody else. A question that is for nobody in particular concerns everybody. */
  isForOther(to: string | undefined, name: string): boolean {
    return this.personFor(to) !== undefined && !this.isFor(to, name);
  }
}
