// Merging a collection needs only its ids, so it survives clones that lack its plugin.
import { filePath, recordsOf, withEntry } from "../format/files.ts";
import { digestOf } from "../records/ids.ts";
import { sameJson } from "../format/json.ts";
import { quoteKey } from "../format/problems.ts";
import { mergeMaps, mergeMembers, pickSides, type Resolve, type Sides, union } from "./three_way.ts";
import type { Collection, CollectionRecord, Records } from "../records/types.ts";

/** The collection that keeps each version that lost to a published one. */
export const DISPLACED = "displaced";

type Collections = Records["collections"];

export function mergeCollections(sides: Sides<Collections>, notes: string[]): Collections {
  const displaced: CollectionRecord[] = [];
  let merged = sides.published;
  for (const name of sides.local.keys()) {
    const keepLoser = (part: "record" | "member"): Resolve<unknown> => ({ local, published }, key) => {
      // A change beats a removal.
      if (local === undefined || published === undefined) return local ?? published;
      displaced.push({ id: digestOf(name, part, key, local), collection: name, [part]: key, value: local });
      notes.push(
        `${filePath(name)}: ${part} ${quoteKey(key)} was changed on both sides; ` +
          `the unpublished version is kept in ${filePath(DISPLACED)}`,
      );
      return published;
    };
    const collection = mergeCollection(name, pickSides(sides, (side) => side.get(name)), keepLoser);
    if (collection !== merged.get(name)) merged = withEntry(merged, name, collection);
  }
  const kept = recordsOf(DISPLACED, merged.get(DISPLACED));
  const all = union(kept, displaced, (record) => record.id);
  return all === kept ? merged : withEntry(merged, DISPLACED, { [DISPLACED]: all });
}

function mergeCollection(
  name: string,
  sides: Sides<Collection | undefined>,
  keepLoser: (part: "record" | "member") => Resolve<unknown>,
): Collection {
  const { base, local, published } = sides;
  if (published === undefined) return local!;
  if (local === base || local === published) return published;
  const byId = pickSides(
    sides,
    (side) => new Map<string, unknown>(recordsOf(name, side).map((record) => [record.id, record])),
  );
  const records = [...mergeMaps(byId, keepLoser("record")).values()];
  const members = mergeMembers(pickSides(sides, (side) => ({ ...side, [name]: null })), keepLoser("member"));
  const merged = { ...members, [name]: records };
  return sameJson(merged, published) ? published : merged;
}
