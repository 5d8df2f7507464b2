// Finds out which commands and hooks a plugin offers, for `idd plugin check` and `idd plugin add`. The only
// way to find out is to run the plugin's module.
import { CommandError, Refusal } from "../../errors.ts";
import { host } from "../../host/mod.ts";
import { join } from "../../host/path.ts";
import { API_VERSION } from "../define.ts";
import { describeCommand } from "../describe.ts";
import type { CommandDefinition, Context } from "../types.ts";
import { timeLimitSeconds, withTimeLimit } from "./guard.ts";
import type { Offer } from "./installed.ts";
import { evaluatePlugin } from "./load.ts";
import type { PluginSource } from "./source.ts";

/** A child process gets this many times the plugin's time limit, since idd itself has to start first. */
const CHILD_TIME_FACTOR = 2;

/** Runs the plugin in this process. `schemaOf` converts a command's input to JSON Schema. */
export async function examine(
  { text, hash }: PluginSource,
  api: object,
  schemaOf: (command: CommandDefinition) => Record<string, unknown>,
): Promise<Offer> {
  const plugin = await evaluatePlugin(text, hash, api);
  return {
    name: plugin.name,
    apiVersion: API_VERSION,
    hooks: (["describe", "listings", "check"] as const).filter((hook) => plugin[hook] !== undefined),
    commands: plugin.commands.map((command) => ({
      ...describeCommand(command, plugin.name),
      inputSchema: schemaOf(command),
    })),
  };
}

/**
 * Parses the child's result. It is on the last line, because the plugin may have printed something as it
 * loaded.
 */
function lastJsonLine(output: string): { error?: { message: string } } | undefined {
  try {
    return JSON.parse(output.trimEnd().split("\n").at(-1)!);
  } catch {
    return undefined;
  }
}

/**
 * Runs the plugin in a child process, through `idd plugin check`. Only a separate process can stop a plugin
 * that loops for ever as it loads, or notice one that exits.
 */
export async function examineInChildProcess(
  { text }: PluginSource,
  context: Pick<Context, "run">,
): Promise<Offer> {
  const folder = host.makeTempFolder("idd-plugin-");
  const copy = join(folder, "plugin.js");
  const stop = new AbortController();
  try {
    host.writeFile(copy, text);
    const [program, ...args] = [...host.selfCommand(), "plugin", "check", copy, "--yes", "--json"];
    const running = context.run(program!, args, { signal: stop.signal });
    const { code, stdout } = await withTimeLimit(timeLimitSeconds() * CHILD_TIME_FACTOR, "it", running).catch(
      async (error) => {
        stop.abort();
        await running.catch(() => {});
        const isTimeout = error.name === "Error" && !(error instanceof CommandError);
        throw isTimeout ? new Refusal(`failed to load: ${error.message}`) : error;
      },
    );
    const reply = lastJsonLine(stdout);
    if (reply?.error) {
      // The child's messages name the temporary copy, which means nothing to the user.
      throw new Refusal(reply.error.message.replaceAll(`${host.realPath(copy)}: `, "").split("\n"));
    }
    if (code === 0 && reply && "commands" in reply) return reply as Offer;
    throw new Refusal(`failed to load: it ended the process, with exit code ${code}`);
  } finally {
    host.remove(folder);
  }
}

/** Puts the plugin's path before each problem that `work` finds with it. */
export async function withPluginPath<T>({ path }: PluginSource, work: Promise<T>): Promise<T> {
  try {
    return await work;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new Refusal(error.message.split("\n").map((line) => `${path}: ${line}`), { code: "plugin" });
  }
}
