import { about, defineCommand, isObject, oneLine, Refusal, shortId, v } from "../../lib/api.ts";
import { adviceOn, TOOL_TIMEOUT } from "../../lib/mcp/advice.ts";
import { LooseOption, type QuestionInput, readDrafts } from "../../lib/model/operations/ask_input.ts";
import { KINDS } from "../../lib/model/records/draft.ts";
import { DIGEST_ADVICE, digestText } from "../../lib/memory/search/digest.ts";
import type { Announced } from "../../lib/questions/announce.ts";
import type { Asked } from "../../lib/questions/ask.ts";
import { IdPrefix, Session, WAIT_INPUTS } from "../../lib/questions/inputs.ts";
import { outcomeLines, summaryLine, threadLines } from "../../lib/terminal/render.ts";

const WORDING = ["title", "body", "options"] as const;

/** Where an open question is answered, and what may settle it already. */
function guidance({ link, similar }: Asked & Announced): string[] {
  return [
    ...link === undefined ? [] : [`Answer at ${link}`],
    ...similar.length === 0
      ? []
      : ["Similar earlier questions:", ...similar.map((other) => `  ${summaryLine(other)}`)],
  ];
}

function renderAsked(asked: Asked & Announced & { replaces?: string }): string {
  const { id, state, created, branch, replaces } = asked;
  const remarks = [
    ...created ? [] : [branch === undefined ? "asked before" : `asked before on ${branch}`],
    ...replaces === undefined ? [] : [`replaces ${shortId(replaces)}`],
  ];
  return [
    `${id}  ${state}${remarks.length > 0 ? ` (${remarks.join(", ")})` : ""}`,
    ...threadLines(asked),
    ...outcomeLines(asked),
    ...state === "open" && !asked.setAside ? guidance(asked) : [],
  ].join("\n");
}

export default defineCommand({
  name: "ask",
  summary: "Put a question to a person",
  description:
    "Records, commits and publishes the question. Asking the same again is safe: you get the same id, " +
    "and the answer if there is one. Similar earlier questions are listed with their answers; if one settles " +
    "yours, withdraw yours. The person has not seen your work, so make the question stand on its own.",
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
    destructive: false,
    idempotent: true,
  },
  input: v.strictObject({
    title: about("The question, in one line", v.optional(v.string())),
    body: about("What you found, where, and what depends on it. Markdown", v.optional(v.string())),
    kind: about("Pick one (default), pick many, or write a text", v.optional(v.picklist(KINDS))),
    options: about("Two to eight. 'None of the above' is added", v.optional(v.array(LooseOption))),
    to: about("The person who should answer", v.optional(v.string())),
    assume: about("The key (A, B…) of the option that you go on with meanwhile", v.optional(v.string())),
    paths: about("Files, folders or globs that the decision governs", v.optional(v.array(v.string()))),
    attachments: about("Up to five PNG, JPEG or WebP files", v.optional(v.array(v.string()))),
    questions: about(
      "Without --title: a JSON object with these members, or an array of them",
      v.optional(v.unknown()),
    ),
    key: about("One key is one question, whatever its wording", v.optional(v.string())),
    replaces: about("The id of a question that this one supersedes", v.optional(IdPrefix)),
    unlessDecided: about(
      "If there are earlier decisions that your session has not seen, list them and exit 3 instead of asking. " +
        "Asking again goes through",
      v.optional(v.boolean()),
    ),
    session: Session,
    ...WAIT_INPUTS,
  }),
  flags: { options: "option", paths: "path", attachments: "attach" },
  stdin: { member: "questions", unless: WORDING },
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
  async run(
    { questions, replaces, unlessDecided, session, wait, timeout, acceptUnpublished, ...parts },
    context,
  ) {
    if (questions !== undefined && WORDING.some((member) => member in parts)) {
      throw new Refusal("give the question either as a document or as title, body and options, not both");
    }
    // A flag such as --to holds for each question of a document that does not say otherwise.
    const withParts = (question: unknown) => isObject(question) ? { ...parts, ...question } : question;
    const document = Array.isArray(questions)
      ? questions.map(withParts)
      : withParts(questions === undefined ? {} : questions);
    readDrafts(document); // Unlike a plugin's draft, it may hold no unknown member.
    const onOpen = (open: readonly (Asked & Announced)[]) => {
      for (const question of open) {
        const heading = `waiting for an answer to ${shortId(question.id)}: ${oneLine(question.title)}`;
        context.progress([heading, ...guidance(question)].join("\n"), "status");
      }
    };
    const waits = wait || timeout !== undefined;
    const asked = await context.questions.askMany([document].flat() as QuestionInput[], {
      session,
      replaces,
      unlessDecided: unlessDecided ?? context.via === "mcp",
      wait: waits ? { timeoutSeconds: timeout, acceptUnpublished, untilComment: true, onOpen } : undefined,
    });
    if (!Array.isArray(asked)) {
      if (context.via === "cli") context.progress(DIGEST_ADVICE);
      context.setExitCode(3);
      return asked;
    }
    if (waits && asked.some(({ state, refused }) => state === "open" && !refused)) context.setExitCode(3);
    return Array.isArray(questions) ? asked : asked[0]!;
  },
  advise(asked) {
    if (Array.isArray(asked)) return undefined;
    return "earlier" in asked ? { next: DIGEST_ADVICE } : adviceOn(asked);
  },
  render: (asked) =>
    "earlier" in asked ? digestText(asked.earlier) : [asked].flat().map(renderAsked).join("\n"),
});
