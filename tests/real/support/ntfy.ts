// A real ntfy on loopback, with one user, who alone may use its topics.
import { assert, assertEquals } from "@std/assert";
import { type Sandbox, until } from "../../support/sandbox.ts";
import { freePort, serverPath } from "./servers.ts";

/** Whom ntfy takes the test for. Its reading would otherwise use up a rate limit, and keep a retry from passing. */
const READER = "127.0.0.2";

/** The sandbox ends it. `settings` are further lines of its configuration. */
export async function startNtfy(box: Sandbox, user: string, password: string, settings = "") {
  const host = `127.0.0.1:${freePort()}`;
  const origin = `http://${host}`;
  const folder = box.folder(`ntfy-${host.slice(10)}`);
  const access = `auth-file: ${folder.path}/auth.db\nauth-default-access: deny-all`;
  const exemption = `behind-proxy: true\nvisitor-request-limit-exempt-hosts: ${READER}`;
  folder.write("ntfy.yml", `listen-http: ${host}\nbase-url: ${origin}\n${access}\n${exemption}\n${settings}`);
  const ntfy = (command: string, ...args: string[]) =>
    folder.spawn([serverPath("ntfy"), command, "--config", "ntfy.yml", ...args], {
      env: { NTFY_PASSWORD: password },
    });
  const server = ntfy("serve");
  await until(() => {
    assert(!server.ended, server.stderr);
    return fetch(`${origin}/v1/health`).then((response) => response.json(), () => undefined);
  }, "ntfy to start");
  for (const args of [["user", "add", user], ["access", user, "*", "rw"]]) {
    const { code, stderr } = await ntfy(...args).result;
    assertEquals(code, 0, stderr);
  }
  const headers = { authorization: `Basic ${btoa(`${user}:${password}`)}`, "x-forwarded-for": READER };
  const messages = async (topic: string) => {
    const text = await (await fetch(`${origin}/${topic}/json?poll=1`, { headers })).text();
    return text.split("\n").filter(Boolean).map((line) => JSON.parse(line)).filter(({ event }) =>
      event === "message"
    );
  };
  const received = (topic: string, count: number) =>
    until(() => messages(topic).then((all) => all.length >= count && all), `${count} messages`);
  return { host, origin, messages, received };
}
