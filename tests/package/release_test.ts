import { assertEquals, assertStringIncludes } from "@std/assert";
import { host } from "../../lib/host/mod.ts";
import { join } from "../../lib/host/path.ts";
import { BINARY_IDD, ROOT, sandbox } from "../support/sandbox.ts";

Deno.test("the release's smoke test passes on the binary", async () => {
  await using box = sandbox();
  const { code, stdout, stderr } = await box.spawn(["bash", join(ROOT, "scripts", "smoke.sh"), BINARY_IDD])
    .result;
  assertEquals([code, stdout.trim().split("\n").at(-1)], [0, "idd: ok"], stderr);
});

Deno.test("the install script installs only a binary that matches its checksum", {
  ignore: host.os === "windows",
}, async () => {
  await using box = sandbox();
  const genuine = "#!/bin/sh\necho genuine\n";
  let served = genuine;
  const names = ["linux-x64", "linux-arm64", "darwin-x64", "darwin-arm64"];
  const sums = names.map((name) => `${host.sha256(genuine)}  idd-${name}\n`).join("");
  await using server = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    ({ url }) => new Response(url.endsWith("/SHA256SUMS") ? sums : served),
  );
  const env = { IDD_DOWNLOAD_URL: `http://127.0.0.1:${server.addr.port}` };
  const install = () => box.spawn(["sh", join(ROOT, "scripts", "install.sh")], { env }).result;

  assertEquals((await install()).code, 0);
  assertEquals((await box.spawn([join(box.path, "home/.local/bin/idd")]).result).stdout, "genuine\n");

  served = "#!/bin/sh\necho tampered\n";
  const refused = await install();
  assertEquals(refused.code, 1);
  assertStringIncludes(refused.stderr, "does not match its checksum");
  assertEquals(box.at("home/.local/bin").snapshot(), { idd: genuine });
});
