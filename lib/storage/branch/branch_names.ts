// The names under which a data branch is kept in files and refs. The disks of macOS and Windows ignore case, and git
// keeps a ref in a file, so `idd-Fix` and `idd-fix` would overwrite each other unless capitals were escaped.

function escape(character: string): string {
  const bytes = new TextEncoder().encode(character);
  return Array.from(bytes, (byte) => `%${byte.toString(16).toUpperCase()}`).join("");
}

/** Escapes the capital letters as in a URL, so `idd-Fix` becomes `idd-%46ix`. `unescapeName` reverses this. */
export function escapeCapitals(name: string): string {
  return name.replace(/[%\p{Changes_When_Lowercased}]/gu, escape);
}

/** Also escapes slashes and what Windows forbids, so that the result is the name of a single file or folder. */
export function flatName(name: string): string {
  return escapeCapitals(name).replace(/[/<>|"]/g, escape);
}

/** Returns the name that releases up to 0.2.0 gave a branch's files, which kept its capitals. */
export function oldFlatName(name: string): string {
  return name.replace(/[%/<>|"]/g, escape);
}

/** Returns the branch's name, given any of the three forms above. A `%` that starts no escape, as in a ref that 0.2.0 fetched, stays as it is. */
export function unescapeName(stored: string): string {
  try {
    return decodeURIComponent(stored);
  } catch {
    return stored;
  }
}

/** Whether a file or a ref has a name from `oldFlatName` that `flatName` no longer gives. */
export function isOldName(stored: string): boolean {
  return stored.startsWith("idd-") && stored !== flatName(unescapeName(stored));
}
