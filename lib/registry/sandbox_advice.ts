// Tells an agent what to do when its sandbox made a command fail. An agent's shell may have no network and a
// read-only git folder, while its MCP server runs outside the sandbox.
import { CommandError, isWriteDenied, toCommandError } from "../errors.ts";
import { host } from "../host/mod.ts";
import { type CatalogEntry, isTool, toolName } from "./catalog_types.ts";

/** Adds a hint to an error that a sandbox is likely to have caused. Any other error is returned as it is. */
export function withSandboxAdvice(thrown: unknown, entry: CatalogEntry): unknown {
  const { exitCode, code, message, hint } = toCommandError(thrown);
  const isSandboxed = Boolean(host.env("CODEX_SANDBOX") || host.env("CODEX_SANDBOX_NETWORK_DISABLED"));
  const isDeniedOrOffline = code === "unreachable" || isWriteDenied(thrown);
  const isCausedBySandbox = code === "read-only" || (isSandboxed && isDeniedOrOffline);
  if (!isCausedBySandbox) return thrown;
  const advice = isTool(entry)
    ? `In an agent's sandbox, use idd's MCP tool \`${toolName(entry)}\`, which runs outside it.`
    : hint ?? "In an agent's sandbox, ask to run this command outside it.";
  return new CommandError(exitCode, message, { code, hint: advice });
}
