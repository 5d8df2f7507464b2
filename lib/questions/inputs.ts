// Inputs that several workflow commands take.
import * as v from "valibot";
import { Refusal } from "../errors.ts";
import { about, SessionId } from "../model/records/fields.ts";
import { problemsOf } from "../model/format/problems.ts";
import type { Caller } from "../project/caller.ts";

export const IdPrefix = v.pipe(
  v.string(),
  v.regex(/^[0-9a-fA-F]{4,64}$/, "must be an id, or at least its first 4 characters"),
);

export const Session = about("Your agent session (default: IDD_SESSION)", v.optional(SessionId));

/** An input that is false unless it is given. */
export function flag(description: string): v.OptionalSchema<v.BooleanSchema<undefined>, false> {
  return about(description, v.optional(v.boolean(), false));
}

export const Timeout = about(
  "Wait at most this many seconds, then exit 3",
  v.optional(v.pipe(v.number(), v.minValue(0, "must not be negative"))),
);

export const WAIT_INPUTS = {
  wait: flag("Block until a person has answered"),
  timeout: Timeout,
  acceptUnpublished: flag("Wake on an answer that has not reached the remote yet"),
};

export function sessionOf(
  given: string | undefined,
  context: { session?: string },
): string | undefined {
  const session = given ?? context.session;
  const [problem] = session === undefined ? [] : problemsOf(SessionId, session);
  if (problem !== undefined) throw new Refusal(`IDD_SESSION ${problem}`, { code: "invalid-input" });
  return session;
}

/** Whether a person runs the command. A caller that names an agent session counts as an agent. */
export function isPerson({ actor, session }: Pick<Caller, "actor" | "session">): boolean {
  return actor.kind === "person" && session === undefined;
}

/** Whether a person has agreed at a prompt that ends in `[y/N]`. */
export function isYes(reply: string | undefined): boolean {
  return /^y(es)?$/i.test(reply?.trim() ?? "");
}
