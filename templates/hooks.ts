// The shell lines that `idd merge-hook install` adds to git's hooks. They also work in husky's and any other
// hook folder.

export const HOOKS = ["pre-commit", "pre-merge-commit", "post-merge"] as const;
export type Hook = typeof HOOKS[number];

/** These markers enclose idd's lines, so that they can be replaced without touching the rest of the hook. */
export const BLOCK_START = "# idd merge gate: start";
export const BLOCK_END = "# idd merge gate: end";
/** The check of the Concord tool, which the pre-commit hook also runs in a project that has concord.json. */
export const CONCORD_GATE = "concord spec-map --gate";
export const LOCAL_BIN = "node_modules/.bin/idd-merge-hook";

/**
 * Returns the lines that run a merge-hook command. They check for the local program first, because npm would
 * look up a name that is not installed in its registry.
 */
function callIdd(words: string): string[] {
  return [
    `if [ -x ${LOCAL_BIN} ]; then`,
    `  npm_config_yes=false npm_config_update_notifier=false npm exec -- idd-merge-hook ${words} || exit`,
    "elif command -v idd >/dev/null 2>&1; then",
    `  idd merge-hook ${words} || exit`,
    "else",
    '  echo "idd: cannot check this merge: install @debonet/idd in this project, or put idd on PATH" >&2',
    "  exit 1",
    "fi",
  ];
}

const LINES: Record<Hook, string[]> = {
  "pre-commit": [
    "if [ -f concord.json ]; then",
    `  PATH="$PWD/node_modules/.bin:$PATH" ${CONCORD_GATE} || exit`,
    "fi",
    'if [ -f "$(git rev-parse --git-path MERGE_HEAD)" ]; then',
    ...callIdd("pre-commit").map((line) => `  ${line}`),
    "fi",
  ],
  // No test for MERGE_HEAD here: git creates it only after this hook.
  "pre-merge-commit": callIdd("pre-merge-commit"),
  "post-merge": callIdd('post-merge "${1:-0}"'),
};

/** Returns idd's block for a hook. It exits only on failure, so the rest of the hook still runs. */
export function hookBlock(hook: Hook): string {
  return [BLOCK_START, ...LINES[hook], BLOCK_END].join("\n");
}
