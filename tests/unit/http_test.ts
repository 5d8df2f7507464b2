// The choice of a proxy, and the redirects that `httpFetch` follows.
import { assertEquals, assertRejects, assertThrows } from "@std/assert";
import { httpFetch } from "../../lib/host/http.ts";
import { proxyFor, readProxySettings } from "../../lib/host/proxies.ts";

const choose = (url, variables) => proxyFor(new URL(url), readProxySettings((name) => variables[name]))?.host;

Deno.test("NO_PROXY covers a host and its subdomains, on one port if it names one", () => {
  const variables = {
    HTTPS_PROXY: "proxy:3128",
    NO_PROXY: "One.test, .two.test *.three.test,four.test:443,",
  };
  const expected = {
    "https://one.test": undefined,
    "https://a.one.test": undefined,
    "https://none.test": "proxy:3128",
    "https://two.test": undefined,
    "https://a.three.test": undefined,
    "https://four.test": undefined,
    "https://four.test:8443": "proxy:3128",
    "https://[::1]:8750": undefined,
    "http://none.test": undefined,
  };
  const chosen = Object.keys(expected).map((url) => [url, choose(url, variables)]);
  assertEquals(Object.fromEntries(chosen), expected);
});

Deno.test("a malformed proxy fails only the requests that it would carry", () => {
  for (const HTTPS_PROXY of ["http://", "proxy:port", "a proxy", "ftp://proxy", "http://ada:100%@proxy"]) {
    assertThrows(() => choose("https://one.test", { HTTPS_PROXY }), Error, "HTTPS_PROXY (or https_proxy)");
    assertEquals(choose("https://localhost", { HTTPS_PROXY }), undefined);
    assertEquals(choose("http://one.test", { HTTPS_PROXY }), undefined);
  }
});

Deno.test("a GET follows redirects, and its credentials stay with the first origin", async () => {
  const serve = () =>
    Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, ({ url, headers }) => {
      const { pathname, searchParams } = new URL(url);
      const location = pathname === "/loop" ? "/loop" : searchParams.get("to");
      if (location !== null) return new Response(null, { status: 301, headers: { location } });
      return new Response(headers.get("authorization") ?? "none");
    });
  await using first = serve();
  await using second = serve();
  const origin = (server) => `http://127.0.0.1:${server.addr.port}`;
  const get = async (path) =>
    await (await httpFetch(origin(first) + path, { headers: { authorization: "token" } })).text();
  assertEquals(
    { sameOrigin: await get("/?to=/moved"), otherOrigin: await get(`/?to=${origin(second)}`) },
    { sameOrigin: "token", otherOrigin: "none" },
  );
  await assertRejects(() => get("/loop"), TypeError, "redirects more than 20 times");
});
