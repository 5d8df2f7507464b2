import { assertEquals } from "@std/assert";
import { isSameRepository } from "../../lib/storage/git/remote_config.ts";
import { rejectionOf } from "../../lib/storage/remote/rejections.ts";

Deno.test("a push address is the same repository on the same forge, however it is reached", () => {
  const same = (other, url = "https://forge.test/Ada/shop.git") => isSameRepository(url, other);
  for (
    const url of ["git@forge.test:ada/shop", "ssh://git@ssh.forge.test:443/ada/shop.git", "work:ada/shop"]
  ) {
    assertEquals(same(url), true, url);
  }
  for (const url of ["git@forge.test:bo/shop.git", "git@mirror.test:ada/shop.git", "/srv/shop.git"]) {
    assertEquals(same(url), false, url);
  }
  assertEquals(same("git@ssh.forge.test:v3/org/team/shop", "https://forge.test/org/team/_git/shop"), true);
});

Deno.test("a rejection's cause comes from git's words, never from the branch's name", () => {
  const name = "idd-signed-read-only";
  const line = `! [remote rejected] 1a2b -> ${name}`;
  const causes = {
    [`! [rejected] 1a2b -> ${name} (stale info)`]: "race",
    [`remote: error: cannot lock ref ${line} (failed to update ref)`]: "race",
    [`${line} (unpacker error)`]: "fault",
    [`${line} (Internal Server Error)`]: "fault",
    "ssh: connect to host forge.test port 22: Permission denied": "fault",
    "git@forge.test: Permission denied (publickey).": "login",
    "The requested URL returned error: 403": "permission",
    [`remote: Commits must have verified signatures. ${line} (protected branch hook declined)`]: "signature",
    "SSL certificate problem: self-signed certificate": "fault",
    [`${line} (pre-receive hook declined)`]: "rule",
    [`remote: Secrets are not allowed to be pushed. ${line} (pre-receive hook declined)`]: "rule",
    [`remote: fatal: pack exceeds maximum allowed size ${line} (unpacker error)`]: "size",
    "error: RPC failed; HTTP 413 curl 22 The requested URL returned error: 413": "size",
  };
  for (const [text, cause] of Object.entries(causes)) {
    assertEquals(rejectionOf(text, name).cause, cause, text);
  }
});
