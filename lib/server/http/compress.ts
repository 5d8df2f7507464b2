// Compresses responses with gzip. Each is compressed in one piece, because a stream would take several turns of a busy
// server's event loop.
import type { MiddlewareHandler } from "hono";
import { accepts } from "hono/accepts";
import { host } from "../../host/mod.ts";

/** Compressing a smaller response saves nothing worth the time. */
const MIN_BYTES = 1024;

/** The middleware. It reads the whole response, so it must not stand before an event stream. */
export const compress: MiddlewareHandler = async (c, next) => {
  await next();
  const encoding = accepts(c, { header: "Accept-Encoding", supports: ["gzip"], default: "identity" });
  if (c.req.method === "HEAD" || encoding !== "gzip") return;
  const { status, headers } = c.res;
  const bytes = new Uint8Array(await c.res.arrayBuffer());
  const shouldCompress = bytes.length >= MIN_BYTES;
  c.res = new Response(shouldCompress ? await host.gzip(bytes) : bytes, { status, headers });
  if (shouldCompress) c.header("content-encoding", "gzip");
};
