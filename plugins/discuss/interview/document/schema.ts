// The schema of the document: the JSON that the agent sends to `idd discuss` during the interview about a
// phase. All members are optional, because each run of the command asks only for what
// the interview needs next.
import { about, oneLine, v } from "../../../../lib/api.ts";
import { normalizeWords } from "../../jdi/markdown_text.ts";
import { HUMAN_CONFIRMATION } from "../../jdi/verify_line.ts";
import { textSchema } from "../../text_schema.ts";

/** The most gray areas and constraints that a phase may have together. */
export const MAX_DECISIONS = 5;
/** The most items that the agent may propose, unless the phase's brief lists more criteria. */
export const MAX_CANDIDATES = 5;
/** The most items in a phase's Definition of Done. */
export const MAX_ITEMS = 10;
/** The keys of a question's options, in order. A question cannot have more options than this. */
export const OPTION_KEYS = ["A", "B", "C", "D"] as const;

const SPLIT_ADVICE = "more means that the phase is too large, so split it";

/** A decision that the phase leaves open, as a question for the person. */
export const GrayArea = v.strictObject({
  title: about("The question, in one line", textSchema(300)),
  body: about("What the person must know to choose; they have not seen your work", textSchema(4000)),
  options: about(
    "Specific choices; the chosen one becomes the decision's text",
    v.pipe(
      v.array(textSchema(500)),
      v.check(({ length }) => length >= 2 && length <= OPTION_KEYS.length, "must hold two to four choices"),
      v.check(
        (options) => new Set(options.map((text) => text.trim())).size === options.length,
        "must all differ",
      ),
    ),
  ),
  paths: about("The files, folders or globs that the decision governs", optionalList(textSchema(1000), 50)),
  recommended: about("Your choice, A for the first; --auto takes it", v.optional(v.picklist(OPTION_KEYS))),
});

const Command = v.pipe(
  textSchema(4000),
  v.check(
    (command) => !/[\p{Cc}\u2028\u2029]/u.test(command.trim()),
    "must be one line, with no control characters",
  ),
  v.check(
    (command) => !commandIn(command)?.includes("`"),
    "must hold no backtick; use $(…), or \\x60 for the character",
  ),
);

/**
 * Returns the command in an item's `verify`, without any backticks around it. Returns undefined
 * if there is none.
 */
export function commandIn(verify: string | undefined): string | undefined {
  const command = verify?.trim().replace(/^`(.*)`$/s, "$1").trim();
  if (!command || normalizeWords(command) === HUMAN_CONFIRMATION) return undefined;
  return command;
}

/** Brings an item into the form in which it is stored and compared. */
export function normalizeItem({ text, verify, evidence }: Item): Item {
  return { text: oneLine(text), verify: commandIn(verify), evidence };
}

/** An item of the Definition of Done: something that must be true when the phase is finished. */
export const Item = v.strictObject({
  text: about("What is true when the phase is done", textSchema(1000)),
  verify: about("One line of bash that exits 0 only if it is true", v.optional(Command)),
  evidence: about("In place of verify: what a person looks at to confirm it", v.optional(textSchema(1000))),
});

function optionalList<Schema extends v.GenericSchema>(item: Schema, maxLength: number, advice?: string) {
  const message = `must hold at most ${maxLength}${advice ? `; ${advice}` : ""}`;
  return v.optional(v.pipe(v.array(item), v.maxLength(maxLength, message)));
}

const Remarks = v.strictObject({
  refs: about("Documents, paths and links that were cited", optionalList(textSchema(1000), 50)),
  todos: about("What came up and is outside this phase", optionalList(textSchema(1000), 50)),
  notes: about("What else helps the planner", optionalList(textSchema(2000), 20)),
});

/** What a person's free text asks for, as the agent has structured it. */
export const AgentForm = v.strictObject({
  decision: about("With for: what the person's words decide", v.optional(textSchema(1000))),
  items: about(
    "With for: the items that the person's words or a changed decision ask for",
    optionalList(Item, MAX_ITEMS),
  ),
  remove: about("With for: the texts of listed items that are to go", optionalList(textSchema(1000), 50)),
  stop: about("With for: the person wants no more questions in this stage", v.optional(v.boolean())),
  ...Remarks.entries,
});

/**
 * Says what is wrong with the way an item is checked. An item made from a person's words does not need a
 * check yet.
 */
export function checkProblem({ verify, evidence }: Partial<Item>, needsCheck: boolean): string | undefined {
  if (verify && evidence) return "must have verify or evidence, not both";
  if (needsCheck && !verify && !evidence) return "needs verify, a command, or else evidence for a person";
  return undefined;
}

/** The whole document. */
export const Document = v.strictObject({
  grayAreas: about(
    "Open decisions, the weightiest first",
    optionalList(GrayArea, MAX_DECISIONS, SPLIT_ADVICE),
  ),
  constraints: about(
    "With --brief: what the brief already decides",
    optionalList(textSchema(1000), MAX_DECISIONS, SPLIT_ADVICE),
  ),
  candidates: about("Proposed items for the Definition of Done", optionalList(Item, MAX_ITEMS, SPLIT_ADVICE)),
  for: about("The id of the words or the review that this answers", v.optional(textSchema(64))),
  ...AgentForm.entries,
});

export type GrayArea = v.InferOutput<typeof GrayArea>;
export type Item = v.InferOutput<typeof Item>;
export type AgentForm = v.InferOutput<typeof AgentForm>;
export type Document = v.InferOutput<typeof Document>;
