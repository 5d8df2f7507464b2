// Builds the URLs of the hosted viewer that format 1's commands use, or of a compatible viewer that the user
// has named. The viewer serves a page of questions, and a stream of events that tells waiters of new commits.
import { parseRemoteUrl } from "../storage/git/remote_config.ts";

export const HOSTED_VIEWER = "https://interrogation.dev";

/**
 * Returns the URL of a branch's page or event stream. `viewer` is the user's own viewer, with no final slash.
 */
export function viewerAddress(
  viewer: string | undefined,
  path: "" | "events",
  repository: string,
  branch: string,
): string {
  const origin = viewer ?? HOSTED_VIEWER;
  return `${origin}/${path}?repo=${encodeURIComponent(repository)}&branch=${encodeURIComponent(branch)}`;
}

/**
 * Returns the URL of a branch's event stream, or undefined if no viewer serves it. A viewer that the user
 * named is used for any repository. The hosted one serves only GitHub's, and is not used where `setup` has
 * run.
 */
export function eventsAddress(
  viewer: string | undefined,
  remoteUrl: string,
  branch: string,
  { isSetUp }: { isSetUp: boolean },
): string | undefined {
  if (viewer === undefined && isSetUp) return undefined;
  const { host = "", name } = parseRemoteUrl(remoteUrl);
  if (viewer === undefined && !/^(www\.|ssh\.)?github\.com$/i.test(host)) return undefined;
  return viewerAddress(viewer, "events", name, branch);
}
