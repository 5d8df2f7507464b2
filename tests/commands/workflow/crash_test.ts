import { assert, assertEquals } from "@std/assert";
import { published } from "../../support/remotes.ts";
import { draft, sandbox } from "../../support/sandbox.ts";
import { killAt } from "../plumbing/interrupted.ts";

for (const where of [["--remote", "origin"], ["--local"]]) {
  Deno.test(`with ${where[0]}, a thought whose run is killed at any step is recorded once or not at all`, async () => {
    await using box = sandbox();
    const remote = await box.remote();
    const clone = await box.clone(remote, "clone");
    await clone.ok(["setup", ...where]);
    await clone.ok(["ask"], { stdin: draft() });
    let steps = 0;
    const step = () => ({ pattern: "^(rename|unlink|spawn)", number: ++steps });
    while (await killAt(clone, ["think", `Step ${steps + 1}`], undefined, step())) await clone.ok(["sync"]);
    const kept = (await clone.json(["thoughts"])).map(({ text }) => Number(text.split(" ")[1]));
    // One step decides: before it nothing has happened, and after it everything has.
    assertEquals(kept, Array.from({ length: steps - kept[0] + 1 }, (_, at) => kept[0] + at));
    assert(kept[0] > 1 && kept.length > 2, `${kept} of ${steps}`);
    assertEquals([await clone.ok(["check"]), (await clone.json(["list"])).length], ["idd: ok", 1]);
    if (where[0] === "--remote") assertEquals((await published(remote, "thoughts")).length, kept.length);
  });
}
