/**
 * idd: coding agents ask, people decide, git remembers. Run this module, or import the plugin API from it.
 *
 * @module
 */
import shipped from "./commands/_index.ts";
import { host } from "./lib/host/mod.ts";
import { main } from "./lib/registry/cli.ts";
import { createRegistry } from "./lib/registry/registry.ts";

export * from "./lib/api.ts";

if (import.meta.main) {
  // Imported late, because outside plugins get all of valibot and no other command should load that.
  const registry = createRegistry(shipped, () => import("./lib/api.ts"));
  main(registry, host.args).then(host.exit);
}
