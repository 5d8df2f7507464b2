// One repository as a server shows it. A machine may have several clones of it, which are listed as one.
import type { ServedClone } from "./served_clone.ts";
import { withSharedAgents } from "../views/agent_entries.ts";
import { type Heading, Overview } from "../views/overview.ts";
import { SealedSectionCache } from "../views/section.ts";

export class ServedRepository {
  /** Empty in a clone's own viewer. */
  readonly name: string;
  readonly clones: readonly ServedClone[];
  readonly #archive = new SealedSectionCache();
  #overview: { revision: string; value: Overview } | undefined;

  constructor(name: string, clones: readonly ServedClone[]) {
    this.name = name;
    this.clones = clones;
  }

  /** Links name a repository as its git URL does, whatever the server calls it. */
  isNamed(name: string): boolean {
    return [this.name, this.heading.repository].some((own) => own?.toLowerCase() === name.toLowerCase());
  }

  get isInSync(): boolean {
    return this.clones.every(({ failureCode }) => failureCode === undefined);
  }

  get heading(): Heading {
    const headings = this.clones.map(({ heading }) => heading);
    return {
      ...headings[0]!,
      unpublishedBecause: headings.find((each) => each.unpublishedBecause)?.unpublishedBecause,
      problems: [...new Set(headings.flatMap(({ problems }) => problems))],
    };
  }

  /** As things stand now. */
  async overview(): Promise<Overview> {
    const { clones } = this;
    await Promise.all(clones.map((clone) => clone.catchUp()));
    const revision = clones.map(({ revision }) => revision).join();
    if (this.#overview?.revision !== revision) {
      const { describers } = clones[0]!.contributions;
      const listings = clones.flatMap(({ contributions }) => contributions.listings);
      const sources = withSharedAgents(clones.flatMap(({ sources }) => sources));
      const value = new Overview(sources, { describers, listings }, this.name || undefined, this.#archive);
      this.#overview = { revision, value };
    }
    return this.#overview.value;
  }
}
