// Where a command that ships with idd needs other words as a tool than on the command line.
import type { ToolAnnotations } from "@modelcontextprotocol/server";

export interface Tailoring {
  /** Follows the command's own description. */
  advice?: string;
  /** Members that the schema leaves out, to keep it short. They are still accepted. */
  hidden?: readonly string[];
  required?: string[];
  annotations?: ToolAnnotations;
  /** What a result that is "not yet" calls for. */
  whenNotYet?: string;
}

/** A questionnaire can hold thousands of records, and a model's context cannot. */
const mayBeLong: Tailoring = {
  advice: "There may be thousands: set `limit` unless you need them all, or use `search`.",
};

const WAITING = 'A wait ends within 50 seconds. If the state is still "open", nobody has answered: ' +
  "call `show` with the id and `wait` again, or go on with other work. Never guess the answer.";

const STILL_OPEN =
  "Still open: nobody has answered yet. Call `show` with this id and `wait` to keep waiting.";

const repeatable: ToolAnnotations = { destructiveHint: false, idempotentHint: true };

export const TAILORINGS: ReadonlyMap<string, Tailoring> = new Map(Object.entries({
  ask: {
    advice: WAITING,
    hidden: ["questions", "acceptUnpublished"],
    required: ["title", "body", "options"],
    annotations: repeatable,
    whenNotYet: STILL_OPEN,
  },
  show: { advice: WAITING, whenNotYet: STILL_OPEN },
  list: mayBeLong,
  inbox: { annotations: { destructiveHint: false, idempotentHint: false } },
  done: { annotations: repeatable },
  withdraw: { annotations: { destructiveHint: true, idempotentHint: true } },
  guide: { hidden: ["cwd"] },
  "decision add": { hidden: ["record"] },
  "decision list": mayBeLong,
}));

/** By member, for every built-in command. The command line's words speak of variables. */
export const MEMBER_DESCRIPTIONS: ReadonlyMap<string, string> = new Map(Object.entries({
  session: "Leave out, unless you were given a session name",
}));
