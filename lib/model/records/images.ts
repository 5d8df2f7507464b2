// Questions' images: files beside the records, each named by its hash.
import { questionsById } from "./questions.ts";
import type { Attachment, Draft, Records } from "./types.ts";

/** By path, the bytes in base 64. */
export type Images = Readonly<Record<string, string>>;

export function imagePath({ sha256, type }: Attachment): string {
  return `idd/attachments/${sha256}.${type.slice("image/".length)}`;
}

export function isImagePath(path: string): boolean {
  return /^idd\/attachments\/[0-9a-f]{64}\.(png|jpeg|webp)$/.test(path);
}

export function imagesOf(questions: Iterable<Draft>): Set<string> {
  return new Set([...questions].flatMap(({ attachments = [] }) => attachments.map(imagePath)));
}

export const imagesIn = (records: Records): Set<string> => imagesOf(questionsById(records).values());

/** The files, without the images that are not among those `named`. */
export function withNamedImages<T>(
  files: Readonly<Record<string, T>> = {},
  named: ReadonlySet<string>,
): Record<string, T> {
  return Object.fromEntries(Object.entries(files).filter(([path]) => !isImagePath(path) || named.has(path)));
}

/** By the first bytes, whatever the file is called. */
export function imageType(bytes: Uint8Array): Attachment["type"] | undefined {
  const start = String.fromCharCode(...bytes.subarray(0, 12));
  if (start.startsWith("\x89PNG\r\n\x1a\n")) return "image/png";
  if (start.startsWith("\xff\xd8\xff")) return "image/jpeg";
  return start.startsWith("RIFF") && start.endsWith("WEBP") ? "image/webp" : undefined;
}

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
