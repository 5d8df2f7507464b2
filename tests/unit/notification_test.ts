import { assert, assertEquals, assertThrows } from "@std/assert";
import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { Refusal } from "../../lib/errors.ts";
import { notificationAddress } from "../../lib/project/addresses.ts";
import { retryAfterMs } from "../../lib/host/http.ts";
import { webhookChannel, webhookRequest } from "../../lib/notify/channels/webhook.ts";
import { NotificationQueue } from "../../lib/notify/queue.ts";
import { noticeService } from "../support/notices.ts";
import { sandbox } from "../support/sandbox.ts";

const LINK = "https://v.test/?id=ab";
const notificationOf = (title: string, project = "店") => ({
  project,
  questions: [{ id: "ab", title }],
  link: LINK,
});
function requestFor(address, format, notification) {
  const { url, ...init } = webhookRequest(address, format, notification);
  return new Request(url, { method: "POST", ...init });
}
const TASK = { signal: new AbortController().signal, progress() {}, isBackground: true };

Deno.test("each service gets the request that it expects", async () => {
  const notification = notificationOf("<!channel> [a](b)\r\nX: y");
  const request = (url, format) => requestFor(new URL(url), format, notification);
  const ntfy = request("https://ntfy.test/hooks");
  assertEquals([ntfy.url, await ntfy.text()], ["https://ntfy.test/hooks", `<!channel> [a](b) X: y\n${LINK}`]);
  assertEquals([ntfy.headers.get("title"), ntfy.headers.get("click")], [
    "=?UTF-8?B?5bqXOiBhIHF1ZXN0aW9u?=",
    LINK,
  ]);
  for (const [path, format] of [["services/T/B/x"], ["webhook"], ["x", "slack"]]) {
    assertEquals(await request(`https://chat.test/${path}`, format).json(), {
      text: `店: a question\n&lt;!channel&gt; [a]\u200b(b) X: y\n${LINK}`,
    });
  }
  const discord = request("https://chat.test/api/webhooks/1/key?thread_id=2");
  assertEquals(discord.url, "https://chat.test/api/webhooks/1/key?thread_id=2&wait=true");
  assert(/^DiscordBot \(\S+, \S+\)$/.test(discord.headers.get("user-agent")));
  assertEquals(await discord.json(), {
    content: `店: a question\n\\<!channel\\> \\[a\\](b) X: y\n${LINK}`,
    allowed_mentions: { parse: [] },
  });
});

Deno.test("in a chat that reads Markdown, no title mentions, links or hides the real link", async () => {
  const pieces = [
    "@",
    "all",
    "[",
    "]",
    "(",
    ")",
    "!",
    ":",
    " ",
    "<",
    ">",
    "```",
    "~~~",
    "\\",
    "\n",
    "//e.test",
  ];
  const text = fc.array(fc.constantFrom(...pieces, "[a](b)"), { maxLength: 9 }).map((all) => all.join(""));
  const markdown = new MarkdownIt({ html: true });
  const property = fc.asyncProperty(text, text, async (title, project) => {
    const sent = await requestFor(
      new URL("https://chat.test/hooks/x"),
      undefined,
      notificationOf(title, project),
    )
      .json();
    assert(!/@\w|</.test(sent.text) && !/<(a|img|pre)\b/.test(markdown.render(sent.text)), sent.text);
  });
  await fc.assert(property, { seed: 16, numRuns: 300 });
});

Deno.test("an address's credentials are sent as given, or the address is refused", () => {
  const sent = (address: string) => {
    const stored = notificationAddress("notify-url", address).href;
    const { headers, url } = requestFor(
      notificationAddress("notify-url", stored),
      undefined,
      notificationOf("A"),
    );
    assertEquals(url, "https://ntfy.test/topic");
    const bytes = Uint8Array.from(atob(headers.get("authorization").slice(6)), (char) => char.charCodeAt(0));
    return new TextDecoder().decode(bytes);
  };
  for (const given of ["ann:50%off", "ann:100%", "a@b.test:p@ss:w", "ann:pä ß+%", ":tk_abc"]) {
    assertEquals(sent(`https://${given}@ntfy.test/topic`), given);
  }
  assertEquals(sent("https://ann:p%40%2Fss@ntfy.test/topic"), "ann:p@/ss");
  for (const given of ["ann:12/34", "ann:/x", "ann:a#b", "ann:1?b", "ann:a@b/c", "ann:a\tb", "ann:8\\b"]) {
    const { message, hint } = assertThrows(
      () => notificationAddress("it", `https://${given}@ntfy.test/t`),
      Refusal,
    );
    assert(!`${message} ${hint}`.includes("ann"));
  }
  assertEquals(notificationAddress("it", "https://chat.test/hook/a@b/c").pathname, "/hook/a@b/c");
});

