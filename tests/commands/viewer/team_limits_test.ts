// What a team server hosts, and how much of it one repository's key can take.
import { assertEquals } from "@std/assert";
import { MAX_STREAMS_PER_OWNER } from "../../../lib/server/http/events.ts";
import { ANNOUNCEMENTS_PER_MINUTE } from "../../../lib/server/team/relay.ts";
import { KEY_PATH } from "../../../lib/storage/remote/team_server.ts";
import { sandbox, until } from "../../support/sandbox.ts";
import { serveTeam } from "../../support/team.ts";

Deno.test("a team server with a SHA-1 and a SHA-256 repository", async (t) => {
  await using box = sandbox();
  const hashes = ["sha1", "sha256"];
  for (const hash of hashes) {
    await box.git("init", "--quiet", "--bare", `--object-format=${hash}`, `${hash}.git`);
    await box.ok(["team", "add", `${hash}.git`]);
  }
  const server = await serveTeam(box);
  const [greedy, other] = await Promise.all(hashes.map(async (hash) => {
    const readKey = () =>
      box.at(`${hash}.git`).git("rev-parse", `idd-main:${KEY_PATH}`).catch(() => undefined);
    const headers = { authorization: `Bearer ${await until(readKey, "the key")}` };
    await until(
      async () => (await fetch(`${server.url}events`, { method: "HEAD", headers })).ok,
      "admission",
    );
    return headers;
  }));
  const ann = await server.admit("Ann");

  await t.step("a person's thought reaches the SHA-256 remote", async () => {
    await ann.call("think?repo=sha256", { text: "Long ids", at: new Date().toISOString() });
    const thoughts = () => box.at("sha256.git").git("show", "idd-main:idd/thoughts.json");
    await until(async () => (await thoughts()).includes("Long ids"), "the thought");
  });

  await t.step("one key gets only its share of the streams", async () => {
    const listen = (headers) => fetch(`${server.url}events`, { headers });
    const share = await Promise.all(Array.from({ length: MAX_STREAMS_PER_OWNER }, () => listen(greedy)));
    const later = {
      greedy: await listen(greedy),
      other: await listen(other),
      person: await ann.request("events"),
    };
    assertEquals(new Set(share.map(({ status }) => status)), new Set([200]));
    assertEquals({ greedy: later.greedy.status, other: later.other.status, person: later.person.status }, {
      greedy: 503,
      other: 200,
      person: 200,
    });
    for (const response of [...share, ...Object.values(later)]) await response.body.cancel();
  });

  await t.step("one key's announcements are limited, and another's are not affected", async () => {
    const announce = async (headers) => {
      const response = await fetch(`${server.url}announce`, {
        method: "POST",
        headers,
        body: '{"branch":"x"}',
      });
      await response.body?.cancel();
      return response.status;
    };
    await Promise.all(Array.from({ length: ANNOUNCEMENTS_PER_MINUTE }, () => announce(greedy)));
    assertEquals({ greedy: await announce(greedy), other: await announce(other) }, {
      greedy: 429,
      other: 204,
    });
  });
});
