// Writes dist/NOTICES.txt, which holds the licences of the libraries that are bundled into idd.
import { host } from "../lib/host/mod.ts";
import { join } from "../lib/host/path.ts";
import { readLine } from "../lib/storage/files.ts";

/** Returns the file's text. `inputs` are the files that went into the bundles, by path from `root`. */
export function noticesFor(root: string, inputs: readonly string[]): string {
  const folders = new Set(
    inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []),
  );
  const notices = [...folders].map((folder) => {
    const { name, version, license } = JSON.parse(readLine(join(root, folder, "package.json"))!);
    const file = host.listFolder(join(root, folder)).find((name) => /^licen[cs]e/i.test(name));
    const text = file === undefined
      ? copyrightLines(root, inputs, folder)
      : readLine(join(root, folder, file));
    return `${name} ${version} (${license})\n\n${text}`;
  });
  return `idd bundles these libraries.\n\n${notices.sort().join(`\n\n${"-".repeat(80)}\n\n`)}\n`;
}

/** Collects the copyright lines of a package that has no licence file, and states its terms in each module. */
function copyrightLines(root: string, inputs: readonly string[], folder: string): string {
  const texts = inputs.filter((path) => path.startsWith(`${folder}/`)).map((path) =>
    readLine(join(root, path)) ?? ""
  );
  return [...new Set(texts.flatMap((text) => text.match(/Copyright .*/g) ?? []))].join("\n");
}
