// The user's name and address, as git knows them. They come from the listing of git's configuration, which a
// command that reaches a remote needs anyway.
import { host } from "../../host/mod.ts";
import { gitConfig, type Repository } from "./run.ts";

export interface Identity {
  name: string;
  email: string;
}

/** A damaged configuration must not stop a change from being recorded, so it counts as empty here. */
async function configuredValue(repository: Repository, key: string): Promise<string | undefined> {
  const config = await gitConfig(repository).catch(() => undefined);
  return config?.get(key) || undefined;
}

/** Returns the name that git would give the author of a commit. */
export async function gitUser(repository: Repository): Promise<string | undefined> {
  return host.env("GIT_AUTHOR_NAME") || await configuredValue(repository, "user.name");
}

async function gitEmail(repository: Repository): Promise<string | undefined> {
  return host.env("GIT_AUTHOR_EMAIL") || await configuredValue(repository, "user.email") || host.env("EMAIL");
}

/** Removes the characters that would end the name or the address in a commit's header. */
function forCommitHeader(text: string | undefined): string | undefined {
  return text?.replace(/[<>\n]/g, "").trim();
}

/** Returns who idd's commits are from. A fresh container often has no git identity, so there is a default. */
export async function identityIn(repository: Repository): Promise<Identity> {
  return {
    name: forCommitHeader(await gitUser(repository)) || "idd",
    email: forCommitHeader(await gitEmail(repository)) || "idd@localhost",
  };
}

/** Returns the environment variables that make git commit as this identity. */
export function identityVariables({ name, email }: Identity): Record<string, string> {
  return {
    GIT_AUTHOR_NAME: name,
    GIT_AUTHOR_EMAIL: email,
    GIT_COMMITTER_NAME: name,
    GIT_COMMITTER_EMAIL: email,
  };
}
