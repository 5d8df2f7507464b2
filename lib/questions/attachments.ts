// Reading the images that a question is asked with, and giving them back.
import { Refusal } from "../errors.ts";
import { host } from "../host/mod.ts";
import { basename, join } from "../host/path.ts";
import { refuseCredentials } from "../model/text/credentials.ts";
import { imagePath, imageType } from "../model/records/images.ts";
import { questionsById } from "../model/records/questions.ts";
import { oneLine } from "../model/text/text.ts";
import type { Attachment } from "../model/records/types.ts";
import { replaceFile } from "../storage/files.ts";
import type { Store } from "../storage/store.ts";
import { find } from "../project/find.ts";
import type { Caller } from "../project/caller.ts";
import type { Project } from "../project/project.ts";

export interface Image {
  attachment: Attachment;
  bytes: Uint8Array;
}

/** Checks the attachment that a question names. Its bytes come from the caller's front end. */
export async function readImage(given: string, caller: Pick<Caller, "readAttachment">): Promise<Image> {
  const name = `the attachment ${JSON.stringify(given)}`;
  const refusal = (problem: string, hint?: string) =>
    new Refusal(`${name} ${problem}`, { code: "invalid-input", hint });
  const bytes = caller.readAttachment?.(given);
  if (bytes === undefined) throw refusal("was not sent with the question");
  const type = imageType(bytes);
  if (type === undefined) throw refusal("is not a PNG, JPEG or WebP image", "Put text in the body.");
  // Tools write text into an image's metadata.
  refuseCredentials(new TextDecoder().decode(bytes), name);
  const attachment = {
    name: oneLine(basename(given)) || "image",
    type,
    bytes: bytes.length,
    sha256: await host.digest(bytes),
  };
  return { attachment, bytes };
}

/** Undefined unless the stored bytes are the image that the question names. */
export async function storedImage(store: Store, attachment: Attachment): Promise<Uint8Array | undefined> {
  const bytes = await store.readImage(imagePath(attachment));
  const isIt = bytes && imageType(bytes) === attachment.type &&
    await host.digest(bytes) === attachment.sha256;
  return isIt ? bytes : undefined;
}

export async function imageOfQuestion(
  project: Project,
  id: string,
  sha256: string,
): Promise<Uint8Array | undefined> {
  const found = await find(project, id);
  const attachment = questionsById(found.records).get(found.id)!.attachments?.find((each) =>
    each.sha256 === sha256
  );
  return attachment && storedImage(found.store, attachment);
}

/** A file that a person at a terminal can open. A purge empties the cache that holds it. */
export async function imageCopy(store: Store, attachment: Attachment): Promise<string | undefined> {
  const bytes = await storedImage(store, attachment);
  const path = join(store.scratch, "cache", "images", basename(imagePath(attachment)));
  if (bytes !== undefined) replaceFile(path, bytes, {});
  return bytes && path;
}
