// Wraps the commands and hooks of an installed plugin, so that its errors name it, its results are checked,
// and its hooks have a time limit. This protects idd from a plugin's mistakes; it is not a sandbox.
import * as v from "valibot";
import { CommandError, Failure, toCommandError } from "../../errors.ts";
import { host } from "../../host/mod.ts";
import { Digest } from "../../model/records/fields.ts";
import { problemsOf } from "../../model/format/problems.ts";
import type { CommandDefinition } from "../types.ts";
import type { OutsidePlugin } from "./validate.ts";

const OptionalString = v.optional(v.string());
const OptionalStrings = v.optional(v.array(v.string()));
/** The members by which a plugin describes a record. `stands` is present if the record is a decision. */
const DESCRIPTION_MEMBERS = {
  kind: v.string(),
  title: v.string(),
  text: v.string(),
  time: v.optional(v.string()),
  status: v.optional(v.string()),
  page: v.optional(v.function()),
  from: v.optional(Digest),
  stands: v.optional(v.object({
    decision: OptionalString,
    options: OptionalStrings,
    reason: OptionalString,
    by: OptionalString,
    unconfirmed: v.optional(v.boolean()),
    paths: OptionalStrings,
    predecessors: v.optional(
      v.array(
        v.object({ id: v.string(), text: v.string(), paths: OptionalStrings, from: v.optional(Digest) }),
      ),
    ),
    wouldReplace: OptionalStrings,
    branch: OptionalString,
    session: OptionalString,
  })),
};
/** What each of a plugin's functions must return. */
const RESULT_SCHEMAS = {
  render: v.string(),
  describe: v.optional(v.object(DESCRIPTION_MEMBERS)),
  listings: v.array(v.object({ id: v.string(), ...DESCRIPTION_MEMBERS })),
  check: v.array(v.string()),
};

/** A `check` hook may take this many times the usual time limit. */
const CHECK_TIME_FACTOR = 12;

/** How long a plugin may take to load, or to list its records for a search. */
export function timeLimitSeconds(): number {
  const seconds = Number(host.env("IDD_PLUGIN_SECONDS"));
  return seconds > 0 && seconds <= 3600 ? seconds : 5;
}

/**
 * Waits for `work`, but throws "<what> did not finish" after the time limit. The work itself is not stopped.
 */
export async function withTimeLimit<T>(
  seconds: number,
  what: string,
  work: T | Promise<T>,
): Promise<T> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const expiry = new Promise<never>((_, reject) => {
    timer = setTimeout(
      () => reject(new Error(`${what} did not finish in ${seconds} seconds`)),
      seconds * 1000,
    );
  });
  return await Promise.race([work, expiry]).finally(() => clearTimeout(timer));
}

/** The name under which a plugin's code shows in stack traces. */
export const traceName = (hash: string): string => `plugin-${hash.slice(0, 10)}.js`;

/** Describes what a plugin threw. Given the plugin's hash, it adds the line number from the stack trace. */
export function describeThrown(error: unknown, hash?: string): string {
  if (typeof error === "string") return `it threw ${error}`;
  if (!(error instanceof Error)) return "it threw a value that is not an Error";
  const line = hash && error.stack?.split(`${traceName(hash)}:`)[1]?.match(/^\d+/)?.[0];
  // The plugin is imported from a data URL, which would put all its code in the message.
  const message = error.message.replace(/data:text\/javascript,\S*/g, "the plugin");
  const prefix = error.name === "Error" ? "" : `${error.name}: `;
  const suffix = line ? ` (line ${line})` : "";
  return prefix + message + suffix;
}

export interface GuardedPlugin extends OutsidePlugin {
  /** Runs `work`, and reports what it throws as a fault of this plugin. */
  guard<T>(work: () => T): T;
}

/** Returns the same plugin with every command and hook wrapped. */
export function guardPlugin(plugin: OutsidePlugin, hash: string): GuardedPlugin {
  function throwAsPluginFault(error: unknown): never {
    // The API's errors are thrown on purpose, and an interruption comes from the user. Neither is a fault.
    if (error instanceof CommandError || toCommandError(error).code === "interrupted") throw error;
    throw new Failure(`plugin ${plugin.name}: ${describeThrown(error, hash)}`, {
      code: "plugin",
      hint: "Report this to the plugin's author. `idd plugin list` shows where it came from.",
    });
  }
  function guard<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      throwAsPluginFault(error);
    }
  }
  function checkResult<T>(part: keyof typeof RESULT_SCHEMAS, value: T): T {
    const [problem] = problemsOf(RESULT_SCHEMAS[part], value);
    if (problem !== undefined) throw new Error(`what ${part} returned is wrong: ${problem}`);
    return value;
  }
  async function runHook<T>(
    hook: "listings" | "check",
    seconds: number,
    work: () => T | Promise<T>,
  ): Promise<T> {
    try {
      return checkResult(hook, await withTimeLimit(seconds, hook, work()));
    } catch (error) {
      throwAsPluginFault(error);
    }
  }
  const guardCommand = (command: CommandDefinition): CommandDefinition => ({
    ...command,
    async run(input, context) {
      // With nothing pending, the runtime would end a `run` that never settles as if it had succeeded.
      const stayAlive = setInterval(() => {}, 3_600_000);
      try {
        const result = await command.run(input, context);
        // This throws for a result that JSON cannot hold.
        JSON.stringify(result);
        return result;
      } catch (error) {
        throwAsPluginFault(error);
      } finally {
        clearInterval(stayAlive);
      }
    },
    render: (result, input) => guard(() => checkResult("render", command.render(result, input))),
  });
  const { name, commands, describe, listings, check } = plugin;
  return {
    name,
    guard,
    commands: commands.map(guardCommand),
    describe: describe && ((...args) => guard(() => checkResult("describe", describe(...args)))),
    listings: listings && ((context) => runHook("listings", timeLimitSeconds(), () => listings(context))),
    check: check &&
      ((context) => runHook("check", timeLimitSeconds() * CHECK_TIME_FACTOR, () => check(context))),
  };
}