Deno.test("Retry-After is read as seconds, or as a date on the service's clock", () => {
  const date = "Sun, 31 Jan 2027 09:30:00 GMT";
  const pause = (value) => retryAfterMs(new Headers({ "retry-after": value, date }));
  assertEquals(["7", "0.5", "Sun, 31 Jan 2027 09:32:00 GMT", "soon", "-1"].map(pause), [
    7000,
    500,
    120_000,
    0,
    0,
  ]);
});

Deno.test("a notification that may have arrived is not tried again, and one that cannot have is", async () => {
  const listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const address = new URL(`http://127.0.0.1:${listener.addr.port}/t`);
  const send = () => webhookChannel(address).send(notificationOf("A"), TASK);
  const serving = (async () => {
    for (const reply of ["", "HTTP/1.1 200 OK\r\nconnection: close\r\n\r\n"]) {
      using connection = await listener.accept();
      await connection.read(new Uint8Array(4096));
      await connection.write(new TextEncoder().encode(reply));
    }
    listener.close();
  })();
  assertEquals(await send(), { reason: `${address.host} broke off the connection` });
  await serving;
  assertEquals((await send()).retryAfterMs, 0);
});

Deno.test("the queue of notifications", async (t) => {
  await using box = sandbox();
  await using service = noticeService();
  let now = 0;
  const open = () => new NotificationQueue(`${box.path}/notices`, () => now);
  const queue = open();
  const compose = ({ to }, ids) =>
    Promise.resolve({
      channel: webhookChannel(new URL(`${service.origin}/${to}`)),
      notification: { project: "Shop", questions: ids.map((id) => ({ id, title: id })), link: LINK },
    });
  const sendAt = async (time: number) => {
    now = time;
    await queue.sendDue(compose, TASK);
    return service.attempts.splice(0).map(({ status, path, body }) =>
      `${status} ${path} ${body.split("\n").slice(0, -1)}`
    );
  };

  await t.step("pauses one address as it asks, and then sends what has gathered as one", async () => {
    service.replies.push({ status: 429, headers: { "retry-after": "60" } });
    queue.add({ to: "ann" }, ["a"]);
    assertEquals(await sendAt(10), ["429 /ann a"]);
    queue.add({ to: "ann" }, ["a", "b"]);
    queue.add({ to: "bo" }, ["b"]);
    assertEquals(await sendAt(60_009), ["200 /bo b"]);
    assertEquals([await sendAt(60_010), await sendAt(200_000)], [["200 /ann a,b"], []]);
  });

  await t.step("waits longer after each fault, and gives up on a refusal or a redirect", async () => {
    const redirect = { status: 307, headers: { location: `${service.origin}/elsewhere` } };
    service.replies.push({ status: 500 }, { status: 503 }, redirect);
    queue.add({ to: "ann" }, ["c"]);
    const attempts = [];
    for (const seconds of [0, 1, 2, 5, 6, 900]) {
      attempts.push((await sendAt(200_000 + seconds * 1000)).join());
    }
    assertEquals(attempts, ["500 /ann c", "", "503 /ann c", "", "307 /ann c", ""]);
  });

  await t.step(
    "gives a notification to one of those that race for it, and drops it after a day",
    async () => {
      queue.add({ to: "ann" }, ["d"]);
      await Promise.all([open(), open(), open()].map((each) => each.sendDue(compose, TASK)));
      assertEquals(await sendAt(now), ["200 /ann d"]);
      queue.add({ to: "ann" }, ["e"]);
      assertEquals([await sendAt(now + 25 * 3600_000), queue.isEmpty()], [[], true]);
    },
  );
});

Deno.test("a burst of questions is one notification, and an endless one is not held for ever", async () => {
  await using box = sandbox();
  let now = 0;
  const queue = new NotificationQueue(`${box.path}/notices`, () => now);
  const sent = [];
  const channel = {
    send({ questions }) {
      sent.push({ second: now / 1000, count: questions.length });
      return Promise.resolve(undefined);
    },
  };
  const compose = (_envelope, ids) =>
    Promise.resolve({ channel, notification: { questions: ids.map((id) => ({ id })) } });
  for (let second = 0; second < 60; second++) {
    now = second * 1000;
    if (second % 4 === 0 && second <= 40) queue.add({ to: "ann" }, [`asked at ${second}`], 5000);
    await queue.sendDue(compose, TASK);
  }
  assertEquals(sent, [{ second: 30, count: 8 }, { second: 45, count: 3 }]);
});

Deno.test("ntfy's daily limit is named, also for the questions that queue behind it", async () => {
  await using box = sandbox();
  await using service = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    () => Response.json({ code: 42908, http: 429 }, { status: 429 }),
  );
  const channel = webhookChannel(new URL(`http://127.0.0.1:${service.addr.port}/topic`));
  const queue = new NotificationQueue(`${box.path}/notices`);
  queue.add({}, ["ab"]);
  const [{ failure }] = await queue.sendDue(
    () => Promise.resolve({ channel, notification: notificationOf("A") }),
    TASK,
  );
  assert(failure.reason.includes("daily limit"), failure.reason);
  queue.add({}, ["cd"]);
  assertEquals(queue.dailyLimit(), failure);
});
