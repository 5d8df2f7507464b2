// The images that are attached to questions. Each is a file beside the records, named by the hash of its bytes.
import { questionsById } from "./questions.ts";
import type { Attachment, Draft, Records } from "./types.ts";

/** Images' bytes in base 64, by path. */
export type Images = Readonly<Record<string, string>>;

export function imagePath({ sha256, type }: Attachment): string {
  return `idd/attachments/${sha256}.${type.slice("image/".length)}`;
}

export function isImagePath(path: string): boolean {
  return /^idd\/attachments\/[0-9a-f]{64}\.(png|jpeg|webp)$/.test(path);
}

/** Returns the paths of the images that these questions have. */
export function imagesOf(questions: Iterable<Draft>): Set<string> {
  return new Set([...questions].flatMap(({ attachments = [] }) => attachments.map(imagePath)));
}

/** Returns the paths of the images of all questions, active or superseded. */
export const imagesIn = (records: Records): Set<string> => imagesOf(questionsById(records).values());

/** Returns the files without the images that are not `named`. Other files stay. */
export function withNamedImages<T>(
  files: Readonly<Record<string, T>> = {},
  named: ReadonlySet<string>,
): Record<string, T> {
  return Object.fromEntries(Object.entries(files).filter(([path]) => !isImagePath(path) || named.has(path)));
}

/** Recognises an image by its first bytes, whatever its file is called. */
export function imageType(bytes: Uint8Array): Attachment["type"] | undefined {
  const start = String.fromCharCode(...bytes.subarray(0, 12));
  if (start.startsWith("\x89PNG\r\n\x1a\n")) return "image/png";
  if (start.startsWith("\xff\xd8\xff")) return "image/jpeg";
  return start.startsWith("RIFF") && start.endsWith("WEBP") ? "image/webp" : undefined;
}

/** A call with many more arguments than this could overflow the stack. */
const ARGUMENTS_AT_ONCE = 8192;

export function toBase64(bytes: Uint8Array): string {
  let text = "";
  for (let at = 0; at < bytes.length; at += ARGUMENTS_AT_ONCE) {
    text += String.fromCharCode(...bytes.subarray(at, at + ARGUMENTS_AT_ONCE));
  }
  return btoa(text);
}

export function fromBase64(encoded: string): Uint8Array {
  const text = atob(encoded);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}
