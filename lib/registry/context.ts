// Creates the context that a running command receives: its caller, and its access to questions, files, settings and
// other commands. All of it comes from the front end, and every member that writes checks the caller's permission.
// Only the entry point in invoke.ts creates a context.
import { CommandError, Refusal } from "../errors.ts";
import { host } from "../host/mod.ts";
import { findCredentials } from "../model/text/credentials.ts";
import { isLocal, requirePermission } from "../project/actor.ts";
import type { Caller } from "../project/caller.ts";
import { openProject, requireRepository } from "../project/project.ts";
import { lazyQuestionnaire } from "../questions/lazy_questionnaire.ts";
import { findRepository } from "../storage/git/repository.ts";
import { readSettings, updateSettings } from "../storage/settings.ts";
import { filesFor, realFolder } from "./files.ts";
import type { Frontend } from "./frontend.ts";
import { requireLocal, withPermissionChecks } from "./permissions.ts";
import type { Collections, Context, Outcome, Questions } from "./types.ts";

export interface ContextOptions {
  /** The plugin whose collections, keys and settings the command uses. A built-in command has none. */
  plugin?: string;
  setExitCode?: Context["setExitCode"];
  /** Runs another command through the entry point. It is passed in because importing it would make a cycle. */
  invoke(name: string, input: object, frontend: Frontend): Promise<Outcome>;
}

/** Most commands use none of these services, so their code is loaded on first use. */
const loadServices = () => import("./context_services.ts");

export function createContext(frontend: Frontend, options: ContextOptions): Context {
  const { registry, via, actor, permissions, cwd, branch, project } = frontend;
  const { plugin, setExitCode = () => {}, invoke } = options;
  let questions: Questions | undefined;
  const context: Context = {
    registry,
    via,
    actor,
    permissions,
    cwd,
    branch,
    project,
    deadline: frontend.deadline,
    isOffline: frontend.isOffline,
    keepsInSync: frontend.keepsInSync,
    readStdin: frontend.readStdin,
    setExitCode,
    // The command line works these four out only when a command asks for them.
    get signal() {
      return frontend.signal;
    },
    get prompt() {
      return frontend.prompt;
    },
    get client() {
      return frontend.client;
    },
    get session() {
      return frontend.session;
    },
    readAttachment: frontend.readAttachment && ((name) => frontend.readAttachment!(name, cwd)),
    progress: (...remark) => frontend.progress(...remark),
    now: () => new Date(),
    env: (name) => isLocal(actor) ? host.env(name) : undefined,
    keepRunning(work, later) {
      if (frontend.keepRunning === undefined) {
        throw new Refusal("this command runs only from the command line");
      }
      frontend.keepRunning(work, later);
    },
    async invoke<Result>(name: string, input: object = {}, target: InvokeTarget = {}) {
      const { result, exitCode } = await invoke(name, input, nestedFrontend(frontend, target));
      return { result: result as Result, exitCode };
    },
    async contributions(wanted) {
      // This loads the plugins, which only commands that search or list decisions need.
      const { contributionsOf } = await import("./contributions.ts");
      return contributionsOf(context, (plugin) => createContext(frontend, { plugin, invoke }), wanted);
    },
    hasProject: () => hasProject(context),
    get questions() {
      questions ??= questionsFor(context, plugin);
      return questions;
    },
    get collections() {
      return collectionsFor(context, plugin);
    },
    get settings() {
      return settingsFor(context, plugin ?? "core");
    },
    files: filesFor(actor, cwd),
    checkout: async () => (await loadServices()).checkoutFor(context),
    async run(...args) {
      requireLocal(actor, "run a program");
      return (await loadServices()).runProcess(context, ...args);
    },
    findCredentials,
    sha256: (text) => host.sha256(text),
  };
  return context;
}

/** Where one command runs another. By default that is in its own project. */
interface InvokeTarget {
  cwd?: string;
  branch?: string;
}

/** A command that another one runs has the same actor and permissions. */
function nestedFrontend(frontend: Frontend, { cwd, branch }: InvokeTarget): Frontend {
  const nested = { ...frontend, keepRunning: undefined };
  if (cwd === undefined) return branch === undefined ? nested : { ...nested, branch, project: undefined };
  requireLocal(frontend.actor, "use another folder");
  // The caller's branch applies only in the caller's own project.
  return { ...nested, cwd: realFolder(frontend.cwd, cwd), branch, project: undefined };
}

async function hasProject(context: Context): Promise<boolean> {
  try {
    await openProject(context);
    return true;
  } catch (error) {
    if (error instanceof CommandError && error.code === "no-project") return false;
    throw error;
  }
}

/**
 * The caller to give to code that resolves paths. A remote actor's paths are relative to the repository's top, and are
 * never looked up in a folder of the server, so that caller has no folder.
 */
export function callerOf(context: Context): Caller {
  if (isLocal(context.actor)) return context;
  const { actor, client, session, via, deadline, keepsInSync, signal } = context;
  const { progress, now, readAttachment, setExitCode, contributions } = context;
  const methods = { progress, now, readAttachment, setExitCode, contributions };
  return { actor, client, session, via, deadline, keepsInSync, signal, ...methods };
}

function questionsFor(context: Context, plugin: string | undefined): Questions {
  const caller = callerOf(context);
  return withPermissionChecks(lazyQuestionnaire(() => openProject(context), caller, plugin), context);
}

function collectionsFor(context: Context, plugin: string | undefined): Collections {
  const load = async () => (await loadServices()).collectionsFor(context, plugin);
  return {
    read: async (name) => (await load()).read(name),
    purged: async () => (await load()).purged(),
    async update(change, options) {
      requirePermission(context, "ask");
      return (await load()).update(change, options);
    },
  };
}

/** `owner` is a plugin's name, or "core" for idd's own settings. */
function settingsFor(context: Context, owner: string): Context["settings"] {
  return {
    read() {
      const repository = findRepository(context.cwd);
      return (repository && readSettings(repository).owners?.[owner]) ?? {};
    },
    async update(change) {
      requirePermission(context, "ask");
      requireLocal(context.actor, "change a setting");
      await updateSettings(requireRepository(context), (all) => ({
        ...all,
        owners: { ...all.owners, [owner]: change(all.owners?.[owner] ?? {}) },
      }));
    },
  };
}
