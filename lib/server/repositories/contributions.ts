// What plugins add to the viewer.
import { enter } from "../../registry/invoke.ts";
import type { Context } from "../../registry/types.ts";
import type { Contributor } from "./viewer_scope.ts";
import { LOCAL_PERSON, READ_ONLY } from "../../project/actor.ts";

/** What the plugins list is shown to every visitor, so it is read as the server's own user, who writes nothing here. */
const SERVER_ACCESS = { actor: LOCAL_PERSON, permissions: READ_ONLY };

export function contributorFor(context: Context): Contributor {
  const { registry, branch, signal } = context;
  // Plugins are asked again and again, and a broken one should be named once.
  const said = new Set<string>();
  const progress = (text: string) => void (said.has(text) || (said.add(text), context.progress(text)));
  return (cwd) => (wanted) =>
    enter({ ...SERVER_ACCESS, registry, via: "viewer", cwd, branch, signal, progress }, "read").contributions(
      wanted,
    );
}
