// Learning what a plugin offers, which takes running it.
import { CommandError, Refusal } from "../../errors.ts";
import { host } from "../../host/mod.ts";
import { join } from "../../host/path.ts";
import { API_VERSION } from "../define.ts";
import { describeCommand } from "../describe.ts";
import type { CommandDefinition, Context } from "../types.ts";
import { timeLimitSeconds, within } from "./guard.ts";
import type { Offer } from "./installed.ts";
import { evaluate } from "./load.ts";
import type { Source } from "./source.ts";

/** Time for another idd to start, on top of the plugin's own. */
const START_FACTOR = 2;

export async function examine(
  { text, hash }: Source,
  api: object,
  schemaOf: (command: CommandDefinition) => Record<string, unknown>,
): Promise<Offer> {
  const plugin = await evaluate(text, hash, api);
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

function lastJsonLine(output: string): { error?: { message: string } } | undefined {
  try {
    return JSON.parse(output.trimEnd().split("\n").at(-1)!);
  } catch {
    return undefined;
  }
}

/**
 * The same in another process, by `idd plugin check`. Only from outside can one stop a plugin that loops for ever
 * as it loads, or notice one that ends the process.
 */
export async function examineApart({ text }: Source, context: Pick<Context, "run">): Promise<Offer> {
  const folder = host.makeTempFolder("idd-plugin-");
  const copy = join(folder, "plugin.js");
  const stop = new AbortController();
  try {
    host.writeFile(copy, text);
    const [program, ...args] = [...host.selfCommand(), "plugin", "check", copy, "--yes", "--json"];
    const running = context.run(program!, args, { signal: stop.signal });
    const { code, stdout } = await within(timeLimitSeconds() * START_FACTOR, "it", running).catch(
      async (error) => {
        stop.abort();
        await running.catch(() => {});
        throw error.name === "Error" && !(error instanceof CommandError)
          ? new Refusal(`failed to load: ${error.message}`)
          : error;
      },
    );
    const reply = lastJsonLine(stdout);
    if (reply?.error) {
      throw new Refusal(reply.error.message.replaceAll(`${host.realPath(copy)}: `, "").split("\n"));
    }
    if (code === 0 && reply && "commands" in reply) return reply as Offer;
    throw new Refusal(`failed to load: it ended the process, with exit code ${code}`);
  } finally {
    host.remove(folder);
  }
}

/** Puts the plugin's path before each problem that `work` finds with it. */
export async function naming<T>({ path }: Source, work: Promise<T>): Promise<T> {
  try {
    return await work;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new Refusal(error.message.split("\n").map((line) => `${path}: ${line}`), { code: "plugin" });
  }
}
