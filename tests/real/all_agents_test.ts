import { claude, codex, copilot, gemini, opencode } from "./support/clients.ts";
import { waitsInOneRequest } from "./support/scenarios.ts";

Deno.test("no client cuts a long wait short", async () => {
  await Promise.all([claude, codex, gemini, opencode, copilot].map(waitsInOneRequest));
});
