// `npm run build`: writes the generated sources, and then the bundles in dist/ and build/deno/.
// `--quick` leaves out the library that plugins import.
import { dirname, join } from "../lib/host/path.ts";
import { host } from "../lib/host/mod.ts";
import { ROOT } from "./artifacts.ts";
import { bundleForDeno, bundleForNode } from "./bundle.ts";
import { catalogFiles } from "./catalog.ts";
import { libraryFiles } from "./library.ts";
import { noticesFor } from "./notices.ts";
import { pageFiles } from "./page.ts";
import { referenceFiles } from "./reference.ts";

/** Writes texts by their paths from the repository's root. A script is made executable. */
function writeAll(files: Iterable<readonly [string, string]>): void {
  for (const [path, text] of files) {
    host.makeFolder(dirname(join(ROOT, path)));
    host.writeFile(join(ROOT, path), text, { mode: text.startsWith("#!") ? 0o755 : undefined });
  }
}

// The order matters, because the commands import the page, and the bundles import the catalog.
for (const generate of [pageFiles, catalogFiles, referenceFiles]) writeAll(Object.entries(await generate()));

const [node, deno] = await Promise.all([bundleForNode(), bundleForDeno()]);
for (const folder of ["dist", "build/deno"]) host.remove(join(ROOT, folder));
// The page's script reaches the bundles as text, so the libraries that only it uses are named here.
const pageInputs = ["preact", "prismjs", "decode-named-character-reference"].map((name) =>
  `node_modules/${name}/package.json`
);
const notices = noticesFor(ROOT, [...node.inputs, ...deno.inputs, ...pageInputs]);
writeAll([...node.files, ...deno.files, ["dist/NOTICES.txt", notices]]);

// Declarations take several seconds, and only the package needs them.
if (!Deno.args.includes("--quick")) writeAll(Object.entries(await libraryFiles()));
// esbuild's helper process would keep this one alive.
Deno.exit(0);
