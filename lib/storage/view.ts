// A view is one version of a questionnaire. Its "live" records are the recent ones, which are held in memory. Its
// "sealed" records are old, settled ones in files that never change, and are read through an index when needed.
import { NO_RECORDS } from "../model/format/files.ts";
import { deltaBetween, idsInDelta } from "../model/merge/delta.ts";
import type { Change } from "../model/operations/operations.ts";
import { groupsOf, itemIds, overlay, withoutItems } from "../model/records/items.ts";
import type { SetAsideReport } from "../model/records/set_aside_report.ts";
import type { Records } from "../model/records/types.ts";
import type { Sealed, SealedSource } from "./index/sealed.ts";

/** The open indexes of sealed records, by their folder, so that a server opens each of them once. */
const openIndexes = new Map<string, { version: string; sealed: Sealed }>();

export class View {
  static readonly EMPTY: View = new View(NO_RECORDS);
  readonly live: Records;
  /** Where the sealed files are read from. It is undefined if there are none. */
  readonly source: SealedSource | undefined;
  /** The changes to this questionnaire that the remote has refused. */
  readonly setAside: readonly SetAsideReport[];
  #allRecords: Records | undefined;

  constructor(live: Records, source?: SealedSource, setAside: readonly SetAsideReport[] = []) {
    this.setAside = setAside;
    this.live = live;
    this.source = source?.files.length ? source : undefined;
  }

  /** Opens the index of the sealed records, building it if necessary. */
  async sealed(): Promise<Sealed | undefined> {
    const { source } = this;
    if (source === undefined) return undefined;
    const version = source.files.join();
    const known = openIndexes.get(source.folder);
    if (known?.version === version && known.sealed.isIntact()) return known.sealed;
    // Only large questionnaires have sealed files, so only they load the index.
    const index = await import("./index/sealed.ts");
    const sealed = await index.Sealed.open(source);
    openIndexes.set(source.folder, { version, sealed });
    return sealed;
  }

  /** Returns the live records, and the sealed ones that hold an id or a digest with one of these prefixes. */
  async including(prefixes: readonly string[] | "all"): Promise<Records> {
    if (this.source === undefined) return this.live;
    if (prefixes === "all") {
      this.#allRecords ??= overlay((await this.sealed())!.all(), this.live);
      return this.#allRecords;
    }
    const liveIds = new Set(itemIds(this.live));
    const wanted = prefixes.filter((prefix) => !liveIds.has(prefix));
    if (wanted.length === 0) return this.live;
    const sealed = await this.sealed();
    return overlay(sealed!.find(wanted), this.live);
  }

  /** Returns the live records, and the `limit` sealed groups that best match some keywords. */
  async matching(query: string, limit: number): Promise<Records> {
    const sealed = await this.sealed();
    return this.including(sealed?.idsMatching(query, limit) ?? []);
  }

  /**
   * Returns the view after a change. If the change touches a sealed record, that record's group (such as a question
   * with its replacements) is copied to the live records, and the live copy counts from then on.
   */
  async after({ about = [], decide }: Change, remark: (text: string) => void = () => {}): Promise<View> {
    const before = await this.including(about);
    const after = decide(before, remark);
    if (after === before) return this;
    if (before === this.live) return new View(after, this.source);
    const needed = new Set([...itemIds(this.live), ...idsInDelta(deltaBetween(before, after))]);
    const untouchedGroups = [...groupsOf(after).values()].filter((ids) => !ids.some((id) => needed.has(id)));
    return new View(withoutItems(after, new Set(untouchedGroups.flat())), this.source);
  }
}
