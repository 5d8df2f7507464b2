// The images that are attached to a question. The question stores only an `Attachment`, which describes the image
// and holds its hash. The bytes are stored in a file of their own, which is named after that hash.
import { Refusal } from "../errors.ts";
import { host } from "../host/mod.ts";
import { basename, join } from "../host/path.ts";
import { imagePath, imageType } from "../model/records/images.ts";
import { questionsById } from "../model/records/questions.ts";
import type { Attachment } from "../model/records/types.ts";
import { refuseCredentials } from "../model/text/credentials.ts";
import { oneLine } from "../model/text/text.ts";
import { find } from "../project/find.ts";
import type { Caller } from "../project/caller.ts";
import type { Project } from "../project/project.ts";
import { replaceFile } from "../storage/files.ts";
import type { Store } from "../storage/store.ts";
import { pathIn } from "../storage/paths.ts";

export interface Image {
  attachment: Attachment;
  bytes: Uint8Array;
}

/** Gets the bytes of the attachment that an asker has named from the caller's front end, and checks them. */
export async function readImage(given: string, caller: Pick<Caller, "readAttachment">): Promise<Image> {
  const subject = `the attachment ${JSON.stringify(given)}`;
  const bytes = caller.readAttachment?.(given);
  if (bytes === undefined) {
    throw new Refusal(`${subject} was not sent with the question`, { code: "invalid-input" });
  }
  const type = imageType(bytes);
  if (type === undefined) {
    throw new Refusal(`${subject} is not a PNG, JPEG or WebP image`, {
      code: "invalid-input",
      hint: "Put text in the body.",
    });
  }
  // Tools write text into an image's metadata, so even an image can hold a credential.
  refuseCredentials(new TextDecoder().decode(bytes), subject);
  const attachment = {
    name: oneLine(basename(given)) || "image",
    type,
    bytes: bytes.length,
    sha256: await host.digest(bytes),
  };
  return { attachment, bytes };
}

/** Reads an attachment's bytes. Anyone who can push can replace the file, so bytes that do not match are ignored. */
export async function storedImage(store: Store, attachment: Attachment): Promise<Uint8Array | undefined> {
  const bytes = await store.readImage(imagePath(attachment));
  if (bytes === undefined || imageType(bytes) !== attachment.type) return undefined;
  return await host.digest(bytes) === attachment.sha256 ? bytes : undefined;
}

/** Reads the image with this hash, if it is attached to the question whose id starts with `prefix`. */
export async function imageOfQuestion(
  project: Project,
  prefix: string,
  sha256: string,
): Promise<Uint8Array | undefined> {
  const { id, records, store } = await find(project, prefix);
  const { attachments = [] } = questionsById(records).get(id)!;
  const attachment = attachments.find((each) => each.sha256 === sha256);
  return attachment && storedImage(store, attachment);
}

/** Copies the image to a file that a person at a terminal can open, and returns its path. A purge deletes it. */
export async function copyImageToCache(store: Store, attachment: Attachment): Promise<string | undefined> {
  const bytes = await storedImage(store, attachment);
  if (bytes === undefined) return undefined;
  const path = join(pathIn(store.scratch, "cache/"), "images", basename(imagePath(attachment)));
  replaceFile(path, bytes, {});
  return path;
}
