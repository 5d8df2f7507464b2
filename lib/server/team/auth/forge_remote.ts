// Works out whether a git URL leads to the forge, and what the repository is called there.
import { host } from "../../../host/mod.ts";
import { withSignal } from "../../../host/signals.ts";
import { parseRemoteUrl } from "../../../storage/git/remote_config.ts";

const SSH_TIMEOUT_MS = 5000;

/** Returns the real host name for an alias in the user's SSH configuration. `ssh -G` connects to nothing. */
export async function resolveSshAlias(alias: string): Promise<string | undefined> {
  const result = await withSignal(
    { parents: [], limitMs: SSH_TIMEOUT_MS },
    (signal) => host.run("ssh", ["-G", "--", alias], { signal }),
  ).catch(() => undefined);
  return /^hostname (\S+)/m.exec(new TextDecoder().decode(result?.stdout))?.[1];
}

/**
 * Returns the repository's `owner/name` on the forge, or undefined if the URL leads elsewhere. The name that the team
 * server gives a repository plays no part, or anybody who owned that name on the forge would get in.
 */
export async function nameOnForge(
  forgeUrl: URL,
  gitUrl: string,
  resolveAlias: typeof resolveSshAlias = resolveSshAlias,
): Promise<string | undefined> {
  const { host: gitHost, path, name } = parseRemoteUrl(gitUrl);
  if (gitHost === undefined || !name.includes("/")) return undefined;

  if (/^https?:/i.test(gitUrl)) {
    const isSameHost = URL.canParse(gitUrl) && new URL(gitUrl).host === forgeUrl.host;
    return isSameHost && `/${path}` === forgeUrl.pathname + name ? name : undefined;
  }

  if (path !== name) return undefined;
  const sshHosts = [forgeUrl.hostname, `ssh.${forgeUrl.hostname}`];
  const isForge = (hostname: string | undefined) => sshHosts.includes(hostname?.toLowerCase() ?? "");
  return isForge(gitHost) || isForge(await resolveAlias(gitHost)) ? name : undefined;
}
