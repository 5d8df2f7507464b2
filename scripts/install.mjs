// Installs the development tools on a fresh clone. It is JavaScript because Deno is one of them.
import { spawnSync } from "node:child_process";
import { existsSync, statSync } from "node:fs";
import process from "node:process";

const installed = "node_modules/.package-lock.json";

if (!existsSync(installed) || statSync(installed).mtimeMs < statSync("package-lock.json").mtimeMs) {
  const args = [process.env.npm_execpath, "ci", "--include=dev", "--no-audit", "--no-fund"];
  process.exitCode = spawnSync(process.execPath, args, { stdio: ["ignore", 2, 2] }).status ?? 1;
}
