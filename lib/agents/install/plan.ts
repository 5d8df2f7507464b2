// Works out what connecting or disconnecting agents would do to their files. Planning writes nothing.
import { AGENT_NAMES, type AgentName } from "../names.ts";
import { containsEntry, editKeepingBom, PendingEdits, type PlannedFile } from "./pending_edits.ts";
import type { Scope } from "./scope.ts";
import { applyUndoPatch, createUndoPatch, type UndoPatches } from "./undo_patches.ts";

export interface Plan {
  files: PlannedFile[];
  /** Sentences for the user about single files. */
  warnings: string[];
  /** The scope's undo patches as they should be once the plan is carried out. */
  patches: UndoPatches;
}

export function isChanged({ before, after }: PlannedFile): boolean {
  return before !== after;
}

/** Claude Code goes last, because what its instructions need depends on whether there will be an AGENTS.md. */
function inPlanningOrder(names: readonly AgentName[]): AgentName[] {
  const others = names.filter((name) => name !== "claude");
  return names.includes("claude") ? [...others, "claude"] : others;
}

/** Adds a patch for each file that idd is writing to for the first time, if undoing would not restore it exactly. */
function withUndoPatches(saved: UndoPatches, files: readonly PlannedFile[]): UndoPatches {
  const patches = { ...saved };
  for (const { path, before, after, entries } of files.filter(isChanged)) {
    if (before !== undefined && entries.some((entry) => containsEntry(before, entry))) continue;
    delete patches[path];
    if (before === undefined) continue;
    const undone = entries.reduceRight((text, entry) => editKeepingBom(text, entry.remove), after!);
    const patch = createUndoPatch(before, undone);
    if (patch !== undefined) patches[path] = patch;
  }
  return patches;
}

export function planConnecting(scope: Scope, names: readonly AgentName[], savedPatches: UndoPatches): Plan {
  const edits = new PendingEdits(scope);
  const warnings = new Set<string>();
  for (const name of inPlanningOrder(names)) {
    for (const entry of edits.entriesOf(name)) {
      if (entry.isRemoveOnly) continue;
      const link = scope.findPlainFileLink?.(entry.path);
      if (link !== undefined) {
        warnings.add(
          `${scope.displayPath(link)} is a link that git has checked out as a plain file. ` +
            "Setup wrote to its target, which agents find only in a checkout with core.symlinks on.",
        );
      }
      const warn = (warning: string) => warnings.add(`${scope.displayPath(entry.path)} ${warning}.`);
      edits.edit(entry, (text) => entry.add(text, warn));
    }
  }
  const files = edits.finish();
  return { files, warnings: [...warnings], patches: withUndoPatches(savedPatches, files) };
}

/** Clients share some files. Returns the real paths of the files that these clients use, if connected. */
function filesInUseBy(names: readonly AgentName[], edits: PendingEdits, scope: Scope): string[] {
  const connected = connectedAgents(scope);
  return names.filter((name) => connected.has(name)).flatMap((name) => {
    const installed = edits.entriesOf(name).filter((entry) => edits.contains(entry));
    const isConnected = installed.some((entry) => entry.kind === "MCP server");
    if (!isConnected) return [];
    return installed.filter((entry) => !entry.isRemoveOnly).map((entry) => scope.realPath(entry.path));
  });
}

export function planDisconnecting(
  scope: Scope,
  names: readonly AgentName[],
  savedPatches: UndoPatches,
): Plan {
  const edits = new PendingEdits(scope);
  const otherClients = AGENT_NAMES.filter((name) => !names.includes(name));
  const stillInUse = filesInUseBy(otherClients, edits, scope);
  for (const entry of names.flatMap((name) => edits.entriesOf(name)).reverse()) {
    const isInstalled = edits.contains(entry);
    // Trying to edit an unreadable file reports it, which is worth doing only if setup would write to it.
    const shouldRemove = isInstalled === undefined
      ? !entry.isRemoveOnly
      : isInstalled && !stillInUse.includes(scope.realPath(entry.path));
    if (shouldRemove) edits.edit(entry, entry.remove);
  }
  const files = edits.finish().filter(isChanged);
  const patches = { ...savedPatches };
  for (const file of files) {
    file.after = applyUndoPatch(file.after!, patches[file.path]);
    delete patches[file.path];
  }
  return { files, warnings: [], patches };
}

/** The clients whose configuration starts idd's MCP server, each with the real path of the file that does so. */
export function connectedAgents(scope: Scope): Map<AgentName, string> {
  const edits = new PendingEdits(scope);
  const connected = new Map<AgentName, string>();
  for (const name of AGENT_NAMES) {
    const server = edits.entriesOf(name).find(({ path, hasServer }) =>
      hasServer && edits.inspectFile(path, hasServer)
    );
    if (server !== undefined) connected.set(name, scope.realPath(server.path));
  }
  if (connected.has("claude") && connected.get("claude") === connected.get("copilot")) {
    // The two share `.mcp.json`, so their hooks tell which was set up. With no hooks it counts as Claude Code's.
    const hasHooks = (name: AgentName) =>
      edits.entriesOf(name).some((entry) => entry.kind === "hooks" && edits.contains(entry) !== false);
    if (!hasHooks("copilot")) connected.delete("copilot");
    else if (!hasHooks("claude")) connected.delete("claude");
  }
  return connected;
}
