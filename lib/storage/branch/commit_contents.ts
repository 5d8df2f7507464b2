// Works out which files of records a new commit on a data branch has to write. This includes sealing, which moves the
// oldest settled records into files that never change again, so that a commit stays small however long the history is.
import { host } from "../../host/mod.ts";
import type { FileContent } from "../../host/types.ts";
import {
  encodeFile,
  filePath,
  filesToWrite,
  FORMAT_FILE,
  NO_RECORDS,
  STOP_FILE,
} from "../../model/format/files.ts";
import { BASE_FORMAT, formatNeeded } from "../../model/format/format.ts";
import { formatJson } from "../../model/format/json.ts";
import { isSealedPath, sealedContent, sealedPath, sealOldest } from "../../model/format/sealing.ts";
import type { Records } from "../../model/records/types.ts";

const GIT_ATTRIBUTES = "* text=auto eol=lf -filter\n";
/** The content of a file that release 0.1.0 finds invalid, which stops it from putting sealed records back. */
const STOP_TEXT =
  "Older records of this questionnaire are in idd/sealed, which idd 0.1.0 cannot read. Upgrade idd.";

export interface CommitContents {
  /** The new content of files, by path. */
  contents: Map<string, FileContent>;
  /** The records that are not sealed after the commit. */
  live: Records;
}

/** Returns the files that take the records from `before` to `after`. `existingPaths` are the files that need no adding. */
export function commitContents(
  before: Records,
  after: Records,
  existingPaths: readonly string[],
  { seals, hasPurges }: { seals: boolean; hasPurges: boolean },
): CommitContents {
  const { live, sealed } = seals
    ? sealOldest(after, existingPaths.some(isSealedPath))
    : { live: after, sealed: [] };
  const contents = new Map<string, FileContent>();
  const addIfMissing = (path: string, content: string) => {
    if (!existingPaths.includes(path)) contents.set(path, content);
  };
  const formatPath = filePath(FORMAT_FILE);

  addIfMissing(filePath("questions"), formatJson([]));
  if (before.page === NO_RECORDS.page) addIfMissing(".gitattributes", GIT_ATTRIBUTES);
  if (seals) addIfMissing(formatPath, formatJson({ format: BASE_FORMAT }));
  if (sealed.length > 0) addIfMissing(filePath(STOP_FILE), formatJson(STOP_TEXT));
  // This looks at `after` and not at `live`, because the commit that adds a record may also seal it.
  const format = formatNeeded(after, { hasPurges });
  if (format > BASE_FORMAT) contents.set(formatPath, formatJson({ format }));

  const hasFormatFile = existingPaths.includes(formatPath) || contents.has(formatPath);
  for (const [name, content] of filesToWrite(before, live, { hasFormatFile })) {
    contents.set(filePath(name), encodeFile(name, content));
  }
  let lastSealedPath = existingPaths.filter(isSealedPath).sort().at(-1);
  for (const text of sealed.map(sealedContent).map(formatJson)) {
    lastSealedPath = sealedPath(lastSealedPath, host.sha256(text));
    contents.set(lastSealedPath, text);
  }
  return { contents, live };
}
