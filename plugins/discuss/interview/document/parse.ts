// Parses the document, the JSON that the agent sends to `idd discuss`. A document that breaks the schema is
// not rejected here. It is repaired enough for the interview's own checks to run, so that one error can list
// every problem.
import { toJsonSchema } from "@valibot/to-json-schema";
import { isObject, problemsOf, Refusal, v } from "../../../../lib/api.ts";
import { Document, OPTION_KEYS } from "./schema.ts";

const { $schema: _, ...documentSchema } = toJsonSchema(Document, {
  target: "draft-2020-12",
  typeMode: "input",
  errorMode: "ignore",
});

/**
 * The command's input schema. It accepts anything, and its metadata gives MCP clients the real JSON Schema.
 */
export const UncheckedDocument = v.pipe(v.unknown(), v.metadata(documentSchema));

const MAX_CHECKED_ENTRIES = 50;

/** Replaces a value of the wrong type with a unique text, so that it is not also reported as a repeat. */
const LenientText = v.fallback(v.string(), () => crypto.randomUUID());

function lenientList<Schema extends v.GenericSchema>(item: Schema) {
  const anyList = v.fallback(v.array(v.unknown()), []);
  const shortened = v.pipe(anyList, v.transform((entries) => entries.slice(0, MAX_CHECKED_ENTRIES)));
  return v.optional(v.pipe(shortened, v.array(item)));
}

function lenientObject<Entries extends v.ObjectEntries>(entries: Entries) {
  return v.pipe(v.fallback(v.looseObject({}), {}), v.object(entries));
}

const LenientItems = lenientList(
  lenientObject({ text: LenientText, verify: v.optional(LenientText), evidence: v.optional(LenientText) }),
);

/**
 * Never fails. It gives the members that the interview's checks look at the types that those checks expect.
 */
const LenientDocument = lenientObject({
  grayAreas: lenientList(lenientObject({
    title: LenientText,
    options: v.fallback(v.array(LenientText), [...OPTION_KEYS]),
    recommended: v.optional(v.fallback(v.picklist(OPTION_KEYS), "A")),
  })),
  constraints: lenientList(LenientText),
  candidates: LenientItems,
  for: v.optional(LenientText),
  decision: v.optional(LenientText),
  items: LenientItems,
  remove: lenientList(LenientText),
  stop: v.optional(v.fallback(v.boolean(), true)),
  todos: lenientList(LenientText),
});

/** A document, and the ways in which it breaks the schema. */
export interface ParsedDocument {
  /** If there are schema problems, this is a repaired copy that serves only to find further problems. */
  document: Document;
  schemaProblems: string[];
}

/** Throws only if the input is not a JSON object. */
export function parseDocument(given: unknown): ParsedDocument {
  if (!isObject(given)) throw new Refusal("the document must be a JSON object", { code: "invalid-input" });
  const schemaProblems = problemsOf(Document, given);
  const schema = schemaProblems.length === 0 ? Document : LenientDocument;
  return { document: v.parse(schema, given) as Document, schemaProblems };
}
