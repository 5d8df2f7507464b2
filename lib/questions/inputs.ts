// The inputs that several commands share: their schemas, and the rules for reading them.
import * as v from "valibot";
import { Refusal } from "../errors.ts";
import { problemsOf } from "../model/format/problems.ts";
import { about, SessionId } from "../model/records/fields.ts";
import type { Caller } from "../project/caller.ts";

/** An id, or enough of its start to tell it from the others. */
export const IdPrefix = v.pipe(
  v.string(),
  v.regex(/^[0-9a-fA-F]{4,64}$/, "must be an id, or at least its first 4 characters"),
);

/** Like `IdPrefix`, or else a decision's id, which has whatever form its plugin gives it. */
export const QuestionOrDecisionId = v.pipe(
  v.string(),
  v.nonEmpty("must not be empty"),
  v.maxLength(1000, "is too long for an id"),
);

/** The input `--session`, which is the name that an agent goes by. */
export const Session = about("Your agent session (default: IDD_SESSION)", v.optional(SessionId));

/** An input that is false unless it is given. */
export function flag(description: string): v.OptionalSchema<v.BooleanSchema<undefined>, false> {
  return about(description, v.optional(v.boolean(), false));
}

/** The input `--timeout`. */
export const Timeout = about(
  "Wait at most this many seconds, then exit 3",
  v.optional(v.pipe(v.number(), v.minValue(0, "must not be negative"))),
);

/** The inputs of a command that can wait for an answer. */
export const WAIT_INPUTS = {
  wait: flag("Block until a person has answered"),
  timeout: Timeout,
  acceptUnpublished: flag("Wake on an answer that has not reached the remote yet"),
};

/** Returns the given session, or else the caller's. That comes from the environment, so no schema has checked it. */
export function sessionOf(given: string | undefined, caller: Pick<Caller, "session">): string | undefined {
  const session = given ?? caller.session;
  if (session === undefined) return undefined;
  const [problem] = problemsOf(SessionId, session);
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
