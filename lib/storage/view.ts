// One version of a questionnaire: its live records in memory, and its sealed ones on demand.
import { deltaBetween, idsInDelta } from "../model/merge/delta.ts";
import { NO_RECORDS } from "../model/format/files.ts";
import { groupsOf, itemIds, overlay, withoutItems } from "../model/records/items.ts";
import type { Change } from "../model/operations/operations.ts";
import type { SetAsideReport } from "../model/records/set_aside_report.ts";
import type { Records } from "../model/records/types.ts";
import type { Sealed, SealedSource } from "./index/sealed.ts";

/** By folder, so that a server reads the same sealed records once. */
const opened = new Map<string, { version: string; sealed: Sealed }>();

export class View {
  static readonly EMPTY: View = new View(NO_RECORDS);
  readonly live: Records;
  readonly source: SealedSource | undefined;
  /** The changes to this questionnaire that the remote has refused. */
  readonly setAside: readonly SetAsideReport[];
  #whole: Records | undefined;

  constructor(live: Records, source?: SealedSource, setAside: readonly SetAsideReport[] = []) {
    this.setAside = setAside;
    this.live = live;
    this.source = source?.files.length ? source : undefined;
  }

  async sealed(): Promise<Sealed | undefined> {
    const { source } = this;
    if (source === undefined) return undefined;
    const version = source.files.join();
    const known = opened.get(source.folder);
    if (known?.version === version && known.sealed.isIntact()) return known.sealed;
    const sealed = await (await import("./index/sealed.ts")).Sealed.open(source);
    opened.set(source.folder, { version, sealed });
    return sealed;
  }

  /** The live records, and the sealed ones that hold an id or a digest with one of these starts. */
  async including(prefixes: readonly string[] | "all"): Promise<Records> {
    if (this.source === undefined) return this.live;
    if (prefixes === "all") return this.#whole ??= overlay((await this.sealed())!.all(), this.live);
    const live = new Set(itemIds(this.live));
    const wanted = prefixes.filter((prefix) => !live.has(prefix));
    return wanted.length === 0 ? this.live : overlay((await this.sealed())!.find(wanted), this.live);
  }

  /** The live records, and the `limit` sealed groups that best match some keywords. */
  async matching(query: string, limit: number): Promise<Records> {
    const sealed = await this.sealed();
    return this.including(sealed?.idsMatching(query, limit) ?? []);
  }

  /** A sealed group that the change touches is copied to the live records, where it counts from then on. */
  async after({ about = [], decide }: Change, remark: (text: string) => void = () => {}): Promise<View> {
    const before = await this.including(about);
    const after = decide(before, remark);
    if (after === before) return this;
    if (before === this.live) return new View(after, this.source);
    const needed = new Set([...itemIds(this.live), ...idsInDelta(deltaBetween(before, after))]);
    const untouched = [...groupsOf(after).values()].filter((ids) => !ids.some((id) => needed.has(id)));
    return new View(withoutItems(after, new Set(untouched.flat())), this.source);
  }
}
