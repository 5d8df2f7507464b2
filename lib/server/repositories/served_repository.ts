// One repository as a server shows it. A machine may have several clones of a repository, and the page lists their
// items together.
import { LOCAL_PERSON } from "../../project/actor.ts";
import { personOf } from "../../project/authors.ts";
import { withSharedAgents } from "../views/agent_entries.ts";
import { type Heading, Overview } from "../views/overview.ts";
import { SealedSectionCache } from "../views/section.ts";
import type { ServedClone } from "./served_clone.ts";

export class ServedRepository {
  /** The name is empty in the viewer of one clone. */
  readonly name: string;
  /** There is at least one. */
  readonly clones: readonly ServedClone[];
  readonly #sealedSections = new SealedSectionCache();
  #cached: { revisions: string; overview: Overview } | undefined;

  constructor(name: string, clones: readonly ServedClone[]) {
    this.name = name;
    this.clones = clones;
  }

  /** Whether a link means this repository. A link may use the `owner/name` of its git URL, in any letter case. */
  isNamed(name: string): boolean {
    return [this.name, this.heading.repository].some((own) => own?.toLowerCase() === name.toLowerCase());
  }

  /** Returns the name under which this machine's own user answers here, or "" if they have none. */
  async localUserName(): Promise<string> {
    const { user = "" } = await personOf(await this.clones[0]!.open(), { actor: LOCAL_PERSON });
    return user;
  }

  get isInSync(): boolean {
    return this.clones.every(({ failureCode }) => failureCode === undefined);
  }

  /** What the top of the page shows: the first clone's title and remote, and the problems of all the clones. */
  get heading(): Heading {
    const headings = this.clones.map(({ contents }) => contents.heading);
    return {
      ...headings[0]!,
      unpublishedBecause: headings.find((heading) => heading.unpublishedBecause)?.unpublishedBecause,
      problems: [...new Set(headings.flatMap(({ problems }) => problems))],
    };
  }

  /** Returns the current items of all the clones, ready to be listed. The result is reused until a clone changes. */
  async overview(): Promise<Overview> {
    await Promise.all(this.clones.map((clone) => clone.prepareForRequest()));
    const revisions = this.clones.map(({ contents }) => contents.revision).join();
    if (this.#cached?.revisions !== revisions) this.#cached = { revisions, overview: this.#buildOverview() };
    return this.#cached.overview;
  }

  #buildOverview(): Overview {
    const contents = this.clones.map((clone) => clone.contents);
    const { describers } = contents[0]!.contributions;
    const listings = contents.flatMap(({ contributions }) => contributions.listings);
    const sources = withSharedAgents(contents.flatMap(({ sources }) => sources));
    return new Overview(sources, { describers, listings }, this.name || undefined, this.#sealedSections);
  }
}
