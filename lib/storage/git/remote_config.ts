// idd's own repository reaches the remote with the configuration that the user's git has in the clone.
import { Failure } from "../../errors.ts";
import { configEntries, gitConfig, type Repository } from "./run.ts";

/** `git remote rename` moves a remote's whole section, this mark included. */
export const markKey = (remote: string): string => `remote.${remote}.idd`;

export async function markedRemote(repository: Repository): Promise<string | undefined> {
  return [...(await gitConfig(repository)).keys()].map((key) => /^remote\.(.+)\.idd$/.exec(key)?.[1]).find(
    Boolean,
  );
}

/** The address of the remote that questions go to, which may have been renamed since it was `remote`. */
export async function remoteUrlOf(
  repository: Repository,
  remote: string | undefined,
): Promise<string | undefined> {
  return remote &&
    (await gitConfig(repository)).get(`remote.${await markedRemote(repository) ?? remote}.url`);
}

export const withoutCredentials = (url: string): string => url.replace(/(?<=^https?:\/\/)[^/]*@/, "");

/** Git's three forms: a URL, host:path, and a local path, which has no host. */
export function parseRemoteUrl(url: string): { host: string | undefined; path: string; name: string } {
  const [, authority, rest = url] = /^[a-z][\w+.-]*:\/\/([^/]*)(.*)$/is.exec(url) ??
    /^([^/\\:]{2,}):(.*)$/s.exec(url) ?? [];
  const parts = rest.split(/[\\/]/).filter((part) => part !== "" && part !== ".git");
  const join = (parts: string[]) => parts.join("/").replace(/\.git$/, "");
  return {
    host: authority?.replace(/^.*@|:\d+$/g, "") || undefined,
    path: join(parts),
    name: join(parts.slice(-2)),
  };
}

/** One forge often has several names, such as ssh.github.com, or an alias in the user's SSH configuration. */
function isSameForge(a: string, b: string): boolean {
  const covers = (one: string, other: string) =>
    !one.includes(".") || other.includes(one.split(".").slice(-2).join("."));
  return covers(a, b) || covers(b, a);
}

/** One repository is often fetched over HTTPS and pushed to over SSH. */
export function isSameRepository(a: string, b: string): boolean {
  const [first, second] = [a, b].map((url) => parseRemoteUrl(url.toLowerCase().replace("/_git/", "/")));
  return first!.host && second!.host
    ? first!.name === second!.name && isSameForge(first!.host, second!.host)
    : first!.path === second!.path;
}

/** The URL after the longest of the user's `url.<base>.<rule>` that matches. Undefined if none does. */
async function rewrite(repository: Repository, url: string, rule: string): Promise<string | undefined> {
  const [key, prefix] = (await configEntries(repository))
    .filter(([key, prefix]) => key.startsWith("url.") && key.endsWith(`.${rule}`) && url.startsWith(prefix))
    .sort((a, b) => b[1].length - a[1].length)[0] ?? [];
  return key && key.slice("url.".length, -`.${rule}`.length) + url.slice(prefix!.length);
}

async function valuesOf(repository: Repository, wanted: string): Promise<string[]> {
  return (await configEntries(repository)).flatMap(([key, value]) => key === wanted ? [value] : []);
}

/** Undefined if git would push only to other repositories than it fetches from, such as a fork. */
export async function pushUrlOf(repository: Repository, remote: string): Promise<string | undefined> {
  const resolve = async (url: string) => await rewrite(repository, url, "insteadof") ?? url;
  const [url = remote] = await valuesOf(repository, `remote.${remote}.url`);
  const fetched = await resolve(url);
  const pushUrls = await valuesOf(repository, `remote.${remote}.pushurl`);
  if (pushUrls.length === 0) {
    return isSameRepository(fetched, await rewrite(repository, url, "pushinsteadof") ?? fetched)
      ? url
      : undefined;
  }
  for (const each of pushUrls) if (isSameRepository(fetched, await resolve(each))) return each;
}

/** What describes the user's repository rather than the way to a remote. */
const OWN_BUSINESS =
  /^(core\.(?!sshcommand|gitproxy|askpass)|(extensions|include|includeif|branch|submodule|alias|hook|gc|fetch|push)\.|remote\..*\.(url|pushurl|fetch|push|mirror|promisor|partialclonefilter|tagopt)$)/;
/** Git would use these twice, as it reads the user's global files itself. An empty value clears the list. */
const LISTS = /^(credential\.(.*\.)?helper|http\.(.*\.)?extraheader)$/;

/** The configuration goes in variables, as others can read a command line. `refspec` says where the tips go. */
export async function remoteVariables(
  repository: Repository,
  remote: string,
  refspec: string,
): Promise<Record<string, string>> {
  const [url] = await valuesOf(repository, `remote.${remote}.url`);
  const pushUrl = await pushUrlOf(repository, remote);
  if (url === undefined) {
    throw new Failure(`this repository no longer has the remote ${remote}`, {
      code: "no-remote",
      hint: "Run `idd setup --remote <name|url>`, or `idd setup --local`.",
    });
  }
  const hasPushUrl = (await gitConfig(repository)).has(`remote.${remote}.pushurl`);
  const passed = (await configEntries(repository)).filter(([key]) => !OWN_BUSINESS.test(key));
  const entries = [
    ...passed.flatMap(([key]) => LISTS.test(key) ? [[key, ""]] : []),
    ...passed,
    [`remote.${remote}.url`, url],
    [`remote.${remote}.fetch`, refspec],
    // With no `pushurl`, git applies `pushInsteadOf`.
    ...pushUrl !== undefined && hasPushUrl ? [[`remote.${remote}.pushurl`, pushUrl]] : [],
  ];
  return Object.fromEntries([
    ["GIT_CONFIG_COUNT", String(entries.length)],
    ...entries.flatMap((
      [key, value],
      at,
    ) => [[`GIT_CONFIG_KEY_${at}`, key], [`GIT_CONFIG_VALUE_${at}`, value]]),
  ]);
}
