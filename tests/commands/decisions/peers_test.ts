import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { sandbox } from "../../support/sandbox.ts";

const TEXT = "Add a currency to /invoices";

Deno.test("a request is filed, held, delivered, and outstanding until it is handled", async () => {
  await using box = sandbox();
  const shop = await box.repository("shop");
  await shop.ok(["setup", "--local"]);
  const outstanding = async () => (await shop.json(["peer", "list"])).requests.map(({ state }) => state);

  const refused = await shop.idd(["peer", "send", "billing", TEXT]);
  assertEquals([refused.code, refused.stderr.includes("filed, but not delivered")], [0, true]);
  assertStringIncludes(refused.stdout, "idd peer add billing <path>");
  // An empty folder must not pass for the repository around it.
  box.folder("shop/nested-path");
  const [held] = (await shop.json(["peer", "add", "billing", "nested-path"])).requests;
  assertEquals([held.state, (await shop.idd(["peer", "retry"])).code], ["held", 3]);

  const billing = await box.project("shop/nested-path");
  await shop.ok(["peer", "retry"]);
  const inbox = await billing.json(["inbox"]);
  assertEquals(inbox.map(({ kind, text }) => [kind, text]), [[
    "thought",
    `Request ${held.id} from shop: ${TEXT}`,
  ]]);
  assertEquals(await outstanding(), ["delivered"]);
  await billing.ok(["done", inbox[0].id]);
  const anew = await shop.json(["peer", "send", "billing", TEXT]);
  assertEquals([anew.created, await outstanding()], [true, ["delivered"]]);

  await shop.ok(["peer", "remove", "billing"]);
  assertEquals((await shop.json(["peer", "send", "billing", "Another"])).state, "undeclared");
  assertEquals(billing.readJson("idd/thoughts.json").length, 2);
  assert(!(await shop.at(".git/idd/repository.git").git("log", "--patch", "--all")).includes("nested-path"));
});

Deno.test("a request arrives once, though senders race or die before noting its delivery", async () => {
  await using box = sandbox();
  const shop = await box.project("shop");
  const billing = await box.project("billing");
  await shop.git("init", "--quiet");
  await shop.ok(["peer", "add", "billing", billing.path]);
  const sent = await Promise.all([1, 2, 3].map(() => shop.json(["peer", "send", "billing", TEXT])));
  assertEquals(sent.map(({ created }) => created).sort(), [false, false, true]);

  // What a sender leaves when it is killed between the peer's write and its own.
  const file = shop.readJson("idd/decisions-requests.json");
  delete file["decisions-requests"][0].thought;
  shop.write("idd/decisions-requests.json", file);
  assertEquals((await shop.json(["peer", "retry"])).map(({ thought }) => thought), [sent[0].thought]);
  assertEquals((await billing.json(["inbox"])).length, 1);
});
