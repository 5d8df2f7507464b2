// Who git says the user is. Starting git would take a tenth of a write, so its answer is kept for as long as no file
// that it came from has changed.
import { host } from "../../host/mod.ts";
import { basename, dirname, join, resolve } from "../../host/path.ts";
import { exists, ifWritable, readCache, writeCache } from "../files.ts";
import { cloneFolder, type Repository } from "./repository.ts";

export interface Identity {
  name: string;
  email: string;
}

interface Configured extends Partial<Identity> {
  /** The files that git read or included, and their versions before it did. */
  files: string[];
  version: string;
}

function versionOf({ gitDir, commonDir }: Repository, files: readonly string[]): string {
  const home = host.env("HOME") ?? host.env("USERPROFILE") ?? "";
  const usual = [
    host.env("GIT_CONFIG_SYSTEM") ?? "/etc/gitconfig",
    host.env("GIT_CONFIG_GLOBAL") ?? join(home, ".gitconfig"),
    join(host.env("XDG_CONFIG_HOME") || join(home, ".config"), "git", "config"),
    join(commonDir, "config"),
    join(gitDir, "config.worktree"),
    // An include may depend on the branch.
    join(gitDir, "HEAD"),
    join(gitDir, "reftable", "tables.list"),
  ];
  const versions = [...usual, ...files].map((path) => {
    try {
      return host.stat(path)?.version;
    } catch { /* A home that this user cannot enter is empty to git too. */ }
  });
  return [gitDir, host.env("GIT_CONFIG_NOSYSTEM"), ...versions].join();
}

async function askGit(repository: Repository, version: string): Promise<Configured> {
  const { tryGit } = await import("./run.ts");
  const found: Configured = { files: [], version };
  const args = ["config", "--show-origin", "-z", "--get-regexp", "^(user\\.(name|email)|include.*\\.path)$"];
  const listing = await tryGit(repository, args) ?? "";
  for (
    const [, origin, key, value] of listing.matchAll(/(?:file:([^\0]*)|[^\0]*)\0([^\n\0]*)\n([^\0]*)\0/g)
  ) {
    if (key === "user.name") found.name = value;
    if (key === "user.email") found.email = value;
    if (origin === undefined) continue;
    const file = resolve(repository.top ?? repository.gitDir, origin);
    found.files.push(file);
    if (key!.startsWith("include")) {
      found.files.push(resolve(dirname(file), value!.replace(/^~(?=\/)/, host.env("HOME") ?? "~")));
    }
  }
  return found;
}

async function configured(repository: Repository): Promise<Partial<Identity>> {
  const path = join(cloneFolder(repository), "cache", `identity-${basename(repository.gitDir)}`);
  const known = readCache<Configured>(path);
  const version = versionOf(repository, known?.files ?? []);
  const isFromFiles = !host.env("GIT_CONFIG_COUNT") && !host.env("GIT_CONFIG_PARAMETERS");
  if (isFromFiles && known?.version === version) return known;
  const found = await askGit(repository, version);
  if (isFromFiles && exists(cloneFolder(repository))) ifWritable(() => writeCache(path, found));
  return found;
}

async function gitIdentity(repository: Repository): Promise<Partial<Identity>> {
  const [name, email] = ["GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL"].map(host.env);
  const known = name && email ? {} : await configured(repository);
  return { name: name || known.name || undefined, email: email || known.email || host.env("EMAIL") };
}

export async function gitUser(repository: Repository): Promise<string | undefined> {
  return (await gitIdentity(repository)).name;
}

/** A fresh container often has no git identity, and a question must not fail for that. */
export async function identityIn(repository: Repository): Promise<Identity> {
  const { name, email } = await gitIdentity(repository);
  const plain = (text: string | undefined) => text?.replace(/[<>\n]/g, "").trim();
  return { name: plain(name) || "idd", email: plain(email) || "idd@localhost" };
}

export function identityVariables({ name, email }: Identity): Record<string, string> {
  return {
    GIT_AUTHOR_NAME: name,
    GIT_AUTHOR_EMAIL: email,
    GIT_COMMITTER_NAME: name,
    GIT_COMMITTER_EMAIL: email,
  };
}
