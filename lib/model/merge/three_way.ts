// Merging by key. Each function gives back the published value itself when it has nothing to add.
import { isObject, sameJson } from "../format/json.ts";

export interface Sides<T> {
  base: T;
  local: T;
  published: T;
}

/** Decides a value that both sides changed, differently. Undefined is a removal. */
export type Resolve<T> = (sides: Sides<T | undefined>, key: string) => T | undefined;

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

/** The published records in their order, then those that only the other list holds. */
export function union<T>(
  published: readonly T[],
  local: readonly T[],
  idOf: (record: T) => string,
): readonly T[] {
  if (local === published || local.length === 0) return published;
  const seen = new Set(published.map(idOf));
  const added = local.filter((record) => !seen.has(idOf(record)) && seen.add(idOf(record)));
  return added.length === 0 ? published : [...published, ...added];
}
