// HTTP requests follow the proxy variables, on both runtimes. Every address here is on loopback.
import { assertEquals, assertStringIncludes } from "@std/assert";
import { APP, standInGitHub } from "../../support/github.ts";
import { loopbackProxy } from "../../support/proxy.ts";
import { noticeService } from "../../support/notices.ts";
import { DENO_IDD, draft, NODE_IDD, sandbox, until } from "../../support/sandbox.ts";
import { serveTeam } from "../../support/team.ts";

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

    await t.step(
      "a team server reaches the forge's OAuth endpoint and its API through the proxy",
      async () => {
        await using github = standInGitHub({});
        using forgeProxy = await loopbackProxy(github.url);
        const forgeUrl = github.url.replace("127.0.0.1", "127.0.0.2");
        const flags = ["--port", "0", "--forge", "github", "--forge-url", forgeUrl, "--client-id", APP.id];
        const env = { IDD_CLIENT_SECRET: APP.secret, HTTP_PROXY: forgeProxy.url };
        const server = await serveTeam(box, flags, { env, program });
        const follow = async (url, headers = {}) => {
          const response = await fetch(url, { headers, redirect: "manual" });
          return { page: await response.text(), ...Object.fromEntries(response.headers) };
        };
        const started = await follow(`${server.url}sign-in`);
        const granted = await follow(`${started.location.replace(forgeUrl, github.url)}&login=ada`);
        const { page } = await follow(granted.location, { cookie: started["set-cookie"].split(";")[0] });
        assertStringIncludes(page, "does not know any of its repositories to be on GitHub");
        assertEquals(forgeProxy.requests, [
          `POST ${forgeUrl}/login/oauth/access_token`,
          `GET ${forgeUrl}/api/v3/user`,
        ]);
      },
    );

    await t.step("an event stream goes through the proxy", async () => {
      const { agent } = await box.team("agent");
      const { id } = await agent.json(["ask"], { stdin: draft("Streamed?") });
      const env = { IDD_VIEWER_URL: `http://${behindProxy}`, HTTP_PROXY: proxy.url };
      const waiter = agent.start(["wait", id, "3600"], { env, program });
      await until(
        () => proxy.requests.some((each) => each.startsWith(`GET http://${behindProxy}/events`)),
        "the stream",
      );
      await waiter.kill("SIGTERM");
      await waiter.result;
      proxy.requests.length = 0;
      service.attempts.length = 0;
    });

    await t.step("a malformed proxy is named, and does not fail a request to this machine", async () => {
      const variables = { HTTP_PROXY: "http://ada:hunter2@proxy:port" };
      const { stderr } = await ask(`http://${behindProxy}/topic`, variables);
      assertStringIncludes(stderr, "HTTP_PROXY (or http_proxy) is not a proxy's URL");
      assertEquals({ showsPassword: stderr.includes("hunter2") }, { showsPassword: false });
      assertEquals(await ask(`${service.origin}/topic`, variables), {
        proxied: [],
        delivered: 1,
        stderr: "",
      });
    });

    await t.step("this machine is always reached directly", async () => {
      const { proxied, delivered } = await ask(`${service.origin}/topic`, { HTTP_PROXY: proxy.url });
      assertEquals({ proxied, delivered }, { proxied: [], delivered: 1 });
    });
  });
}
