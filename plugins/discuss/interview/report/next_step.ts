// Writes the instructions with which each run of `idd discuss` ends. The agent may have read nothing else
// about the interview, so they say in full what to send next, and show its shape as JSON.
import { type Markdown, type QuestionReport, shortId } from "../../../../lib/api.ts";
import { maxCandidates } from "../document/problems.ts";
import { MAX_DECISIONS } from "../document/schema.ts";
import type { Interview } from "../record.ts";
import type { AgentNeed, FormNeed, ReviewNeed } from "../script/types.ts";

/** What the agent has to do next, and the command to run afterwards. */
export interface NextStep {
  instructions: string;
  command: string;
  /** The shape of the JSON that the command takes. */
  document?: object;
}

type Task = Omit<NextStep, "command">;

const ITEMS_SHAPE = [
  { text: "<what is true when done>", verify: "<one line of bash that exits 0 only then>" },
  { text: "<what only a person can judge>", evidence: "<what they look at>" },
];
const REMOVE_SHAPE = ["<the text of a listed item>"];
const REMARKS_SHAPE = { refs: ["<cited path or link>"], todos: ["<what is outside this phase>"] };
const MEMBERS_ARE_OPTIONAL = "Leave out the members that you do not need.";

function grayAreasTask({ auto, brief }: Interview): Task {
  const hasBrief = brief !== undefined;
  const sentences = [
    `Name up to ${MAX_DECISIONS} gray areas: decisions, specific to this phase, that change its outcome and that`,
    "the context leaves open. Give each three or four options. Do not plan or implement.",
    auto
      ? "Nobody is asked: `recommended` is taken, and marked as no person's choice."
      : "The person decides.",
  ];
  if (hasBrief) {
    sentences.push(
      "The brief comes first: what it settles goes in `constraints`, which count as decisions, and its id in `refs`.",
    );
  }
  const area = {
    title: "<the question>",
    body: "<what the person must know to choose>",
    options: ["<specific choice>", "<another>", "<another>"],
    recommended: "A",
  };
  return {
    instructions: [...sentences, MEMBERS_ARE_OPTIONAL].join(" "),
    document: {
      grayAreas: [area],
      ...hasBrief && { constraints: ["<what the brief settles>"] },
      ...REMARKS_SHAPE,
    },
  };
}

function candidatesTask(interview: Interview, markdown: Markdown): Task {
  const parts = [
    `Propose up to ${maxCandidates(interview, markdown)} measurable items for the Definition of Done:`,
  ];
  if (interview.brief !== undefined) parts.push("first the brief's criteria, then");
  parts.push(
    "up to two for each decision made here and four in all (a test command, an integration test, a contract),",
    "then what suits this kind of phase. Do not pad, and do not repeat the baseline.",
  );
  if (interview.autoOnly) parts.push("An item with `evidence` is deferred to the pull request's review.");
  return {
    instructions: [...parts, MEMBERS_ARE_OPTIONAL].join(" "),
    document: { candidates: ITEMS_SHAPE, notes: ["<what else helps the planner>"] },
  };
}

/** Says what the agent has to make of the person's free text. */
function whatToExtract({ kind, chosen, words, expectsItem, item }: FormNeed): string {
  if (kind === "decision") {
    if (chosen) return "The chosen option is recorded; give `decision` only for what the words add to it.";
    return "Give as `decision` what the words decide; without it the question is asked again.";
  }
  if (words === "") return "The person asks you to propose an item; they will be shown it.";
  const ifAnything = expectsItem ? "" : ", if anything";
  const howToDrop = item && !chosen ? " An empty list drops the item." : "";
  return `Give as \`items\` what the words ask for${ifAnything}. If no check follows from them, give ` +
    `\`text\` alone and the person is asked.${howToDrop}`;
}

function formTask(need: FormNeed): Task {
  const { kind, id, words, item, action, listed } = need;
  const canRemove = kind === "items" && words !== "" && listed!.length > 0;
  const canStop = kind === "decision" || item === undefined;
  const sentences = ["Turn the person's words into JSON, and add nothing of your own.", whatToExtract(need)];
  if (action === "keep") {
    sentences.push("`items` takes the place of the kept item, so repeat that one if it stays too.");
  }
  if (canRemove) sentences.push("Give in `remove` the text of each listed item that they remove or replace.");
  if (canStop) sentences.push("Set `stop` if they want no more of these questions.");
  const mainMember = kind === "decision" ? { decision: "<one sentence>" } : { items: ITEMS_SHAPE };
  return {
    instructions: [...sentences, MEMBERS_ARE_OPTIONAL].join(" "),
    document: {
      for: id,
      ...mainMember,
      ...canRemove && { remove: REMOVE_SHAPE },
      ...canStop && { stop: false },
      ...REMARKS_SHAPE,
    },
  };
}

function reviewTask({ id }: ReviewNeed): Task {
  return {
    instructions:
      "A decision has changed since the items were proposed. Check each listed item against it. " +
      "Give in `remove` those that no longer fit, and in `items` those that it now calls for; the person confirms " +
      "the changes. Give `for` alone if all still fit. Check any work that rests on the former decision too.",
    document: { for: id, remove: REMOVE_SHAPE, items: ITEMS_SHAPE },
  };
}

function taskFor(need: AgentNeed, interview: Interview, markdown: Markdown): Task {
  switch (need.kind) {
    case "gray-areas":
      return grayAreasTask(interview);
    case "candidates":
      return candidatesTask(interview, markdown);
    case "decision":
    case "items":
      return formTask(need);
    case "review":
      return reviewTask(need);
  }
}

/** Returns the next step when the interview needs a document from the agent. */
export function nextStepForAgent(need: AgentNeed, interview: Interview, markdown: Markdown): NextStep {
  return {
    ...taskFor(need, interview, markdown),
    command: `idd discuss ${interview.phase} --wait --file <json-file>`,
  };
}

/** Returns the next step when a person has to answer the question, or settle conflicting answers to it. */
export function nextStepForPerson({ id, state }: QuestionReport, slug: string): NextStep {
  const instructions = state === "conflict"
    ? `People gave different answers. One of them settles it in the viewer, or with ` +
      `\`idd reply ${shortId(id)} <key> --change\`. Tell them, then go on.`
    : "The person answers in the viewer (`idd serve`) or with `idd reply`. Never answer for them.";
  return { instructions, command: `idd discuss ${slug} --wait` };
}
