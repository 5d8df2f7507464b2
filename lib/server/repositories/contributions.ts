// Lets a server ask the plugins for their contributions: the records and descriptions that they add to the page.
import { LOCAL_PERSON, READ_ONLY } from "../../project/actor.ts";
import { enter } from "../../registry/invoke.ts";
import type { Context } from "../../registry/types.ts";
import type { Contributor } from "./clone_spec.ts";

/** What the plugins list is shown to every visitor, so it is read as the server's own user, who writes nothing here. */
const SERVER_ACCESS = { actor: LOCAL_PERSON, permissions: READ_ONLY };

/** `context` is that of the command that started the server. */
export function contributorFor(context: Context): Contributor {
  const { registry, branch, signal } = context;
  // The plugins are asked every few seconds, and a broken one should be named only once.
  const printed = new Set<string>();
  const progress = (text: string) => {
    if (printed.has(text)) return;
    printed.add(text);
    context.progress(text);
  };
  return (cwd) => (wanted) => {
    const reader = enter(
      { ...SERVER_ACCESS, registry, via: "viewer", cwd, branch, signal, progress },
      "read",
    );
    return reader.contributions(wanted);
  };
}
