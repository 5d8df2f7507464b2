// HTTP requests follow the proxy variables, on both runtimes. Every address here is on loopback.
import { assertEquals, assertStringIncludes } from "@std/assert";
import { loopbackProxy } from "../../support/proxy.ts";
import { noticeService } from "../../support/notices.ts";
import { DENO_IDD, draft, NODE_IDD, sandbox } from "../../support/sandbox.ts";

const RUNTIMES = { Node: NODE_IDD, Deno: DENO_IDD };

for (const [runtime, program] of Object.entries(RUNTIMES)) {
  Deno.test(`requests follow the proxy variables on ${runtime}`, async (t) => {
    await using box = sandbox();
    await using service = noticeService();
    using proxy = await loopbackProxy(service.origin);
    // Nothing listens there, so only the proxy can deliver to it.
    const behindProxy = service.host.replace("127.0.0.1", "127.0.0.2");

    /** Asks a question, and returns what the proxy and the service got for it. */
    async function ask(url, variables) {
      // Each question has a clone of its own, as a failed notification leaves a process behind that tries again.
      const repository = await box.repository(crypto.randomUUID());
      await repository.ok(["setup", "--local"]);
      const env = { IDD_NOTIFY_URL: url, ...variables };
      const { json, stderr } = await repository.idd(["ask", "--json"], {
        stdin: draft("Ship today?"),
        env,
        program,
      });
      await repository.ok(["withdraw", json.id]);
      const proxied = [...new Set(proxy.requests.splice(0))];
      return { proxied, delivered: service.attempts.splice(0).length, stderr };
    }

    await t.step("HTTP is forwarded, also by a lower-case variable with no scheme", async () => {
      assertEquals(await ask(`http://${behindProxy}/topic`, { http_proxy: proxy.host }), {
        proxied: [`POST http://${behindProxy}/topic`],
        delivered: 1,
        stderr: "",
      });
    });

    await t.step("HTTPS asks for a tunnel", async () => {
      const { proxied } = await ask(`https://${behindProxy}/topic`, { HTTPS_PROXY: proxy.url });
      assertEquals(proxied, [`CONNECT ${behindProxy}`]);
    });

    await t.step("NO_PROXY exempts a host", async () => {
      const variables = { HTTP_PROXY: proxy.url, NO_PROXY: "example.test, 127.0.0.2" };
      const { proxied, stderr } = await ask(`http://${behindProxy}/topic`, variables);
      assertEquals(proxied, []);
      assertStringIncludes(stderr, "the notification failed");
    });

    await t.step("this machine is always reached directly", async () => {
      const { proxied, delivered } = await ask(`${service.origin}/topic`, { HTTP_PROXY: proxy.url });
      assertEquals({ proxied, delivered }, { proxied: [], delivered: 1 });
    });
  });
}
