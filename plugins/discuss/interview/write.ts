// Brings the checkout's files in line with a finished interview, adding nothing that they hold already.
import {
  type Checkout,
  type CheckoutWrites,
  clipped,
  type Context,
  Failure,
  shortId,
} from "../../../lib/api.ts";
import { renderContext } from "../jdi/context_file.ts";
import {
  DecisionWriter,
  isOfPhase,
  type LoggedDecision,
  readDecisions,
  standingOf,
  SUPERSEDES,
  TAKEN_BACK,
  todoWrites,
} from "../jdi/decision_log.ts";
import { inline, type MarkdownFiles } from "../jdi/text.ts";
import { contextPathOf, type RoadmapEntry } from "../jdi/roadmap.ts";
import { changesBetween } from "./changes.ts";
import { recordAsWritten } from "./earlier.ts";
import type { Position } from "./position.ts";
import { updateInterview } from "./record.ts";
import { isAmong, versionOf, withTicksOf } from "./versions.ts";

const MOST_TOKENS = 1500;
const CHARACTERS_PER_TOKEN = 4;

/** The log is only added to, so a corrected answer is a new entry that names the one it supersedes. */
function logDecisions(
  files: MarkdownFiles,
  phase: RoadmapEntry,
  { interview, gathered, earlier }: Position,
  date: string,
) {
  const corrections = changesBetween(earlier.written, earlier.decisions);
  const former = {
    ...Object.fromEntries(corrections.map(({ step, was }) => [step, was])),
    ...interview.written?.decisions,
  };
  const now = {
    ...Object.fromEntries(corrections.map(({ step, now }) => [step, now])),
    ...gathered.decisions,
  };
  const logged = readDecisions(files);
  const writer = new DecisionWriter(files, logged, phase, date);
  const inForce = standingOf(logged);
  const superseded = new Set<string>();
  const standing = inForce.filter((decision) => isOfPhase(decision, phase));
  const find = (wanted: string | undefined) =>
    wanted === undefined
      ? undefined
      : standing.find(({ text }) => text.replace(SUPERSEDES, "") === inline(wanted));
  const kept = new Set(Object.values(now).map(find));
  const made: LoggedDecision[] = [];
  for (const step of new Set([...Object.keys(now), ...Object.keys(former)])) {
    const text = now[step];
    const old = kept.has(find(former[step])) ? undefined : find(former[step]);
    const suffix = old ? ` (supersedes ${old.id})` : "";
    if (old) superseded.add(old.id);
    if (text !== undefined) made.push(find(text) ?? writer.add(inline(text) + suffix));
    else if (old) writer.add(TAKEN_BACK + suffix);
  }
  const cited = inForce.filter((decision) =>
    (isOfPhase(decision, phase) || interview.cited.includes(decision.id)) && !superseded.has(decision.id) &&
    !made.includes(decision) && !decision.text.startsWith(TAKEN_BACK)
  ).map(({ id, text }) => ({ id, text: clipped(text, 240) }));
  return { made, cited, writes: writer.writes() };
}

function planWrites(
  files: MarkdownFiles,
  phase: RoadmapEntry,
  position: Position,
  date: string,
): { text: string; decisions: LoggedDecision[]; writes: CheckoutWrites } {
  const { made, cited, writes } = logDecisions(files, phase, position, date);
  const { gathered } = position;
  const text = renderContext({ ...gathered, phase, decisions: [...cited, ...made] });
  return { text, decisions: made, writes: { ...writes, ...todoWrites(files, phase, date, gathered.todos) } };
}

export interface Written {
  path: string;
  decisions: LoggedDecision[];
  warnings: string[];
}

export async function writeOutcome(
  checkout: MarkdownFiles<Checkout>,
  phase: RoadmapEntry,
  position: Position,
  context: Context,
): Promise<Written> {
  const { interview, gathered, earlier } = position;
  const correctsEarlier = changesBetween(earlier.written, earlier.decisions).length > 0;
  const path = contextPathOf(checkout, phase);
  const outcome = context.sha256(JSON.stringify(gathered));
  let plan!: ReturnType<typeof planWrites>;
  let isCurrent = false;
  await checkout.update(() => {
    plan = planWrites(checkout, phase, position, context.now().toISOString().slice(0, 10));
    const existing = checkout.readText(path);
    // With nothing new to write, people's later edits stay. An older version that git has brought back is replaced.
    isCurrent = !!existing && interview.written?.outcome === outcome && !correctsEarlier &&
      !isAmong(interview.versions.slice(0, -1), existing, context);
    if (isCurrent) return {};
    if (existing && !isAmong([...interview.versions, versionOf(plan.text, context)], existing, context)) {
      throw new Failure(
        `${path} was changed outside this interview, which now has to write it; nothing is written`,
        {
          code: "changed",
          hint: `Move it aside, run \`idd discuss ${phase.slug}\` again, and bring the changes over.`,
        },
      );
    }
    return { ...plan.writes, [path]: withTicksOf(existing ?? "", plan.text) };
  });
  const { text, decisions } = plan;
  const version = versionOf(text, context);
  if (!isCurrent) {
    await updateInterview(context, interview, ({ versions }) => ({
      versions: [...versions.filter((other) => other !== version), version],
      written: { outcome, decisions: gathered.decisions },
    }));
  }
  if (correctsEarlier) await recordAsWritten(earlier, context);
  const tokens = Math.ceil(text.length / CHARACTERS_PER_TOKEN);
  const warnings = [...gathered.warnings];
  if (tokens > MOST_TOKENS) {
    warnings.push(
      `${path} is about ${tokens} tokens, past the cap of ${MOST_TOKENS}. Consider splitting the phase.`,
    );
  }
  if (gathered.items.length === 0) {
    warnings.push("The phase has no item of its own in its Definition of Done.");
  }
  for (const { id } of earlier.overtaken) {
    warnings.push(
      `The correction ${
        shortId(id)
      } is to a question that a later interview has taken over. It changed nothing, and stays in the inbox.`,
    );
  }
  const logged = isCurrent ? new Set(readDecisions(checkout).map(({ id }) => id)) : undefined;
  return { path, decisions: decisions.filter(({ id }) => logged?.has(id) ?? true), warnings };
}
