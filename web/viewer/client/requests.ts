// Sends the page's requests to the viewer's server, and turns every failure into a `RequestError`.
import type { Attachment } from "../../../lib/model/records/types.ts";
import { type ActionResult, KEY_HEADER, type PageConfig } from "../../../lib/server/protocol.ts";
import { pageData } from "../../mount.ts";
import { loadStored, saveStored } from "../../storage.ts";
import { currentRoute, queryOf } from "./route.ts";

const pageConfig = pageData<PageConfig>();

/** Returns a key for the browser's storage that no other project served at this address shares. */
export function storageKey(name: string): string {
  return `${pageConfig.viewer} ${name}`;
}

/** The forge through which people can sign in, if the server has one. */
export const forge: string | undefined = pageConfig.forge;

// Every request must carry this key. The server hands it over only once, at sign-in, so the browser stores it.
const givenKey = pageConfig.key ?? /^#key=(\w+)$/.exec(location.hash)?.[1];
if (givenKey !== undefined) saveStored(storageKey("key"), givenKey);

/** This is longer than the server waits for a remote that does not respond. */
const TIME_LIMIT_MS = 25_000;

let successCount = 0;

/** A failed request. `message` and `hint` are written for the person. */
export class RequestError extends Error {
  readonly #successCount = successCount;

  /** The kind "silent" is a time-out. `details` is the underlying message from git or the system. */
  constructor(
    readonly kind: "unreachable" | "silent" | "refused" | "failed" | "signed-out",
    message: string,
    readonly hint: string,
    readonly details?: string,
  ) {
    super(message);
  }

  /** Whether the server could not be reached at the time, but has answered since. */
  get hasRecovered(): boolean {
    return this.kind === "unreachable" && successCount > this.#successCount;
  }
}

/** Sends a request to `api/<path>`, as a POST if it has a body, and returns the response's JSON. */
export async function request<T>(path: string, body?: object): Promise<T> {
  const headers = {
    [KEY_HEADER]: loadStored<string>(storageKey("key")) ?? "",
    "content-type": "application/json",
  };
  const postOptions = body && { method: "POST", body: JSON.stringify(body) };
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(), TIME_LIMIT_MS);
  const response = await fetch(`api/${path}`, { headers, signal: timeout.signal, ...postOptions }).catch(() =>
    undefined
  );
  const content = await response?.json().catch(() => undefined);
  clearTimeout(timer);
  if (response?.ok && content) {
    successCount++;
    return content;
  }
  const { code, message, hint } = content?.error ?? {};
  // Leaving for the sign-in page takes the questions off the screen, and ends this tab's requests. Drafts are stored.
  if (code === "signed-out") location.replace(`join${location.search}`);
  if (message && response!.status === 503 && code !== "interrupted") {
    throw new RequestError("failed", "The viewer could not read or write the questions", hint ?? "", message);
  }
  if (message) throw new RequestError(code === "signed-out" ? code : "refused", message, hint ?? "");
  if (timeout.signal.aborted) {
    throw new RequestError("silent", "The viewer did not answer in time", "It is safe to try again.");
  }
  throw new RequestError(
    "unreachable",
    "Cannot reach the viewer",
    "Check your connection, and that its server is running.",
  );
}

/** Returns an image that is attached to the question `id`, in base64. */
export async function loadImage(id: string, { sha256 }: Attachment, repo?: string): Promise<string> {
  return (await request<{ base64: string }>(`image${queryOf({ id, sha256, repo })}`)).base64;
}

const loaders = new Set<() => Promise<void>>();

/** Has `reloadAll` call `load`, until the returned function is called. */
export function registerLoader(load: () => Promise<void>): () => void {
  loaders.add(load);
  return () => loaders.delete(load);
}

/** Reloads all the data that is on screen. */
export async function reloadAll(): Promise<void> {
  await Promise.all([...loaders].map((load) => load()));
}

/**
 * Posts an action, and resolves once the screen shows its result. A failure is thrown without waiting for that.
 * The action applies to the selected item's repository, unless `target` names another.
 */
export async function postAction<T = ActionResult>(
  action: string,
  body: object,
  target = { repo: currentRoute().in },
): Promise<T> {
  let result: T;
  try {
    result = await request<T>(action + queryOf(target), body);
  } catch (error) {
    // The server may have recorded the action although its response was lost.
    reloadAll();
    throw error;
  }
  await reloadAll();
  return result;
}
