// Turns what an asker gives into drafts. A draft is a checked question that has no id yet: its options have keys, its
// paths start from the top of the checkout, and its attachments have been read.
import { Refusal } from "../../errors.ts";
import { IMAGES_AT_ONCE_BYTES, overLimit } from "../../limits.ts";
import { governedPaths } from "../../memory/files/governed_paths.ts";
import { remarksOnUnmatched } from "../../memory/files/unmatched_paths.ts";
import { type QuestionInput, readDrafts } from "../../model/operations/ask_input.ts";
import { imagePath, type Images, toBase64 } from "../../model/records/images.ts";
import type { Attachment, Draft } from "../../model/records/types.ts";
import type { Caller } from "../../project/caller.ts";
import type { Project } from "../../project/project.ts";
import { readImage } from "../attachments.ts";

/** The images of one call to `ask`. An image that is attached twice is stored, and counted, once. */
class ImageCollector {
  /** The bytes in Base64, by the path at which they are stored. */
  readonly images: Record<string, string> = {};
  #totalBytes = 0;

  async add(name: string, caller: Caller): Promise<Attachment> {
    const { attachment, bytes } = await readImage(name, caller);
    const path = imagePath(attachment);
    if (path in this.images) return attachment;
    this.#totalBytes += bytes.length;
    if (this.#totalBytes > IMAGES_AT_ONCE_BYTES) {
      throw new Refusal(`what is attached at once ${overLimit(IMAGES_AT_ONCE_BYTES)}`, {
        code: "invalid-input",
      });
    }
    this.images[path] = toBase64(bytes);
    return attachment;
  }
}

/** The members that `readDrafts` checks. A plugin's question may have others of its own, which it would refuse. */
function knownMembers({ title, body, kind, options, to, assume, paths, attachments, key }: QuestionInput) {
  return { title, body, kind, options, to, assume, paths, attachments, key };
}

/** Returns a draft for each question, and the bytes of all their images. Invalid input is refused. */
export async function draftsFrom(
  questions: readonly QuestionInput[],
  { checkout }: Project,
  caller: Caller,
): Promise<{ drafts: Draft[]; images: Images }> {
  const inputs = questions.map(knownMembers);
  // A single question is checked by itself, so that a problem with it is not prefixed with an index.
  const checked = readDrafts(inputs.length === 1 ? inputs[0] : inputs);
  const cwd = caller.cwd ?? checkout?.top ?? "/";
  const top = checkout?.top ?? cwd;
  const collector = new ImageCollector();
  const drafts: Draft[] = [];
  for (const [index, { images: imageNames, paths, ...wording }] of checked.entries()) {
    const { data } = questions[index]!;
    drafts.push({
      ...wording,
      paths: paths && governedPaths(paths, cwd, top),
      attachments: imageNames && await Promise.all(imageNames.map((name) => collector.add(name, caller))),
      // A plugin's data is stored as JSON, so it is given that form now.
      data: data === undefined ? undefined : JSON.parse(JSON.stringify(data)),
    });
  }
  const allPaths = drafts.flatMap(({ paths = [] }) => paths);
  for (const remark of await remarksOnUnmatched(checkout, allPaths, cwd)) caller.progress(remark);
  return { drafts, images: collector.images };
}
