// A process for the tests to race and to kill: `writer.ts <root> count <times>` or `writer.ts <root> die`.
import { host } from "../../../lib/host/mod.ts";
import { updateCheckout } from "../../../lib/storage/checkout/update.ts";

const [root, mode, times] = Deno.args as [string, string, string];

if (mode === "die") {
  const { rename } = host;
  host.rename = (from, to) => {
    rename(from, to);
    if (to.endsWith("count")) Deno.kill(Deno.pid, "SIGKILL");
  };
}
for (let run = 0; run < Number(times ?? 1); run++) {
  await updateCheckout(root, () => {
    const next = Number(Deno.readTextFileSync(`${root}/count`)) + 1;
    return { count: `${next}`, log: { append: `${next}\n` } };
  });
}
