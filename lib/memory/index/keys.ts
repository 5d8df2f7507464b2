// The keys under which the decision index files an entry. A key is a 32-bit hash, so two things can share one, and
// whoever looks one up must check what comes back. The keys of paths are in files/path_keys.ts.

/** This is FNV-1a. Hooks run very often and mostly print nothing, so they cannot afford to load the runtime's cryptography. */
export function hashKey(text: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash >>> 0;
}

/** Finds the entries of one decision, and the entries that replace it. */
export function idKey(id: string): number {
  return hashKey(id);
}

/** Finds the decisions that were made on a code branch. */
export function branchKey(branch: string): number {
  return hashKey(`branch ${branch}`);
}
