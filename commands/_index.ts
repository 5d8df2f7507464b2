// deno-fmt-ignore-file
// Written by `npm run build`.
import type { Shipped, ShippedCommand } from "../lib/registry/registry.ts";

const shipped: Shipped = {
  commands: new Map<string, ShippedCommand>([
    ["add", { load: () => import("../commands/add.ts") }],
    ["answer", { load: () => import("../commands/answer.ts") }],
    ["archive", { load: () => import("../commands/archive.ts") }],
    ["ask", { load: () => import("../commands/ask.ts") }],
    ["branch-hash", { load: () => import("../commands/branch_hash.ts") }],
    ["build", { load: () => import("../commands/build.ts") }],
    ["check", { load: () => import("../commands/check.ts") }],
    ["claim", { load: () => import("../commands/claim.ts") }],
    ["clear-pending", { load: () => import("../commands/clear_pending.ts") }],
    ["count", { load: () => import("../commands/count.ts") }],
    ["done", { load: () => import("../commands/done.ts") }],
    ["guide", { load: () => import("../commands/guide.ts") }],
    ["import", { load: () => import("../commands/import.ts") }],
    ["inbox", { load: () => import("../commands/inbox.ts") }],
    ["init", { load: () => import("../commands/init.ts") }],
    ["list", { load: () => import("../commands/list.ts") }],
    ["release", { load: () => import("../commands/release.ts") }],
    ["reply", { load: () => import("../commands/reply.ts") }],
    ["search", { load: () => import("../commands/search.ts") }],
    ["setup", { load: () => import("../commands/setup.ts") }],
    ["show", { load: () => import("../commands/show.ts") }],
    ["status", { load: () => import("../commands/status.ts") }],
    ["sync", { load: () => import("../commands/sync.ts") }],
    ["think", { load: () => import("../commands/think.ts") }],
    ["thoughts", { load: () => import("../commands/thoughts.ts") }],
    ["viewer-url", { load: () => import("../commands/viewer_url.ts") }],
    ["wait", { load: () => import("../commands/wait.ts") }],
    ["withdraw", { load: () => import("../commands/withdraw.ts") }],
    ["dod list", { plugin: "discuss", load: () => import("../plugins/discuss/commands/dod_list.ts") }],
    ["phase add", { plugin: "discuss", load: () => import("../plugins/discuss/commands/phase_add.ts") }],
  ]),
  plugins: [
    () => import("../plugins/discuss/plugin.ts"),
  ],
  catalog: () => import("./_catalog.ts"),
};

export default shipped;
