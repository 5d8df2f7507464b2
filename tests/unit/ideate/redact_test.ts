import { assertEquals } from "@std/assert";
import { findCredentials } from "../../../lib/model/text/credentials.ts";
import { readIdentity } from "../../../plugins/ideate/redaction/identity.ts";
import { redactionRulesFor } from "../../../plugins/ideate/redaction/personal_details.ts";
import { redact } from "../../../plugins/ideate/redaction/redact.ts";
import { TOKEN } from "../../support/verdicts.ts";

const JANE = { home: "/home/jdoe/", name: "Jane Doe\n", user: "jdoe", hostname: "kestrel\n" };
const scrub = (text: string, identity = JANE) => redact(text, findCredentials, redactionRulesFor(identity));

Deno.test("each secret or personal detail is replaced whole, counted once, and not found again", () => {
  const key = `-----BEGIN ${"PRIVATE"} KEY-----\n${"Ab1+".repeat(16)}\n-----END PRIVATE KEY-----`;
  const cases = {
    [`${TOKEN}_old`]: "[redacted-secret]_old",
    [key]: "[redacted-secret]",
    [`postgres://shop:${"hunter"}22@db.example.org/x`]: "postgres://shop:[redacted-secret]@db.example.org/x",
    "Mail zoë.b+x@mail.example.co.uk.": "Mail [redacted-email].",
    "/home/jdoe/shop/a.ts": "~/shop/a.ts",
    "/home/jdoe2/shop": "[redacted-path]/shop",
    "file:///Users/sam.lee/shop": "file://[redacted-path]/shop",
    "/mnt/c/Users/sam/shop": "[redacted-path]/shop",
    "C:\\Users\\Sam Lee\\shop": "[redacted-path]\\shop",
    "on 10.1.22.203:8080.": "on [redacted-address]:8080.",
    "[2001:db8::8a2e:370:7334]:80": "[[redacted-address]]:80",
    "at fe80::1.": "at [redacted-address].",
    "mac:3C:22:fb:01:9a:7E": "mac:[redacted-mac]",
    "JANE\ndoe said": "[redacted-name] said",
    "ask jdoe.": "ask [redacted-user].",
    "on kestrel.local": "on [redacted-hostname].local",
    "https://claude.ai/code/session_01AbC": "[redacted-url]",
  };
  for (const [text, expected] of Object.entries(cases)) {
    assertEquals([scrub(text).text, scrub(text).kinds.length, scrub(expected).kinds], [expected, 1, []]);
  }
});

Deno.test("text that only looks personal is left alone", () => {
  const texts = [
    "git@github.com:shop/shop.git, logo@2x.png, react@18.2.0, @std/path",
    "https://example.org/home/page and src/Users/list.ts",
    "127.0.0.1, 0.0.0.0, ::1, version 4.8.1.2, v1.2.3.4, 1.2.3.4.5, 300.1.1.1",
    "Face::add, x[2000::2], 2027-01-31T09:30:00Z, 2027:01:31",
    "A ghp_ prefix marks a token; kestrels; jdoes",
  ];
  for (const text of texts) assertEquals(scrub(text), { text, kinds: [] });
  const service = { home: "/", name: "Claude", user: "root", hostname: "localhost" };
  assertEquals(scrub("Claude found the root cause on localhost in /srv", service).kinds, []);
});

Deno.test("a name that is also a word is replaced only where it is the name", () => {
  const will = { home: "/home/will", name: "Test User", user: "will", hostname: "kestrel.local" };
  assertEquals(
    scrub("A test user will fail, says Test User: ssh will@kestrel, ls ~will /home/will/a", will).text,
    "A test user will fail, says [redacted-name]: ssh [redacted-user]@[redacted-hostname], ls ~[redacted-user] ~/a",
  );
});

Deno.test("a program is started only for what the files leave in doubt", async () => {
  const started = async (files: Record<string, string>) => {
    const programs: string[] = [];
    const run = (program: string) => (programs.push(program), Promise.resolve({ stdout: "x" }));
    const env = (name: string) => name === "HOME" ? "/h" : undefined;
    await readIdentity(
      { env, run } as never,
      { kind: () => "folder", readText: (path: string) => files[path] } as never,
    );
    return programs;
  };
  assertEquals(await started({ "/etc/hostname": "kestrel" }), []);
  assertEquals(await started({ "/h/.gitconfig": "[include]\npath = more" }), ["git", "hostname"]);
});

// Were a pattern quadratic, these would take minutes.
Deno.test("a megabyte of near misses is scanned to its end", () => {
  const seeds = [
    "a",
    "a.",
    "a@",
    "@a.1",
    "1.",
    "2001:",
    "aa:",
    "/home",
    "C:\\Users",
    "Jane ",
    " ",
    "://a:",
    "eyJ",
  ];
  for (const seed of seeds) {
    const { text } = scrub(
      `${seed.repeat(2 ** 20 / seed.length)} Jane 10.0.0.1 /home/ 2001:: aa:aa:aa: a@b.org`,
    );
    assertEquals(text.slice(-16), "[redacted-email]");
  }
});
