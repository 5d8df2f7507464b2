// The last look at what leaves this clone. idd's own operations refuse credentials; edits by hand do not.
import { Failure } from "../../errors.ts";
import { findCredentials } from "../../model/text/credentials.ts";
import { isImagePath } from "../../model/records/images.ts";
import type { Carried } from "../../model/operations/operations.ts";
import { type Clone, REMOTE_REFS } from "../clone.ts";
import { readFiles } from "../git/objects.ts";
import { git, textOf } from "../git/run.ts";

/** The kinds of credential in `added` that were not merely moved there. Both texts may be JSON. */
export async function newCredentialKinds(
  added: string,
  known: () => string | Promise<string>,
): Promise<string[]> {
  const unescaped = (json: string) => json.replace(/\\[nrt]/g, "\n");
  const text = unescaped(added);
  const found = findCredentials(text);
  const before = found.length === 0 ? "" : unescaped(await known());
  return [
    ...new Set(
      found.filter(({ start, end }) => !before.includes(text.slice(start, end))).map(({ kind }) => kind),
    ),
  ];
}

/** What the other files hold, and all that the parent's unpublished commits add, their messages included. */
async function carriedText({ dataRepository }: Clone, { parent, files = {} }: Carried): Promise<string> {
  const blobs = Object.entries(files).filter(([path, file]) =>
    file && file.mode !== "160000" && !isImagePath(path)
  )
    .map(([path, file]) => [path, { object: file!.object }] as const);
  const log = [
    "log",
    "--root",
    "--cc",
    "--text",
    "--no-ext-diff",
    "--no-textconv",
    "--unified=0",
    "--format=+%B",
  ];
  // These come first, as reading them refuses a file that is too large before the log prints it.
  const contents = [...(await readFiles(dataRepository, blobs)).values()].map(textOf);
  const history = parent === undefined
    ? ""
    : await git(dataRepository, [...log, parent, "--not", `--glob=${REMOTE_REFS}*`, "--"]);
  const added = history.replace(/^-.*$/gm, "").replace(/^\++/gm, "");
  return [added, ...contents].join("\n");
}

export async function refuseOutgoingCredentials(
  clone: Clone,
  name: string,
  outgoing: Carried & { records: unknown },
  published: () => Promise<string>,
): Promise<void> {
  const refuse = async (text: string, what: string, hint: string) => {
    const kinds = await newCredentialKinds(text, published);
    if (kinds.length > 0) {
      throw new Failure(`${what} holds ${kinds.join(" and ")}`, { code: "credential", hint });
    }
  };
  await refuse(
    JSON.stringify(outgoing.records),
    `an unpublished record of ${name}`,
    "Find it with `idd search`, and remove it with `idd purge <id>`.",
  );
  await refuse(
    await carriedText(clone, outgoing),
    `an unpublished commit on ${name}`,
    "In its worktree, undo that commit but keep its changes (git reset --soft), remove the credential, then run `idd sync`.",
  );
}
