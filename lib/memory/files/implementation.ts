// The rule for the commits that `done --commit` links to a decision.

/** What the commits that carried out a decision changed. */
export interface Implementation {
  /** Without lock files and generated files. */
  files: readonly string[];
  commitCount: number;
}

/** A commit that changes more files says too little about each of them for the decision to govern it. */
const MAX_GOVERNED_PER_COMMIT = 5;

const LOCK_FILE =
  /(?:[.-]lock(?:\.json|\.ya?ml|b|file|\.hcl)?|shrinkwrap\.json|\bgo\.sum|\bPackage\.resolved)$/;
const GENERATED_NAME =
  /(?:\.min\.(?:js|css)|\.(?:js|css)\.map|\.snap|\.pb\.\w+|_pb2\.pyi?|[._](?:generated|gen|g)\.\w+)$/;
const GENERATED_FOLDER = /(?:^|\/)(?:dist|node_modules|vendor|generated|__generated__|__snapshots__)\//;

/** Says whether a file's name shows that a tool writes it. Such a file changes with everything, and means nothing. */
export function isGenerated(path: string): boolean {
  return LOCK_FILE.test(path) || GENERATED_NAME.test(path) || GENERATED_FOLDER.test(path);
}

/** Returns undefined if the commits changed nothing that a person or an agent wrote. */
export function implementationOf(
  changed: readonly string[],
  commitCount: number,
): Implementation | undefined {
  const files = changed.filter((path) => !isGenerated(path));
  return files.length === 0 ? undefined : { files, commitCount: Math.max(commitCount, 1) };
}

/** A record keeps the files of all its commits as one list, so the limit applies to their mean. */
export function isSmall({ files, commitCount }: Implementation): boolean {
  return files.length <= MAX_GOVERNED_PER_COMMIT * commitCount;
}
