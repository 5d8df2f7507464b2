// HTTP requests on Node, made with `node:http`. Node 20's own `fetch` knows no proxies, never settles if a server
// closes the connection at once, and needs about 60 ms more CPU time for its first request.
import http, { type IncomingMessage } from "node:http";
import https from "node:https";

const STATUSES_WITHOUT_BODY = [204, 205, 304];

// Node's global agents may follow proxy variables by rules of their own, so direct requests have these.
const KEEP_ALIVE = { keepAlive: true, timeout: 5000 };
const DIRECT_HTTP = { client: http, agent: new http.Agent(KEEP_ALIVE) };
const DIRECT_HTTPS = { client: https, agent: new https.Agent(KEEP_ALIVE) };

/** Node's `Readable.toWeb` would do this, but on Node 20 it can throw an uncaught error after a cancellation. */
function bodyStream(incoming: IncomingMessage): ReadableStream<Uint8Array> {
  const chunks = incoming[Symbol.asyncIterator]();
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await chunks.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel: () => void incoming.destroy(),
  });
}

function toResponse(incoming: IncomingMessage, method: string): Response {
  const status = incoming.statusCode!;
  const headers = new Headers();
  for (const [name, values = []] of Object.entries(incoming.headersDistinct)) {
    for (const value of values) headers.append(name, value);
  }
  if (method !== "HEAD" && !STATUSES_WITHOUT_BODY.includes(status)) {
    return new Response(bodyStream(incoming), { status, headers });
  }
  // The connection is free for the next request only once the response has been read.
  incoming.resume();
  return new Response(null, { status, headers });
}

/** Sends one request, through `proxy` if there is one. It rejects as `fetch` does, and follows no redirect. */
export async function fetchOnNode(url: URL, init: RequestInit, proxy: URL | undefined): Promise<Response> {
  const signal = init.signal ?? undefined;
  // A `Request` encodes any kind of body, and adds the content type that goes with it.
  const request = new Request(url, { method: init.method, headers: init.headers, body: init.body });
  const { method } = request;
  const body = request.body === null ? undefined : new Uint8Array(await request.arrayBuffer());
  const headers = { "accept": "*/*", "user-agent": "idd", ...Object.fromEntries(request.headers) };

  const direct = url.protocol === "https:" ? DIRECT_HTTPS : DIRECT_HTTP;
  // The proxy libraries are large, and are loaded only where a proxy is set.
  const agent = proxy === undefined
    ? direct.agent
    : (await import("./node_proxy_agent.ts")).proxyAgent(url, proxy, signal);

  signal?.throwIfAborted();
  const incoming = await new Promise<IncomingMessage>((resolve, reject) => {
    const fail = (cause?: unknown) =>
      reject(signal?.aborted ? signal.reason : new TypeError("fetch failed", { cause }));
    const outgoing = direct.client.request(url, { method, headers, agent, signal }, resolve);
    // Node tells a request of an abort only once the agent has given it a connection.
    signal?.addEventListener("abort", fail);
    outgoing.on("error", fail);
    outgoing.on("close", () => {
      signal?.removeEventListener("abort", fail);
      fail();
    });
    // The agent would pass the refusal of a tunnel on as if it were the host's response. Only a tunnel has a status.
    outgoing.on("proxyConnect", ({ statusCode = 200 }) => {
      if (statusCode !== 200) outgoing.destroy(new Error(`the proxy answered with status ${statusCode}`));
    });
    outgoing.end(body);
  });
  return toResponse(incoming, method);
}
