// Records a thought, which is something that a person tells the agents without having been asked. One agent takes an
// ordinary thought from the inbox. A standing note is shown to every agent, until a person withdraws it.
import { Refusal } from "../errors.ts";
import { freeThoughtTime, newThought } from "../model/operations/thoughts.ts";
import type { Thought } from "../model/records/types.ts";
import { refuseCredentials } from "../model/text/credentials.ts";
import { personOf } from "../project/authors.ts";
import type { Caller } from "../project/caller.ts";
import type { Project } from "../project/project.ts";
import { type Publication, recordAndPublish } from "../sync/publish.ts";

/** Records and publishes a thought. Given a time `at`, the same text is one thought however often it is sent. */
export async function think(
  project: Project,
  caller: Caller,
  text: string,
  at?: string,
  isStanding = false,
): Promise<Thought & Publication> {
  if (text.trim() === "") throw new Refusal("a thought needs some text");
  refuseCredentials(text, "text");
  const [author, { live }] = await Promise.all([personOf(project, caller), project.store.read()]);
  const thought = newThought(live, text, at ?? freeThoughtTime(live, caller.now()));
  const action = { kind: "think", thought, standing: isStanding ? true : undefined } as const;
  const publication = await recordAndPublish(project.store, caller, action, author);
  return { ...thought, ...publication };
}
