// The page's requests.
import { useLayoutEffect, useState } from "preact/hooks";
import type { Attachment } from "../../../lib/model/records/types.ts";
import { pageData } from "../../mount.ts";
import { recall, remember } from "../../storage.ts";
import { currentRoute, queryOf } from "./route.ts";
import { type ActionResult, KEY_HEADER, type PageConfig } from "../../../lib/server/protocol.ts";

const shell = pageData<PageConfig>();

/** The name under which this project keeps something in the browser. */
export function own(name: string): string {
  return `${shell.viewer} ${name}`;
}

export const forge: string | undefined = shell.forge;

const givenKey = shell.key ?? /^#key=(\w+)$/.exec(location.hash)?.[1];
if (givenKey !== undefined) remember(own("key"), givenKey);

/** Longer than the server waits for a silent remote. */
const TIME_LIMIT_MS = 25_000;
const RETRY_MS = 2000;

let replyCount = 0;

export class Trouble extends Error {
  readonly #replyCount = replyCount;

  /** `details` are git's or the system's own words. */
  constructor(
    readonly kind: "unreachable" | "silent" | "refused" | "failed" | "signed-out",
    message: string,
    readonly hint: string,
    readonly details?: string,
  ) {
    super(message);
  }

  /** The viewer could not be reached then, but has answered since. */
  get isOver(): boolean {
    return this.kind === "unreachable" && replyCount > this.#replyCount;
  }
}

export async function request<T>(path: string, body?: object): Promise<T> {
  const headers = { [KEY_HEADER]: recall<string>(own("key")) ?? "", "content-type": "application/json" };
  const sending = body && { method: "POST", body: JSON.stringify(body) };
  const limit = new AbortController();
  const timer = setTimeout(() => limit.abort(), TIME_LIMIT_MS);
  const response = await fetch(`api/${path}`, { headers, signal: limit.signal, ...sending }).catch(() =>
    undefined
  );
  const content = await response?.json().catch(() => undefined);
  clearTimeout(timer);
  if (response?.ok && content) {
    replyCount++;
    return content;
  }
  const { code, message, hint } = content?.error ?? {};
  // Leaving for the sign-in page takes the questions off the screen, and ends this tab's requests. Drafts are stored.
  if (code === "signed-out") location.replace(`join${location.search}`);
  if (message && response!.status === 503 && code !== "interrupted") {
    throw new Trouble("failed", "The viewer could not read or write the questions", hint ?? "", message);
  }
  if (message) throw new Trouble(code === "signed-out" ? code : "refused", message, hint ?? "");
  if (limit.signal.aborted) {
    throw new Trouble("silent", "The viewer did not answer in time", "It is safe to try again.");
  }
  throw new Trouble(
    "unreachable",
    "Cannot reach the viewer",
    "Check your connection, and that its server is running.",
  );
}

export async function loadImage(id: string, { sha256 }: Attachment, repo?: string): Promise<string> {
  return (await request<{ base64: string }>(`image${queryOf({ id, sha256, repo })}`)).base64;
}

const loaders = new Set<() => Promise<void>>();

/** Loads again whatever is on screen. */
export async function reload(): Promise<void> {
  await Promise.all([...loaders].map((load) => load()));
}

/**
 * Resolves once the screen has caught up with what was done. A failure is told at once. It is done in the repository
 * of the item on show, unless `place` says otherwise.
 */
export async function act<T = ActionResult>(
  action: string,
  body: object,
  place = { repo: currentRoute().in },
): Promise<T> {
  const done = await request<T>(action + queryOf(place), body).catch((trouble) => {
    reload();
    throw trouble;
  });
  await reload();
  return done;
}

export interface Loaded<T> {
  /** What `value` was loaded from. It lags behind while another path loads. */
  path?: string;
  value?: T;
  trouble?: Trouble;
}

/** One request at a time, so that a burst of changes costs two and an old reply never replaces a newer one. */
export function useLoaded<T>(path: string | undefined): Loaded<T> {
  const [loaded, setLoaded] = useState<Loaded<T>>({});
  useLayoutEffect(() => {
    if (path === undefined) return setLoaded({});
    let isWanted = true;
    let isStale = false;
    let loading: Promise<void> | undefined;
    let retry: ReturnType<typeof setTimeout> | undefined;
    const catchUp = async () => {
      while (isStale && isWanted) {
        isStale = false;
        const outcome = await request<T>(path).then((value) => ({ path, value }), (trouble) => ({ trouble }));
        if (isWanted) setLoaded((before) => "value" in outcome ? outcome : { ...before, ...outcome });
        clearTimeout(retry);
        // The event stream may have stayed up, and then nothing else would say that the trouble is over.
        if ("trouble" in outcome && !["refused", "signed-out"].includes(outcome.trouble.kind)) {
          retry = setTimeout(load, RETRY_MS);
        }
      }
      loading = undefined;
    };
    const load = (): Promise<void> => (isStale = true, loading ??= catchUp());
    loaders.add(load);
    load();
    return () => (isWanted = false, void loaders.delete(load));
  }, [path]);
  return path === undefined ? {} : loaded;
}
