// Whom a question's `to` can mean on the command line: the listed people and the caller, as in `idd serve`.
import { Directory } from "../../model/people/directory.ts";
import { personOf } from "../../project/authors.ts";
import type { Caller } from "../../project/caller.ts";
import type { Project } from "../../project/project.ts";
import { readPeople } from "./read_people.ts";

/** `ownName` is empty if the caller has none. */
export async function readDirectory(
  project: Project,
  caller: Pick<Caller, "actor">,
): Promise<{ directory: Directory; ownName: string }> {
  const { user: ownName = "" } = await personOf(project, caller);
  return { directory: new Directory(await readPeople(project), [ownName]), ownName };
}

/** Returns a test for whether a question's addressee is the person `wanted`. The name "me" means the caller. */
export async function addresseeFilter(
  project: Project,
  caller: Pick<Caller, "actor">,
  wanted: string,
): Promise<(to: string | undefined) => boolean> {
  const { directory, ownName } = await readDirectory(project, caller);
  return (to) => directory.passesFilter(to, wanted === "me" ? ownName : wanted);
}
