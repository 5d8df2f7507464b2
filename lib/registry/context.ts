// Creates the context that a running command receives: its folder, its caller, and its access to questions,
// files, settings and other commands. The larger parts load their code on first use, to keep start-up fast.
import { actorOfShell, clientOfShell } from "../agents/identity.ts";
import { CommandError, Refusal } from "../errors.ts";
import { findRepository } from "../storage/git/repository.ts";
import { readSettings, updateSettings } from "../storage/settings.ts";
import { host } from "../host/mod.ts";
import { resolve } from "../host/path.ts";
import { findCredentials } from "../model/text/credentials.ts";
import { openProject, requireRepository } from "../project/project.ts";
import { Questionnaire } from "../questions/questionnaire.ts";
import { filesFrom } from "./files.ts";
import { readStdinText } from "./terminal.ts";
import type { Collections, Context, Outcome } from "./types.ts";
import { LOCAL_PERSON, localAgent } from "../project/actor.ts";

/** What the command line, the viewer or the MCP server gives the commands that it runs. */
export type Frontend =
  & Pick<Context, "registry" | "via" | "cwd" | "signal" | "progress">
  & Partial<Pick<Context, "branch" | "client" | "deadline" | "isOffline" | "prompt" | "keepRunning">>;

/** Resolves a folder's path and its symbolic links, and refuses a path that is not a folder. */
export function realFolder(base: string, path: string): string {
  const folder = resolve(base, path);
  if (host.stat(folder)?.kind !== "folder") {
    throw new Refusal(`${path} is not a folder`, { code: "no-folder" });
  }
  return host.realPath(folder);
}

/**
 * `plugin` decides whose collections and settings the command uses. `invoke` is passed in because importing
 * it would make a cycle.
 */
export function createContext(
  frontend: Frontend,
  plugin: string | undefined,
  setExitCode: Context["setExitCode"],
  invoke: (name: string, input: object, frontend: Frontend) => Promise<Outcome>,
): Context {
  const { registry, via, cwd, branch, deadline, isOffline } = frontend;
  const settingsOwner = plugin ?? "core";
  const services = () => import("./context_services.ts");
  let questions: Questionnaire | undefined;
  const collections = async () => (await services()).collectionsFor(context, plugin);
  const contextForHooks = (name: string) => createContext(frontend, name, () => {}, invoke);
  const context: Context = {
    registry,
    via,
    cwd,
    branch,
    deadline,
    isOffline,
    setExitCode,
    get signal() {
      return frontend.signal;
    },
    get prompt() {
      return frontend.prompt;
    },
    get actor() {
      if (via === "viewer") return LOCAL_PERSON;
      return via === "mcp" ? localAgent(frontend.client?.tool) : actorOfShell();
    },
    get client() {
      return frontend.client ?? (via === "viewer" ? undefined : clientOfShell(cwd));
    },
    get session() {
      return host.env("IDD_SESSION") || context.client?.session;
    },
    readStdin: via === "cli" ? readStdinText : undefined,
    progress: (...remark) => frontend.progress(...remark),
    now: () => new Date(),
    env: (name) => host.env(name),
    keepRunning(work, later) {
      if (frontend.keepRunning === undefined) {
        throw new Refusal("this command runs only from the command line");
      }
      frontend.keepRunning(work, later);
    },
    async invoke<Result>(name: string, input: object = {}, place: { cwd?: string; branch?: string } = {}) {
      // The caller's branch applies only in the caller's own project.
      const location = place.cwd === undefined
        ? { branch: place.branch ?? branch }
        : { cwd: realFolder(cwd, place.cwd), branch: place.branch };
      const { result, exitCode } = await invoke(name, input, {
        ...frontend,
        ...location,
        keepRunning: undefined,
      });
      return { result: result as Result, exitCode };
    },
    contributions: async (wanted) =>
      (await import("./contributions.ts")).contributionsOf(context, contextForHooks, wanted),
    hasProject: () =>
      openProject(context).then(() => true, (error) => {
        if (error instanceof CommandError && error.code === "no-project") return false;
        throw error;
      }),
    get questions() {
      return questions ??= new Questionnaire(() => openProject(context), context, plugin);
    },
    collections: {
      read: async (name) => (await collections()).read(name),
      purged: async () => (await collections()).purged(),
      update: async (change, options) => (await collections()).update(change, options),
    } satisfies Collections,
    files: filesFrom(cwd),
    checkout: async () => (await services()).checkoutFor(context),
    run: async (...args) => (await services()).runProcess(context, ...args),
    settings: {
      read() {
        const repository = findRepository(cwd);
        return (repository && readSettings(repository).owners?.[settingsOwner]) ?? {};
      },
      update: (change) =>
        updateSettings(requireRepository(context), (all) => ({
          ...all,
          owners: { ...all.owners, [settingsOwner]: change(all.owners?.[settingsOwner] ?? {}) },
        })),
    },
    findCredentials,
    sha256: (text) => host.sha256(text),
  };
  return context;
}
