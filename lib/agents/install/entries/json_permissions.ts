// Adds and removes the values in a client's JSON settings that let it call idd's tools without a prompt.
import { editJson, valueAt, withoutValue, withValue } from "../editing/jsonc.ts";
import type { ConfigEntry } from "./entry.ts";

/** A list in the settings, and the values that idd keeps in it beside the user's own. */
export interface AllowList {
  path: string[];
  values: readonly string[];
}

function listAt(json: string, path: string[]): unknown[] {
  return [valueAt(json, path) ?? []].flat();
}

function withAllowed(json: string, { path, values }: AllowList): string {
  if (valueAt(json, path) === undefined) return withValue(json, path, values);
  const present = listAt(json, path);
  const missing = values.filter((value) => !present.includes(value));
  return missing.reduce(
    (edited, value, index) => withValue(edited, [...path, present.length + index], value),
    json,
  );
}

function withoutAllowed(json: string, { path, values }: AllowList): string {
  const present = listAt(json, path);
  let edited = json;
  // Going backwards keeps the indexes of the remaining values valid.
  for (let index = present.length - 1; index >= 0; index--) {
    if (values.includes(present[index] as string)) edited = withoutValue(edited, [...path, index]);
  }
  return edited;
}

export function jsonPermissionsEntry(path: string, lists: readonly AllowList[]): ConfigEntry {
  return {
    path,
    kind: "permission",
    add: (text) => editJson(text, (json) => lists.reduce(withAllowed, json)),
    remove: (text) => editJson(text, (json) => lists.reduceRight(withoutAllowed, json)),
  };
}
