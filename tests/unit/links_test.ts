import { assert, assertEquals } from "@std/assert";
import { marked, type Token } from "marked";
import { dirname, join } from "../../lib/host/path.ts";
import { exists } from "../../lib/storage/files.ts";
import { ROOT } from "../support/sandbox.ts";

function tokensOf(path: string) {
  const tokens: Token[] = [];
  marked.walkTokens(marked.lexer(Deno.readTextFileSync(path)), (token) => void tokens.push(token));
  return tokens;
}

/** As GitHub makes them. */
function anchorsOf(path: string) {
  return tokensOf(path).flatMap((token) =>
    token.type === "heading" ? [token.text.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-")] : []
  );
}

Deno.test("every relative link in the manual leads to a file, and to a heading if it names one", () => {
  const pages = ["", "docs", "specs"].flatMap((folder) =>
    [...Deno.readDirSync(join(ROOT, folder))].filter(({ name }) => name.endsWith(".md"))
      .map(({ name }) => join(ROOT, folder, name))
  );
  const anchors = new Map(pages.map((page) => [page, anchorsOf(page)]));
  const links = pages.flatMap((page) =>
    tokensOf(page).flatMap((token) =>
      (token.type === "link" || token.type === "image") && !/^\w+:/.test(token.href)
        ? [{ page, href: token.href }]
        : []
    )
  );
  const broken = links.filter(({ page, href }) => {
    const [file, anchor] = href.split("#");
    const target = file ? join(dirname(page), file) : page;
    return anchor === undefined ? !exists(target) : !anchors.get(target)?.includes(anchor);
  });
  assert(links.length > 0);
  assertEquals(broken, []);
});
