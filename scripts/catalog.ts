// Generates the two lists of the commands that come with idd. commands/_index.ts says how to load each command, so
// that running one loads no other. commands/_catalog.ts describes them all, so that help loads none.
import { host } from "../lib/host/mod.ts";
import { describeCommand } from "../lib/registry/describe.ts";
import type { CatalogEntry } from "../lib/registry/types.ts";
import { ROOT } from "./artifacts.ts";

const HEADER = "// deno-fmt-ignore-file\n// Written by `npm run build`.\n";

/** Lists a folder in order, without generated and hidden files. */
function namesIn(folder: string): string[] {
  const path = `${ROOT}/${folder}`;
  return host.listFolder(path).filter((name) => !/^[_.]/.test(name)).sort();
}

/** Loads and describes every command of commands/ and of the first-party plugins. */
export function shippedCommands(): Promise<{ path: string; entry: CatalogEntry }[]> {
  const files = [
    ...namesIn("commands").flatMap((group) =>
      namesIn(`commands/${group}`).map((file) => ({ path: `commands/${group}/${file}`, plugin: undefined }))
    ),
    ...namesIn("plugins").flatMap((plugin) =>
      namesIn(`plugins/${plugin}/commands`).map((file) => ({
        path: `plugins/${plugin}/commands/${file}`,
        plugin,
      }))
    ),
  ];
  return Promise.all(files.map(async ({ path, plugin }) => {
    const { default: definition } = await import(new URL(`../${path}`, import.meta.url).href);
    return { path, entry: describeCommand(definition, plugin) };
  }));
}

/** Returns the texts of the two generated files, by path. */
export async function catalogFiles(): Promise<Record<string, string>> {
  const commands = await shippedCommands();
  const loaders = commands.map(({ path, entry: { name, plugin } }) =>
    `    ["${name}", { ${plugin ? `plugin: "${plugin}", ` : ""}load: () => import("../${path}") }],\n`
  );
  const plugins = namesIn("plugins").filter((plugin) => namesIn(`plugins/${plugin}`).includes("plugin.ts"))
    .map((plugin) => `    () => import("../plugins/${plugin}/plugin.ts"),\n`);
  return {
    "commands/_index.ts":
      `${HEADER}import type { Shipped, ShippedCommand } from "../lib/registry/registry.ts";

const shipped: Shipped = {
  commands: new Map<string, ShippedCommand>([
${loaders.join("")}  ]),
  plugins: [
${plugins.join("")}  ],
  catalog: () => import("./_catalog.ts"),
};

export default shipped;
`,
    "commands/_catalog.ts": `${HEADER}import type { CatalogEntry } from "../lib/registry/types.ts";

const catalog: CatalogEntry[] = [
${commands.map(({ entry }) => `  ${JSON.stringify(entry)},\n`).join("")}];

export default catalog;
`,
  };
}
