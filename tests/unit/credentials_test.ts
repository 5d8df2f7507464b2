import { assert, assertEquals } from "@std/assert";
import { PATTERNS } from "../../lib/model/text/credential_patterns.ts";
import { findCredentials, maskCredentials } from "../../lib/model/text/credentials.ts";

/** Tokens are put together here, so that no scanner finds one in this file. */
const run = (length: number, characters = "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7") => "".padEnd(length, characters);
const hex = (length: number) => run(length, "0a1b2c3d4e5f6");
const header = (word = "BEGIN") => `-----${word} RSA PRIVATE` + " KEY-----";

const SECRETS = [
  `idd_${hex(48)}`,
  `ghp_${run(36)}`,
  `github_pat_${run(22)}_${run(59)}`,
  `glpat-${run(20)}`,
  `sk-ant-api03-${run(40)}-${run(50)}_AA`,
  `sk-proj-${run(60)}_${run(60)}`,
  `sk-${run(48)}`,
  `sk-or-v1-${hex(64)}`,
  `gsk_${run(52)}`,
  `hf_${run(34, "aBcDeFg")}`,
  `AKIA${run(16, "Q2W3E4R5T")}`,
  `ASIA${run(16, "Q2W3E4R5T")}`,
  `AIza${run(35)}`,
  `ya29.${run(80)}`,
  `xoxb-${run(12, "123")}-${run(12, "456")}-${run(24)}`,
  `hooks.slack.com/services/T${run(8)}/B${run(8)}/${run(24)}`,
  `discord.com/api/webhooks/${run(18, "123")}/${run(68)}`,
  `${run(10, "123")}:AA${run(33)}`,
  `sk_live_${run(24)}`,
  `npm_${run(36)}`,
  `pypi-AgE${run(90)}`,
  `dop_v1_${hex(64)}`,
  `SG.${run(22)}.${run(43)}`,
  `eyJ${run(20)}.eyJ${run(40)}.${run(43)}`,
  `${header()}\n${run(64)}\n${run(20)}==\n${header("END")}`,
  `${header()}\\n${run(64)}\\n${header("END")}`,
  `${header()} ${run(64)} ${run(64)} ${header("END")}`,
  `${header()}\r\nProc-Type: 4,ENCRYPTED\r\nDEK-Info: AES-128-CBC,${hex(32)}\r\n\r\n${run(64)}\r\n${
    header("END")
  }`,
  `${header()}\n> ${run(64)}\n> ${run(64)}\n> ${header("END")}`,
];

Deno.test("[form.credentials] a secret is found, and masked whole, wherever it stands", () => {
  for (const secret of SECRETS) {
    for (
      const [before, after] of [["", ""], ["Use `", "`."], ['{"key":"', '"}'], ["MY_KEY=", "\nNEXT=1"], [
        "log\\n",
        " 鍵",
      ]]
    ) {
      assertEquals(maskCredentials(before + secret + after), `${before}***${after}`);
    }
  }
});

Deno.test("[form.credentials] a secret that is known by what stands before it", () => {
  const cases = [
    ["aws_secret_access_key = ", run(40), ""],
    ['"SecretAccessKey": "', run(40), '"'],
    ["Authorization: Bearer ", hex(40), ". Then"],
    ...["hunter2", "p@ss:w0rd", "$3cr3tPw", "%40home1", "12345", "correct-horse-battery-staple"].map((
      password,
    ) => ["postgres://ada:", password, "@db.example.test/app"]),
    ["redis://:", "hunter2", "@[::1]"],
    ...["@db.example.test", "@localhost.example.test", "@127.0.0.1.example.test"].map((
      host,
    ) => ["postgres://postgres:", "postgres", host]),
    ["postgres://ada:", "root@localhost!x", "@db"],
    ["smtp://ada@example.test:", "hunter2", "@mail.example.test"],
  ];
  for (const [before, secret, after] of cases) {
    assertEquals(maskCredentials(before! + secret + after), `${before}***${after}`);
  }
});

Deno.test("[form.credentials] talk about keys, and placeholders, pass", () => {
  const texts = [
    "Should the API key (sk-ant-…, ghp_…, AKIA…) live in GITHUB_TOKEN or npm_config_token? The password: ask Ada.",
    `The file starts with ${header()}, as of commit ${hex(40)}, and ends with ${header("END")}.`,
    `${header()}\n...\n${header("END")}`,
    `Branch task-admin-${hex(40)}, risk-${hex(40)} and question ${hex(64)}`,
    "sk-proj-put-your-own-openai-project-key-right-here glpat-tokens-expire-after-one-year sk-ant-api03-YOUR_ANTHROPIC_KEY_GOES_HERE",
    `ghp_${
      "x".repeat(36)
    } AKIA${"IOSFODNN7"}EXAMPLE ASIAPACIFICSOUTHEASTREGION hvs.configuration_for_the_staging_cluster`,
    "postgres://postgres:postgres@localhost. amqp://guest:guest@127.0.0.1:5672/ mysql://root:root@[::1]/a",
    "Bearer authentication/authorization/and/rotation, Bearer $TOKEN, Bearer <token>",
    "git@github.com:acme/shop.git ssh://git@example.test:22/a https://example.test:8080?to=ada@example.test",
    `docker://alpine:3.18@sha256:${hex(64)} https://example.test/@ada mailto:ada@example.test`,
    ...[
      "${DB_PASSWORD}",
      "$PGPASS",
      "$(pass)",
      "<password>",
      "{{pw}}",
      "%s",
      "****",
      "password",
      "YOUR_TOKEN",
      "...",
    ].map((blank) => `postgres://ada:${blank}@db/app`),
  ];
  for (const text of texts) assertEquals(maskCredentials(text), text);
});

Deno.test("text made of near misses is scanned to its end", () => {
  const secret = ` ${SECRETS[0]}`;
  const units = [
    ...PATTERNS.map(({ literal }) => literal),
    `${header()}\n`,
    `${header()}Comment: `,
    "://a:",
    "eyJaaaaaaaa.",
  ];
  for (const unit of units) {
    const text = `${run(100_000, unit)};${secret}`;
    assert(findCredentials(text).at(-1)?.end === text.length, unit);
  }
});
