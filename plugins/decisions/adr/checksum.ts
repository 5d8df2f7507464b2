// The checksum in the front matter of an ADR (architecture decision record) that idd exported. It lets idd
// tell whether anyone has edited the file since, and so whether it may overwrite the file.

/** Returns the SHA-256 of a text, in hexadecimal. */
export type HashFunction = (text: string) => string;

/** Adds the checksum of `text` as the first line of its front matter. */
export function withChecksum(text: string, hash: HashFunction): string {
  return text.replace("---\n", `---\nidd-checksum: "${hash(text).slice(0, 16)}"\n`);
}

/**
 * Whether the file is exactly as idd exported it, apart from its line endings, which git may have changed.
 */
export function hasValidChecksum(fileText: string, hash: HashFunction): boolean {
  const text = fileText.replaceAll("\r\n", "\n");
  if (!text.startsWith("---\n")) return false;
  const withoutChecksum = text.replace(/^idd-checksum: .*\n/m, "");
  return withChecksum(withoutChecksum, hash) === text;
}
