import { assert } from "@std/assert";
import assets from "../../templates/generated/viewer.ts";
import { scriptedDocument } from "../../lib/server/http/document.ts";

Deno.test("the viewer's first screen is under 60 kB gzipped", async () => {
  const page = new Response(scriptedDocument("idd", assets, {}));
  const { length } = await new Response(page.body.pipeThrough(new CompressionStream("gzip"))).bytes();
  assert(
    length < 60_000,
    `It is ${length} bytes. Load what is seldom used as web/viewer/settings/ is loaded.`,
  );
});
