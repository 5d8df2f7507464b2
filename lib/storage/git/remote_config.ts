// Reads the remote's address and settings from the user's git configuration. idd's data repository has no remote of
// its own, so it is given those settings for each fetch and push.
import { Failure } from "../../errors.ts";
import { configEntries, gitConfig, type Repository } from "./run.ts";

/** The setting that marks the remote that idd publishes to. `git remote rename` moves it along with the remote. */
export const markKey = (remote: string): string => `remote.${remote}.idd`;

/** Returns the current name of the remote that has idd's mark. */
export async function markedRemote(repository: Repository): Promise<string | undefined> {
  const config = await gitConfig(repository);
  for (const key of config.keys()) {
    const name = /^remote\.(.+)\.idd$/.exec(key)?.[1];
    if (name !== undefined) return name;
  }
  return undefined;
}

/** Returns the address of the remote that questions go to. It may have been renamed since it was called `remote`. */
export async function remoteUrlOf(
  repository: Repository,
  remote: string | undefined,
): Promise<string | undefined> {
  if (!remote) return remote;
  const config = await gitConfig(repository);
  const name = await markedRemote(repository) ?? remote;
  return config.get(`remote.${name}.url`);
}

export const withoutCredentials = (url: string): string => url.replace(/(?<=^https?:\/\/)[^/]*@/, "");

const URL_FORM = /^[a-z][\w+.-]*:\/\/([^/]*)(.*)$/is;
/** `host:path`. A single letter before the colon is a Windows drive. */
const SCP_FORM = /^([^/\\:]{2,}):(.*)$/s;

/**
 * Parses git's three forms of address: a URL, `host:path`, and a local path, which has no host. `name` is the last two
 * parts of the path, such as `owner/repository`.
 */
export function parseRemoteUrl(url: string): { host: string | undefined; path: string; name: string } {
  const match = URL_FORM.exec(url) ?? SCP_FORM.exec(url);
  const authority = match?.[1];
  const path = match?.[2] ?? url;
  const parts = path.split(/[\\/]/).filter((part) => part !== "" && part !== ".git");
  const joinParts = (some: string[]) => some.join("/").replace(/\.git$/, "");
  return {
    host: authority?.replace(/^.*@|:\d+$/g, "") || undefined,
    path: joinParts(parts),
    name: joinParts(parts.slice(-2)),
  };
}

/** One forge often has several host names, such as ssh.github.com, or an alias in the user's SSH configuration. */
function isSameForge(a: string, b: string): boolean {
  const mayStandFor = (one: string, other: string) => {
    const isAlias = !one.includes(".");
    const domain = one.split(".").slice(-2).join(".");
    return isAlias || other.includes(domain);
  };
  return mayStandFor(a, b) || mayStandFor(b, a);
}

/** Whether two addresses lead to one repository, which is often fetched over HTTPS and pushed to over SSH. */
export function isSameRepository(a: string, b: string): boolean {
  // Azure DevOps has `/_git/` only in its HTTPS addresses.
  const parse = (url: string) => parseRemoteUrl(url.toLowerCase().replace("/_git/", "/"));
  const first = parse(a);
  const second = parse(b);
  if (!first.host || !second.host) return first.path === second.path;
  return first.name === second.name && isSameForge(first.host, second.host);
}

/** Applies the longest of the user's `url.<base>.<rule>` settings that matches. Returns undefined if none does. */
async function rewriteUrl(
  repository: Repository,
  url: string,
  rule: "insteadof" | "pushinsteadof",
): Promise<string | undefined> {
  const entries = await configEntries(repository);
  const matching = entries
    .filter(([key, prefix]) => key.startsWith("url.") && key.endsWith(`.${rule}`) && url.startsWith(prefix))
    .map(([key, prefix]) => ({ base: key.slice("url.".length, -`.${rule}`.length), prefix }));
  const [longest] = matching.sort((a, b) => b.prefix.length - a.prefix.length);
  return longest && longest.base + url.slice(longest.prefix.length);
}

async function configValues(repository: Repository, wantedKey: string): Promise<string[]> {
  const entries = await configEntries(repository);
  return entries.filter(([key]) => key === wantedKey).map(([, value]) => value);
}

/** Returns the address to push to, or undefined if git would push only to another repository, such as a fork. */
export async function pushUrlOf(repository: Repository, remote: string): Promise<string | undefined> {
  const expand = async (url: string) => await rewriteUrl(repository, url, "insteadof") ?? url;
  const [url = remote] = await configValues(repository, `remote.${remote}.url`);
  const fetchesFrom = await expand(url);
  const pushUrls = await configValues(repository, `remote.${remote}.pushurl`);
  if (pushUrls.length === 0) {
    const pushesTo = await rewriteUrl(repository, url, "pushinsteadof") ?? fetchesFrom;
    return isSameRepository(fetchesFrom, pushesTo) ? url : undefined;
  }
  for (const pushUrl of pushUrls) {
    if (isSameRepository(fetchesFrom, await expand(pushUrl))) return pushUrl;
  }
  return undefined;
}

/** The settings that describe the user's repository, as opposed to the way to a remote. They are not passed on. */
const REPOSITORY_SETTING =
  /^(core\.(?!sshcommand|gitproxy|askpass)|(extensions|include|includeif|branch|submodule|alias|hook|gc|fetch|push)\.|remote\..*\.(url|pushurl|fetch|push|mirror|promisor|partialclonefilter|tagopt)$)/;
/** The settings whose values add up. Git also reads the user's global files itself, and would use them twice. */
const LIST_SETTING = /^(credential\.(.*\.)?helper|http\.(.*\.)?extraheader)$/;

/**
 * Returns the environment variables that give git the user's settings for a remote. They are not passed as arguments,
 * because other users can read a command line. `refspec` says which refs hold the remote's tips.
 */
export async function remoteVariables(
  repository: Repository,
  remote: string,
  refspec: string,
): Promise<Record<string, string>> {
  const [url] = await configValues(repository, `remote.${remote}.url`);
  const pushUrl = await pushUrlOf(repository, remote);
  if (url === undefined) {
    throw new Failure(`this repository no longer has the remote ${remote}`, {
      code: "no-remote",
      hint: "Run `idd setup --remote <name|url>`, or `idd setup --local`.",
    });
  }
  const entries = await configEntries(repository);
  const inherited = entries.filter(([key]) => !REPOSITORY_SETTING.test(key));
  const variables: Record<string, string> = {};
  let count = 0;
  const set = (key: string, value: string) => {
    variables[`GIT_CONFIG_KEY_${count}`] = key;
    variables[`GIT_CONFIG_VALUE_${count}`] = value;
    count++;
  };
  // An empty value clears a list.
  for (const [key] of inherited) if (LIST_SETTING.test(key)) set(key, "");
  for (const [key, value] of inherited) set(key, value);
  set(`remote.${remote}.url`, url);
  set(`remote.${remote}.fetch`, refspec);
  // If the user has no `pushurl`, none is set here either, so that git still applies `pushInsteadOf`.
  const hasPushUrl = entries.some(([key]) => key === `remote.${remote}.pushurl`);
  if (pushUrl !== undefined && hasPushUrl) set(`remote.${remote}.pushurl`, pushUrl);
  return { ...variables, GIT_CONFIG_COUNT: String(count) };
}
