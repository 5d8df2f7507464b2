// From what an asker gives to what is stored.
import { type QuestionInput, readDrafts } from "../model/operations/ask_input.ts";
import { Refusal } from "../errors.ts";
import { IMAGES_AT_ONCE_BYTES, overLimit } from "../limits.ts";
import { imagePath, type Images, toBase64 } from "../model/records/images.ts";
import type { Attachment, Draft } from "../model/records/types.ts";
import { governedPaths } from "../memory/files/governed_paths.ts";
import type { Caller } from "../project/caller.ts";
import type { Project } from "../project/project.ts";

export async function draftsFrom(
  questions: readonly QuestionInput[],
  { checkout }: Project,
  caller: Caller,
): Promise<{ drafts: Draft[]; images: Images }> {
  // A plugin's draft may have members of its own.
  const worded = questions.map(({ title, body, kind, options, to, assume, paths, attachments, key }) => (
    { title, body, kind, options, to, assume, paths, attachments, key }
  ));
  const read = readDrafts(worded.length === 1 ? worded[0] : worded);
  const cwd = caller.cwd ?? checkout?.top ?? "/";
  const top = checkout?.top ?? cwd;
  const drafts: Draft[] = [];
  const images: Record<string, string> = {};
  let total = 0;
  const attach = async (file: string): Promise<Attachment> => {
    const { attachment, bytes } = await (await import("./attachments.ts")).readImage(file, caller);
    if (!(imagePath(attachment) in images) && (total += bytes.length) > IMAGES_AT_ONCE_BYTES) {
      throw new Refusal(`what is attached at once ${overLimit(IMAGES_AT_ONCE_BYTES)}`, {
        code: "invalid-input",
      });
    }
    images[imagePath(attachment)] = toBase64(bytes);
    return attachment;
  };
  for (const [index, { images: files, paths, ...draft }] of read.entries()) {
    const { data } = questions[index]!;
    drafts.push({
      ...draft,
      paths: paths && governedPaths(paths, cwd, top),
      attachments: files && await Promise.all(files.map(attach)),
      data: data === undefined ? undefined : JSON.parse(JSON.stringify(data)),
    });
  }
  return { drafts, images };
}
