// What plugins add to the viewer.
import { contextFor } from "../../registry/invoke.ts";
import type { Context } from "../../registry/types.ts";
import type { Contributor } from "./own_clones.ts";

export function contributorFor(context: Context): Contributor {
  const { registry, branch, signal } = context;
  // Plugins are asked again and again, and a broken one should be named once.
  const said = new Set<string>();
  const progress = (text: string) => void (said.has(text) || (said.add(text), context.progress(text)));
  return (cwd) => (wanted) =>
    contextFor({ registry, via: "viewer", cwd, branch, signal, progress }).contributions(wanted);
}
