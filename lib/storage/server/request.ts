// Sends a request to the team server that `IDD_URL` names, and turns whatever goes wrong into an error that says what
// to do. The token goes to that address only, so no redirect is followed.
import { CommandError, Failure } from "../../errors.ts";
import { concatBytes } from "../../host/bytes.ts";
import { httpFetch } from "../../host/http.ts";
import { host } from "../../host/mod.ts";
import { withSignal } from "../../host/signals.ts";
import type { Clone } from "../clone.ts";
import { parseLeniently } from "../purge/purged_history.ts";
import { recordOutage, recordReached } from "../remote/remote.ts";
import { SilentRemote } from "../remote/remote_state.ts";
import { headersFor } from "../remote/team_server.ts";
import { uploadTimeMs } from "../remote/timeouts.ts";
import type { Task } from "../task.ts";
import { AGENT_PATH, type FetchRequest, type Update } from "./protocol.ts";
import { serverAccess } from "./variables.ts";

/** The server may have to push to its own remote, and wait for that, before it answers. */
const DEFAULT_SILENCE_SECONDS = 20;
/** After these, the same request may succeed later. So may one that met a status of 500 or more. */
const PASSING_STATUSES = [408, 429];
const CHECK_URL = "Check IDD_URL, and that the sandbox may send GET and POST requests to that host.";

interface ErrorBody {
  error?: { code?: string; message?: string; hint?: string };
}

function failureOf({ remote }: Clone, status: number, body: Uint8Array): Failure {
  const text = new TextDecoder().decode(body).replaceAll(serverAccess().token, "…");
  const { code, message, hint } = (parseLeniently(text) as ErrorBody | undefined)?.error ?? {};
  const reason = message ?? `the answer was status ${status}`;
  if (status >= 500 || PASSING_STATUSES.includes(status)) {
    return new Failure(`cannot reach ${remote}: ${reason}`, { code: "unreachable" });
  }
  if (status === 413) {
    return new Failure(message ?? "it is larger than a proxy before the server allows", {
      code: "too-large",
    });
  }
  if (code === "bad-token") return new Failure(`${remote} refuses IDD_TOKEN: ${reason}`, { code, hint });
  if (status >= 300 && status < 400) {
    return new Failure(`${remote} redirects elsewhere, and the token is sent only to IDD_URL`, {
      code: "server-refused",
      hint: "Set IDD_URL to the team server's own address.",
    });
  }
  const isFromIdd = code !== undefined && code !== "not-found" && code !== "signed-out";
  if (isFromIdd) {
    return new Failure(`${remote} refuses the request: ${reason}`, { code: "server-refused", hint });
  }
  return new Failure(`${remote} does not answer as a team server of idd 0.3 or later (status ${status})`, {
    code: "server-refused",
    hint: CHECK_URL,
  });
}

function connectionFailure({ remote }: Clone, error: Error): CommandError {
  if (error instanceof CommandError) return error;
  const { message } = error.cause instanceof Error ? error.cause : error;
  return new Failure(`cannot reach ${remote}: ${message || "the connection failed"}`, {
    code: "unreachable",
  });
}

/** Returns the body of a successful response. A request with a `body` is a POST. */
export function requestBytes(clone: Clone, task: Task, path: string, body?: object): Promise<Uint8Array> {
  const { address, token } = serverAccess();
  const json = body && JSON.stringify(body);
  const silenceMs = (Number(host.env("IDD_GIT_TIMEOUT")) || DEFAULT_SILENCE_SECONDS) * 1000;
  const limitMs = silenceMs + uploadTimeMs(json?.length ?? 0, task);
  return withSignal({ parents: [task.signal], limitMs }, async (signal, restartLimit) => {
    try {
      const response = await httpFetch(address + AGENT_PATH + path, {
        method: json === undefined ? "GET" : "POST",
        headers: { ...headersFor({ address, key: token }, clone), "content-type": "application/json" },
        body: json,
        redirect: "manual",
        signal,
      });
      const chunks: Uint8Array[] = [];
      for await (const chunk of response.body ?? []) {
        restartLimit();
        chunks.push(chunk);
      }
      if (response.ok) return concatBytes(chunks);
      throw failureOf(clone, response.status, concatBytes(chunks));
    } catch (error) {
      task.signal.throwIfAborted();
      throw signal.aborted ? new SilentRemote(clone, silenceMs) : connectionFailure(clone, error as Error);
    }
  });
}

/** Returns a response from which the content of a body in gzip can be read. */
export function gunzipped(bytes: Uint8Array): Response {
  const stream = new Blob([bytes as Uint8Array<ArrayBuffer>]).stream();
  return new Response(stream.pipeThrough(new DecompressionStream("gzip")));
}

/** A proxy's sign-in page, for example, comes with the status of a success. */
async function parseUpdate<Result extends Update>(clone: Clone, bytes: Uint8Array): Promise<Result> {
  const update = await gunzipped(bytes).json().catch(() => undefined);
  if (typeof update?.defaultBranch === "string") return update;
  throw failureOf(clone, 200, new Uint8Array());
}

/** Sends a request that is answered with an update, and notes any outage. The caller must hold the remote's lock. */
export async function requestUpdate<Body extends FetchRequest, Result extends Update>(
  clone: Clone,
  task: Task,
  path: string,
  request: Body,
): Promise<Result> {
  try {
    const update = await parseUpdate<Result>(clone, await requestBytes(clone, task, path, request));
    recordReached(clone, task, clone.remote!);
    return update;
  } catch (error) {
    const isOutage = error instanceof Failure && error.code !== "too-large" && !task.signal.aborted;
    throw isOutage ? recordOutage(clone, error) : error;
  }
}
