// A Web Push service on loopback. Servers post to it as RFC 8030 says, and it refuses a message unless its VAPID
// signature (RFC 8292) is valid. Firefox connects to it by WebSocket, as it does to Mozilla's own service.
import { Buffer } from "node:buffer";
import { until } from "./sandbox.ts";

const decode = (text: string) => new Uint8Array(Buffer.from(text, "base64url"));
const encode = (bytes: ArrayBuffer) => Buffer.from(bytes).toString("base64url");

/** Whether the header holds an unexpired token for this service, signed with the subscription's key. */
async function isAuthorized(header: string | null, key: string, origin: string) {
  const [, signed, signature, givenKey] = /^vapid t=([^.]+\.[^.]+)\.([^,]+), k=(.+)$/.exec(header ?? "") ??
    [];
  if (givenKey !== key.replace(/=+$/, "")) return false;
  const { aud, exp, sub } = JSON.parse(new TextDecoder().decode(decode(signed.split(".")[1])));
  const secondsLeft = exp - Date.now() / 1000;
  if (aud !== origin || secondsLeft <= 0 || secondsLeft > 86_400 || !/^(https|mailto):/.test(sub)) {
    return false;
  }
  const algorithm = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };
  const publicKey = await crypto.subtle.importKey("raw", decode(key), algorithm, false, ["verify"]);
  return crypto.subtle.verify(algorithm, publicKey, decode(signature), new TextEncoder().encode(signed));
}

/** Use with `await using`. */
export function pushService() {
  /** The VAPID key of each subscription, by its id. */
  const subscriptions = new Map<string, string>();
  const attempts: { id: string; status: number }[] = [];
  let browser: WebSocket | undefined;
  let hasGreeted = false;

  function answerBrowser({ messageType, channelID, key }) {
    const reply = (more = {}) =>
      browser.send(JSON.stringify({ messageType, channelID, status: 200, ...more }));
    if (messageType === "hello") {
      reply({ uaid: "0".repeat(32), use_webpush: true });
      hasGreeted = true;
    } else if (messageType === "register") {
      subscriptions.set(channelID, key);
      reply({ pushEndpoint: `${origin}/${channelID}` });
    } else if (messageType === "unregister") {
      subscriptions.delete(channelID);
      reply();
    }
  }

  async function receive(id: string, request: Request) {
    const { headers } = request;
    const data = encode(await request.arrayBuffer());
    if (!subscriptions.has(id)) return 410;
    if (!await isAuthorized(headers.get("authorization"), subscriptions.get(id), origin)) return 401;
    const encoding = headers.get("content-encoding");
    if (encoding !== "aes128gcm" || !headers.has("ttl") || decode(data).length > 4096) return 400;
    const message = { messageType: "notification", channelID: id, version: crypto.randomUUID(), data };
    browser?.send(JSON.stringify({ ...message, headers: { encoding } }));
    return 201;
  }

  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    if (request.headers.has("upgrade")) {
      const { socket, response } = Deno.upgradeWebSocket(request, { protocol: "push-notification" });
      browser = socket;
      socket.onmessage = ({ data }) => answerBrowser(JSON.parse(data));
      return response;
    }
    const id = new URL(request.url).pathname.slice(1);
    const status = await receive(id, request);
    attempts.push({ id, status });
    return new Response(null, { status });
  });
  const origin = `http://127.0.0.1:${server.addr.port}`;

  return {
    origin,
    subscriptions,
    attempts,
    hasGreeted: () => hasGreeted,
    /** Returns the next so many attempts, and any that came unexpected with them. */
    next: (count: number) => until(() => attempts.length >= count && attempts.splice(0), `${count} pushes`),
    /** Makes a subscription as a browser would. */
    async subscribe(id: string, vapidKey: string) {
      subscriptions.set(id, vapidKey);
      const pair = await crypto.subtle.generateKey({ name: "ECDH", namedCurve: "P-256" }, true, [
        "deriveBits",
      ]);
      const p256dh = encode(await crypto.subtle.exportKey("raw", pair.publicKey));
      const auth = encode(crypto.getRandomValues(new Uint8Array(16)).buffer);
      return { endpoint: `${origin}/${id}`, keys: { p256dh, auth } };
    },
    async [Symbol.asyncDispose]() {
      browser?.close();
      await server.shutdown();
    },
  };
}
