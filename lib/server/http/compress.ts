// Compressing a response whole. As a stream it would take several turns of a busy server's event loop.
import type { MiddlewareHandler } from "hono";
import { accepts } from "hono/accepts";
import { host } from "../../host/mod.ts";

const SMALLEST_BYTES = 1024;

export const compress: MiddlewareHandler = async (c, next) => {
  await next();
  const encoding = accepts(c, { header: "Accept-Encoding", supports: ["gzip"], default: "identity" });
  if (c.req.method === "HEAD" || encoding !== "gzip") return;
  const { status, headers } = c.res;
  const bytes = new Uint8Array(await c.res.arrayBuffer());
  const isWorthIt = bytes.length >= SMALLEST_BYTES;
  c.res = new Response(isWorthIt ? await host.gzip(bytes) : bytes, { status, headers });
  if (isWorthIt) c.header("content-encoding", "gzip");
};
