import { about, defineCommand, isObject, Refusal, shortId, v } from "../../lib/api.ts";
import { adviceOn, TOOL_TIMEOUT } from "../../lib/mcp/advice.ts";
import { DIGEST_ADVICE, digestText } from "../../lib/memory/search/digest.ts";
import { LooseOption, type QuestionInput, readDrafts } from "../../lib/model/operations/ask_input.ts";
import { KINDS } from "../../lib/model/records/draft.ts";
import { openProject } from "../../lib/project/project.ts";
import { withUntoldReason } from "../../lib/questions/announce.ts";
import { ask } from "../../lib/questions/ask/ask.ts";
import type { Asked } from "../../lib/questions/ask/types.ts";
import { IdPrefix, Session, WAIT_INPUTS } from "../../lib/questions/inputs.ts";
import { guidanceLines } from "../../lib/questions/text/asked.ts";
import { threadLines } from "../../lib/questions/text/comments.ts";
import { outcomeLines } from "../../lib/questions/text/outcome.ts";
import { callerOf } from "../../lib/registry/context.ts";

/** If one of these is given, the question comes from the flags and not from a JSON document. */
const WORDING_MEMBERS = ["title", "body", "options"] as const;

export default defineCommand({
  name: "ask",
  summary: "Put a question to a person",
  description:
    "Records, commits and publishes the question. Asking the same again is safe: you get the same id, " +
    "and the answer if there is one. Similar earlier questions are listed with their answers; if one settles " +
    "yours, withdraw yours. The person has not seen your work, so include all that they need to decide.",
  section: "agents",
  effect: "write",
  needs: "project",
  mcp: {
    description:
      "Ask a person, who has not seen your work. Asking again is safe, and gives the answer if there " +
      'is one. The first try may give `earlier` decisions instead. While "open", use `show` with `wait`.',
    members: {
      timeout: TOOL_TIMEOUT,
      kind: "Pick one (default), pick many, or write",
      to: "Who should answer",
      assume: "If cheap to undo: the key (A, B…) that you go on with",
      paths: "Files or globs that it governs",
      attachments: "Image files",
      key: "Idempotency key",
      replaces: "A question's id",
    },
    hidden: ["questions", "unlessDecided"],
    required: ["title"],
    needsCheckout: ["attachments"],
    destructive: false,
    idempotent: true,
  },
  input: v.strictObject({
    title: about("The question, in one line", v.optional(v.string())),
    body: about("What you found, where, and what depends on it. Markdown", v.optional(v.string())),
    kind: about(
      "The person picks one option (default), picks many, or writes a text",
      v.optional(v.picklist(KINDS)),
    ),
    options: about("Two to eight. 'None of the above' is added", v.optional(v.array(LooseOption))),
    to: about("The person who should answer", v.optional(v.string())),
    assume: about(
      "The key (A, B…) of the option that you assume until a person answers",
      v.optional(v.string()),
    ),
    paths: about("Files, folders or globs that the decision governs", v.optional(v.array(v.string()))),
    attachments: about("Up to five PNG, JPEG or WebP files", v.optional(v.array(v.string()))),
    questions: about(
      "Without --title: a JSON object with these members, or an array of them",
      v.optional(v.unknown()),
    ),
    key: about(
      "Questions with the same key are one question, whatever their wording",
      v.optional(v.string()),
    ),
    replaces: about("The id of a question that this one supersedes", v.optional(IdPrefix)),
    unlessDecided: about(
      "If there are earlier decisions that your session has not seen, list them and exit 3 instead of asking. " +
        "If you then ask again, the question is asked",
      v.optional(v.boolean()),
    ),
    session: Session,
    ...WAIT_INPUTS,
  }),
  flags: { options: "option", paths: "path", attachments: "attach" },
  stdin: { member: "questions", unless: WORDING_MEMBERS },
  examples: [
    {
      about: "Ask, and go on working",
      argv: [
        "--title",
        "When is the form saved?",
        "--body",
        "It has one field.",
        "--option",
        "On click",
        "--option",
        "On Enter",
      ],
    },
    {
      about: "Ask from a file, and wait up to ten minutes",
      argv: ["--file", "question.json", "--wait", "--timeout", "600"],
    },
  ],
  async run(input, context) {
    const {
      questions: document,
      replaces,
      unlessDecided,
      session,
      wait,
      timeout,
      acceptUnpublished,
      ...flags
    } = input;
    const questions = questionsFrom(document, flags);
    const project = await openProject(context);
    const caller = callerOf(context);
    const request = { session, replaces, unlessDecided: unlessDecided ?? context.via === "mcp" };
    const shouldWait = wait || timeout !== undefined;

    let asked;
    if (shouldWait) {
      // Waiting needs the sync loop and presence, which most questions are asked without.
      const { askAndWait } = await import("../../lib/questions/ask/ask_and_wait.ts");
      const options = { timeoutSeconds: timeout, acceptUnpublished, untilComment: true, showStatus: true };
      asked = await askAndWait(project, caller, questions, request, options);
    } else {
      asked = await ask(project, caller, questions, request);
    }

    if ("earlier" in asked) {
      // Nothing was asked, because there are earlier decisions to read first.
      if (context.via === "cli") context.progress(DIGEST_ADVICE);
      context.setExitCode(3);
      return asked;
    }
    const isStillOpen = asked.some(({ state, refused }) => state === "open" && !refused);
    if (shouldWait && isStillOpen) context.setExitCode(3);
    return Array.isArray(document) ? asked : withUntoldReason(project, context, asked[0]!);
  },
  advise(asked) {
    if (Array.isArray(asked)) return undefined;
    return "earlier" in asked ? { next: DIGEST_ADVICE } : adviceOn(asked);
  },
  render(asked) {
    if ("earlier" in asked) return digestText(asked);
    return [asked].flat().map(askedText).join("\n");
  },
});

/** Combines the JSON document, which holds one question or an array of them, with the flags. */
function questionsFrom(document: unknown, flags: object): QuestionInput[] {
  if (document !== undefined && WORDING_MEMBERS.some((member) => member in flags)) {
    throw new Refusal("give the question either as a document or as title, body and options, not both");
  }
  // A flag such as --to applies to each question of the document that does not say otherwise.
  const withFlags = (question: unknown = {}) => isObject(question) ? { ...flags, ...question } : question;
  const combined = Array.isArray(document) ? document.map(withFlags) : withFlags(document);
  // This refuses unknown members, which `ask` itself ignores for the sake of plugins.
  readDrafts(combined);
  return [combined].flat() as QuestionInput[];
}

function askedText(asked: Asked & { replaces?: string }): string {
  const { id, state, created, branch, replaces, setAside } = asked;
  const remarks: string[] = [];
  if (!created) remarks.push(branch === undefined ? "asked before" : `asked before on ${branch}`);
  if (replaces !== undefined) remarks.push(`replaces ${shortId(replaces)}`);
  const heading = remarks.length === 0 ? `${id}  ${state}` : `${id}  ${state} (${remarks.join(", ")})`;
  const lines = [heading, ...threadLines(asked), ...outcomeLines(asked)];
  if (state === "open" && !setAside && !asked.strandedBecause) lines.push(...guidanceLines(asked));
  return lines.join("\n");
}
