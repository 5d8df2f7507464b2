// Checks that a commit which is about to be pushed adds no credential. idd's own commands refuse credentials when they
// are entered, but files that were edited or committed by hand have not been checked.
import { Failure } from "../../errors.ts";
import type { Carried } from "../../model/operations/operations.ts";
import { isImagePath } from "../../model/records/images.ts";
import { findCredentials } from "../../model/text/credentials.ts";
import { type Clone, REMOTE_REFS } from "../clone.ts";
import { readFiles } from "../git/objects.ts";
import { git, textOf } from "../git/run.ts";

/** Git's mode for a submodule, which has no content to read. */
const SUBMODULE_MODE = "160000";

/** Returns the kinds of credential that are in `added` and not in the text that `known` gives. Both may be JSON. */
export async function newCredentialKinds(
  added: string,
  known: () => string | Promise<string>,
): Promise<string[]> {
  // In JSON, the `n` of an escaped newline would otherwise run into the start of a credential.
  const withoutEscapes = (json: string) => json.replace(/\\[nrt]/g, "\n");
  const text = withoutEscapes(added);
  const found = findCredentials(text);
  if (found.length === 0) return [];
  const knownText = withoutEscapes(await known());
  const unknown = found.filter(({ start, end }) => !knownText.includes(text.slice(start, end)));
  return [...new Set(unknown.map(({ kind }) => kind))];
}

/** Returns the messages and the added lines of the commits that lead to `parent` and are not on the remote. */
async function unpublishedHistoryText({ dataRepository }: Clone, parent: string): Promise<string> {
  const diffOptions = ["--root", "--cc", "--text", "--no-ext-diff", "--no-textconv", "--unified=0"];
  const commits = [parent, "--not", `--glob=${REMOTE_REFS}*`, "--"];
  const log = await git(dataRepository, ["log", ...diffOptions, "--format=+%B", ...commits]);
  const withoutRemovedLines = log.replace(/^-.*$/gm, "");
  return withoutRemovedLines.replace(/^\++/gm, "");
}

/** Returns the text that a commit brings besides its records: that of other files, and of its second parent's history. */
async function carriedText(clone: Clone, { parent, files = {} }: Carried): Promise<string> {
  const textFiles = Object.entries(files)
    .filter(([path, file]) => file && file.mode !== SUBMODULE_MODE && !isImagePath(path))
    .map(([path, file]) => [path, { object: file!.object }] as const);
  // The files are read first, because that refuses one that is too large before the log would print it.
  const contents = await readFiles(clone.dataRepository, textFiles);
  const history = parent === undefined ? "" : await unpublishedHistoryText(clone, parent);
  return [history, ...[...contents.values()].map(textOf)].join("\n");
}

/** Throws if `outgoing` holds a credential that is not in the published records, whose text `published` gives. */
export async function refuseOutgoingCredentials(
  clone: Clone,
  name: string,
  outgoing: Carried & { records: unknown },
  published: () => Promise<string>,
): Promise<void> {
  const check = async (text: string, what: string, hint: string) => {
    const kinds = await newCredentialKinds(text, published);
    if (kinds.length > 0) {
      throw new Failure(`${what} holds ${kinds.join(" and ")}`, { code: "credential", hint });
    }
  };
  await check(
    JSON.stringify(outgoing.records),
    `an unpublished record of ${name}`,
    "Find it with `idd search`, and remove it with `idd purge <id>`.",
  );
  await check(
    await carriedText(clone, outgoing),
    `an unpublished commit on ${name}`,
    "In its worktree, undo that commit but keep its changes (git reset --soft), remove the credential, then run `idd sync`.",
  );
}
