// A stand-in for ntfy or a chat, on loopback.
import { until } from "./sandbox.ts";

/** Use with `await using`. It gives the `replies` first, and accepts whatever comes after them. */
export function noticeService(...replies: ResponseInit[]) {
  const attempts = [];
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const { status = 200, headers } = replies.shift() ?? {};
    const path = new URL(request.url).pathname;
    const { title, click } = Object.fromEntries(request.headers);
    attempts.push({ status, path, title, click, body: await request.text(), at: Date.now() });
    return new Response(null, { status, headers });
  });
  const accepted = () => attempts.filter(({ status }) => status === 200);
  return {
    host: `127.0.0.1:${server.addr.port}`,
    origin: `http://127.0.0.1:${server.addr.port}`,
    replies,
    attempts,
    accepted,
    received: (count: number) => until(() => accepted().length >= count && accepted(), `${count} notices`),
    [Symbol.asyncDispose]: () => server.shutdown(),
  };
}
