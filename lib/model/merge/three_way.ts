// The building blocks of a three-way merge, in which a value that only one side changed takes that side's version.
// Each function returns the published value itself if it has nothing to add, because that is how idd knows that a
// file need not be written.
import { isObject, sameJson } from "../format/json.ts";

/** The two versions to merge, and the `base` that both started from. */
export interface Sides<T> {
  base: T;
  local: T;
  published: T;
}

/** Chooses a value that the two sides changed differently. Undefined stands for a removal. */
export type Resolve<T> = (sides: Sides<T | undefined>, key: string) => T | undefined;

/** Takes the same part from each of the three versions. */
export function pickSides<T, U>({ base, local, published }: Sides<T>, pick: (side: T) => U): Sides<U> {
  return { base: pick(base), local: pick(local), published: pick(published) };
}

export function mergeValue<T>(sides: Sides<T>, resolve: (sides: Sides<T>) => T): T {
  const { base, local, published } = sides;
  if (sameJson(local, published) || sameJson(local, base)) return published;
  return sameJson(published, base) ? local : resolve(sides);
}

export function mergeMaps<T>(
  sides: Sides<ReadonlyMap<string, T>>,
  resolve: Resolve<T>,
): ReadonlyMap<string, T> {
  const { base, local, published } = sides;
  if (local === base || local === published) return published;
  let merged: Map<string, T> | undefined;
  for (const key of new Set([...local.keys(), ...base.keys()])) {
    const value = mergeValue(pickSides(sides, (map) => map.get(key)), (values) => resolve(values, key));
    if (sameJson(value, published.get(key))) continue;
    merged ??= new Map(published);
    if (value === undefined) merged.delete(key);
    else merged.set(key, value);
  }
  return merged ?? published;
}

/** Merges objects member by member, as maps. Anything that is not an object counts as empty. */
export function mergeMembers(sides: Sides<unknown>, resolve: Resolve<unknown>): Record<string, unknown> {
  return Object.fromEntries(
    mergeMaps(pickSides(sides, (side) => new Map(isObject(side) ? Object.entries(side) : [])), resolve),
  );
}

/** Returns the published records in their order, followed by those that only the local list holds. */
export function union<T>(
  published: readonly T[],
  local: readonly T[],
  idOf: (record: T) => string,
): readonly T[] {
  if (local === published || local.length === 0) return published;
  const seen = new Set(published.map(idOf));
  const added: T[] = [];
  for (const record of local) {
    const id = idOf(record);
    if (!seen.has(id)) added.push(record);
    seen.add(id);
  }
  return added.length === 0 ? published : [...published, ...added];
}
