// Reads the files that an agent attaches to a question through `idd mcp`.
import { Refusal } from "../errors.ts";
import { host } from "../host/mod.ts";
import { relative, resolve } from "../host/path.ts";
import { leavesFolder } from "../memory/files/governed_paths.ts";
import { readAttachmentFile } from "../registry/files.ts";
import { findRepository } from "../storage/git/repository.ts";

/**
 * Refuses a file outside the checkout, also one that a link leads to. The MCP server runs outside the agent's sandbox,
 * and must not publish what the agent could not read.
 */
export function readAttachmentInCheckout(name: string, cwd: string): Uint8Array {
  const top = findRepository(cwd)?.top ?? cwd;
  const path = resolve(cwd, name);
  const realPath = host.stat(path)?.kind === "file" ? host.realPath(path) : path;
  if (leavesFolder(relative(top, realPath))) {
    throw new Refusal(`the attachment ${JSON.stringify(name)} is outside the checkout`, {
      code: "invalid-input",
      hint: "Copy it into the checkout first.",
    });
  }
  return readAttachmentFile(name, cwd, realPath);
}
