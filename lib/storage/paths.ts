// Everything that idd keeps in a clone's git folder, under `.git/idd/`. To keep something new there, add it here and
// to the table in specs/storage.md; a test compares the two. A name that ends in a slash is a folder.
//
// Setup and the upgrade from release 0.1.0 also make a few temporary entries, which they remove when they end. A plain
// folder of files has no git folder, and keeps those entries that it needs in its `tmp/idd/`.
import { join } from "../host/path.ts";

interface GitFolderEntry {
  holds: string;
  /** What happens if it is deleted. */
  ifDeleted: string;
}

const MADE_AGAIN = "Made again";
const LOCK_DELETED = "Harmless while no idd runs";

export const GIT_FOLDER_ENTRIES = {
  // The records.
  "repository.git": {
    holds:
      "The data branches: fetched tips in `refs/remote/`, accepted ones in `refs/accepted/`, local ones in `refs/local/`",
    ifDeleted: "A `--local` questionnaire is lost",
  },
  "queue/": {
    holds: "One file for each operation that is in no published commit yet",
    ifDeleted: "Those are lost",
  },
  "servers/": {
    holds: "A folder like this one for each pair of `IDD_URL` and `IDD_TOKEN`, named by their hash",
    ifDeleted: "What was not sent yet is lost",
  },
  "kept/": {
    holds: "Files without records that the upgrade found in a worktree of 0.1.0",
    ifDeleted: "Those are lost",
  },

  // What the user has chosen.
  "settings.json": {
    holds: "The remote, the default branch, and the settings of idd and its plugins",
    ifDeleted: "Run `idd setup`",
  },
  "agents.json": {
    holds: "What setup changed in the agents' configuration files",
    ifDeleted: "Removing idd from those files may not restore them exactly",
  },
  "joined": {
    holds: "The message that idd has joined this clone by itself, until a hook shows it",
    ifDeleted: "The message is not shown",
  },

  // What the clone has learnt and done.
  "purged.json": {
    holds: "Every purge marker that the clone has met",
    ifDeleted: "Learnt again from the branches that hold them",
  },
  "purging": {
    holds: "Nothing. It says that purged text has yet to be removed from the clone",
    ifDeleted: "That text stays until the next purge",
  },
  "written/": {
    holds: "An empty file for each branch that the clone has committed to",
    ifDeleted: "The clone follows a rewrite of any branch but the default one",
  },
  "followed/": {
    holds: "The published commit that each of the user's own data branches last moved to",
    ifDeleted: "Git's remote-tracking ref is used instead",
  },
  "cleared": {
    holds: "The answers that were cleared from the pending list on this machine",
    ifDeleted: "`wait` may list such an answer as pending again",
  },
  "agents/": {
    holds: "Each agent's state, what it has been shown, its open dialogs and its locks",
    ifDeleted: "An agent may be told twice",
  },
  "notices/": {
    holds: "The notifications that wait to be sent, by question id",
    ifDeleted: "Those are not sent",
  },
  "told.json": {
    holds: "On a team server, what people have been notified of",
    ifDeleted: "People are notified again of open questions",
  },

  // Messages between the clone's processes.
  "heartbeats/": { holds: "A file for each live waiter, agent, viewer or listener", ifDeleted: MADE_AGAIN },
  "remote.json": { holds: "When the remote was last reached, and what went wrong", ifDeleted: MADE_AGAIN },
  "server-silent": {
    holds: "Nothing. Its time says when the team server last failed to answer",
    ifDeleted: "The server is tried again at once",
  },
  "sync-requested": {
    holds: "Nothing. It asks the next hook to sync for a shell that cannot reach the remote",
    ifDeleted: "The next command or viewer syncs",
  },
  "writable": { holds: "Nothing. Writing it shows that the folder is not read-only", ifDeleted: MADE_AGAIN },

  // Caches.
  "snapshots/": { holds: "Each branch's tip, parsed and checked", ifDeleted: MADE_AGAIN },
  "cache/": { holds: "Indexes, parsed collections, and copies of images", ifDeleted: MADE_AGAIN },
  "page.html": { holds: "The page that `idd build` writes", ifDeleted: "Run `idd build`" },

  // Locks.
  "upgrade.lock": { holds: "The lock on setting the clone up, or upgrading it", ifDeleted: LOCK_DELETED },
  "background.lock": { holds: "The lock on publishing in the background", ifDeleted: LOCK_DELETED },
  "notices.lock": { holds: "The lock on sending notifications in the background", ifDeleted: LOCK_DELETED },
  "edit.lock": { holds: "The lock on reading records and queueing an edit of them", ifDeleted: LOCK_DELETED },
  "remote.lock": { holds: "The lock on fetching, pushing and accepting tips", ifDeleted: LOCK_DELETED },
  "settings.lock": { holds: "The lock on changing `settings.json`", ifDeleted: LOCK_DELETED },
  "setup.lock": {
    holds: "Nothing. Release 0.1.0 leaves it when it adds a data branch, which calls for an upgrade",
    ifDeleted: "That branch is not taken over",
  },
} satisfies Record<string, GitFolderEntry>;

export type EntryName = keyof typeof GIT_FOLDER_ENTRIES;

/** Returns the path of an entry, given idd's folder in a clone or a store's scratch folder. */
export function pathIn(folder: string, name: EntryName): string {
  return join(folder, name.endsWith("/") ? name.slice(0, -1) : name);
}

/** Returns the folder for the index of decisions. */
export const memoryFolder = (scratch: string): string => join(pathIn(scratch, "cache/"), "memory");

/** Returns the folder that holds a folder for each agent's session. */
export const agentsFolder = (scratch: string): string => pathIn(scratch, "agents/");
/** The name of the folder, inside a session's, that holds the bridge's dialogs. */
export const DIALOGS = "dialogs";

/** Returns the file whose presence says that release 0.1.0 has added a data branch to the user's repository. */
export const oldSetupLock = (folder: string): string => pathIn(folder, "setup.lock");
