// Wraps an outside plugin, so that its errors name it and its hooks have a time limit.
import * as v from "valibot";
import { CommandError, Failure, toCommandError } from "../../errors.ts";
import { host } from "../../host/mod.ts";
import { Digest } from "../../model/fields.ts";
import { problemsOf } from "../../model/problems.ts";
import type { CommandDefinition } from "../types.ts";
import type { OutsidePlugin } from "./shape.ts";

const MaybeText = v.optional(v.string());
const MaybeTexts = v.optional(v.array(v.string()));
const Description = {
  kind: v.string(),
  title: v.string(),
  text: v.string(),
  time: v.optional(v.string()),
  status: v.optional(v.string()),
  page: v.optional(v.function()),
  from: v.optional(Digest),
  stands: v.optional(v.object({
    decision: MaybeText,
    options: MaybeTexts,
    reason: MaybeText,
    by: MaybeText,
    unconfirmed: v.optional(v.boolean()),
    paths: MaybeTexts,
    branch: MaybeText,
    session: MaybeText,
  })),
};
const RETURNS = {
  render: v.string(),
  describe: v.optional(v.object(Description)),
  listings: v.array(v.object({ id: v.string(), ...Description })),
  check: v.array(v.string()),
};

/** How long a plugin may take to load, or to list its records for a search. */
export function timeLimitSeconds(): number {
  const seconds = Number(host.env("IDD_PLUGIN_SECONDS"));
  return seconds > 0 && seconds <= 3600 ? seconds : 5;
}

export async function within<T>(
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

/** What was thrown. Given the plugin's hash, it adds the line for the author, if the stack trace has one. */
export function explain(error: unknown, hash?: string): string {
  if (!(error instanceof Error)) {
    return `it threw ${typeof error === "string" ? error : "a value that is no Error"}`;
  }
  const line = hash && error.stack?.split(`${traceName(hash)}:`)[1]?.match(/^\d+/)?.[0];
  const message = error.message.replace(/data:text\/javascript,\S*/g, "the plugin");
  return `${error.name === "Error" ? "" : `${error.name}: `}${message}${line ? ` (line ${line})` : ""}`;
}

export interface GuardedPlugin extends OutsidePlugin {
  /** Runs `work`, and reports what it throws as a fault of this plugin. */
  guard<T>(work: () => T): T;
}

export function guarded(plugin: OutsidePlugin, hash: string): GuardedPlugin {
  function rethrow(error: unknown): never {
    // The API's errors are thrown on purpose, and an interruption is the user's.
    if (error instanceof CommandError || toCommandError(error).code === "interrupted") throw error;
    throw new Failure(`plugin ${plugin.name}: ${explain(error, hash)}`, {
      code: "plugin",
      hint: "Report this to the plugin's author. `idd plugin list` shows where it came from.",
    });
  }
  function guard<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      rethrow(error);
    }
  }
  function checkResult<T>(part: keyof typeof RETURNS, value: T): T {
    const [problem] = problemsOf(RETURNS[part], value);
    if (problem !== undefined) throw new Error(`what ${part} returned is wrong: ${problem}`);
    return value;
  }
  async function runHook<T>(
    hook: "listings" | "check",
    seconds: number,
    work: () => T | Promise<T>,
  ): Promise<T> {
    try {
      return checkResult(hook, await within(seconds, hook, work()));
    } catch (error) {
      rethrow(error);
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
        rethrow(error);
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
    check: check && ((context) => runHook("check", timeLimitSeconds() * 12, () => check(context))),
  };
}
