// Merges plugins' collections, record by record. It needs only the records' ids, so it also works in a clone that
// lacks the plugin. If both sides changed a record, the published version wins, and the local one is displaced.
import { filePath, recordsOf, withEntry } from "../format/files.ts";
import { digestOf } from "../records/ids.ts";
import { sameJson } from "../format/json.ts";
import { quoteKey } from "../format/problems.ts";
import { mergeMaps, mergeMembers, pickSides, type Resolve, type Sides, union } from "./three_way.ts";
import type { Collection, CollectionRecord, Records } from "../records/types.ts";

/** The name of the collection that keeps the local versions that lost, so that nothing is lost for good. */
export const DISPLACED = "displaced";

type Collections = Records["collections"];

export function mergeCollections(sides: Sides<Collections>, notes: string[]): Collections {
  const displaced: CollectionRecord[] = [];
  let merged = sides.published;
  for (const name of sides.local.keys()) {
    const displaceLocal = (part: "record" | "member"): Resolve<unknown> => ({ local, published }, key) => {
      // If one side removed what the other changed, the change is kept.
      if (local === undefined || published === undefined) return local ?? published;
      displaced.push({ id: digestOf(name, part, key, local), collection: name, [part]: key, value: local });
      notes.push(
        `${filePath(name)}: ${part} ${quoteKey(key)} was changed on both sides; ` +
          `the unpublished version is kept in ${filePath(DISPLACED)}`,
      );
      return published;
    };
    const collection = mergeCollection(name, pickSides(sides, (side) => side.get(name)), displaceLocal);
    if (collection !== merged.get(name)) merged = withEntry(merged, name, collection);
  }
  const kept = recordsOf(DISPLACED, merged.get(DISPLACED));
  const all = union(kept, displaced, (record) => record.id);
  return all === kept ? merged : withEntry(merged, DISPLACED, { [DISPLACED]: all });
}

function mergeCollection(
  name: string,
  sides: Sides<Collection | undefined>,
  displaceLocal: (part: "record" | "member") => Resolve<unknown>,
): Collection {
  const { base, local, published } = sides;
  if (published === undefined) return local!;
  if (local === base || local === published) return published;
  const byId = pickSides(
    sides,
    (side) => new Map<string, unknown>(recordsOf(name, side).map((record) => [record.id, record])),
  );
  const records = [...mergeMaps(byId, displaceLocal("record")).values()];
  // The records are blanked, so that only the file's other members are merged here.
  const members = mergeMembers(
    pickSides(sides, (side) => ({ ...side, [name]: null })),
    displaceLocal("member"),
  );
  const merged = { ...members, [name]: records };
  return sameJson(merged, published) ? published : merged;
}
