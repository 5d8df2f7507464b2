// Verifies a phase against its Definition of Done: the baseline items in .jdi/PROJECT.md, which every phase
// inherits, and the items in the phase's own CONTEXT.md. The items' commands run first. A person is asked to
// confirm the manual items only if every command passed.
import { type Checkout, clipped, type Context, Refusal } from "../../../lib/api.ts";
import { PROJECT_PATH, readBaseline, readPhaseDod } from "../jdi/context_file.ts";
import type { DodItem } from "../jdi/dod.ts";
import { withMarkdown } from "../jdi/markdown_text.ts";
import { QuestionTracker, type WaitFlags } from "../question_tracker.ts";
import { beginCodeState, checkoutDigest } from "./code_state.ts";
import { confirmItems, type ManualResult } from "./manual_items.ts";
import { type CommandResult, runItem } from "./run_item.ts";

type ItemResult = CommandResult | ManualResult | { status: "DEFERRED"; reason?: string };

/** The file that an item comes from. `at` is its path and line number. */
interface ItemLocation {
  source: "PROJECT" | "CONTEXT";
  at: string;
}

/** An item with its result. `verify` is its command, if it has one. */
export type VerifiedItem = ItemLocation & { text: string; verify: string | null } & ItemResult;

/** The result of `idd dod verify`, as `--json` prints it. */
export interface Verification {
  phase: string;
  verdict: "APPROVED" | "APPROVED_PENDING_MANUAL" | "BLOCKED";
  commit: string | null;
  items: VerifiedItem[];
}

const BLOCKING_STATUSES: readonly ItemResult["status"][] = ["FAIL", "INCONCLUSIVE", "NOT_MET"];

function isBlocked(results: ReadonlyMap<DodItem, ItemResult>): boolean {
  return [...results.values()].some(({ status }) => BLOCKING_STATUSES.includes(status));
}

function verdictOf(results: ReadonlyMap<DodItem, ItemResult>): Verification["verdict"] {
  // A phase with nothing to check must not pass as finished.
  if (results.size === 0 || isBlocked(results)) return "BLOCKED";
  const waitsForPerson = [...results.values()].some(({ status }) => status === "MANUAL_REQUIRED");
  return waitsForPerson ? "APPROVED_PENDING_MANUAL" : "APPROVED";
}

function withLocations(
  items: readonly DodItem[],
  source: ItemLocation["source"],
  path: string,
): (DodItem & ItemLocation)[] {
  return items.map((item) => ({ ...item, source, at: `${path}:${item.line}` }));
}

/** Runs the items' commands in order. A pass counts only if `commit` is still checked out at the end. */
async function runCommands(
  items: readonly DodItem[],
  commit: string | null,
  timeLimit: number,
  checkout: Checkout,
  context: Context,
): Promise<Map<DodItem, ItemResult>> {
  const results = new Map<DodItem, ItemResult>();
  for (const [index, item] of items.entries()) {
    const commandLine = item.command === undefined ? "" : `\n  $ ${item.command}`;
    context.progress(`[${index + 1}/${items.length}] ${clipped(item.text, 100)}${commandLine}`);
    results.set(item, await runItem(item, checkout.root, timeLimit, context));
  }
  const commitAfterwards = await checkout.commit() ?? null;
  if (commitAfterwards !== commit) {
    const reason = "another commit was checked out while the commands ran";
    for (const [item, { status }] of results) {
      if (status === "PASS") results.set(item, { status: "INCONCLUSIVE", reason });
    }
  }
  return results;
}

/**
 * Returns undefined if the checkout changed while waiting for a person, since the results
 * then describe other code.
 */
async function verifyOnce(
  slugOrPosition: string,
  timeLimit: number,
  tracker: QuestionTracker,
  context: Context,
): Promise<Verification | undefined> {
  const checkout = await withMarkdown(await context.checkout());
  const { phase, path, items: phaseItems } = readPhaseDod(checkout, slugOrPosition);
  const items = [
    ...withLocations(readBaseline(checkout), "PROJECT", PROJECT_PATH),
    ...withLocations(phaseItems, "CONTEXT", path),
  ];
  const automatic = items.filter(({ kind }) => kind === "auto");
  const manual = items.filter(({ kind }) => kind === "manual");

  const commit = await checkout.commit() ?? null;
  const needsCodeState = commit !== null && manual.length > 0;
  const finishCodeState = needsCodeState ? await beginCodeState(checkout, commit, context) : undefined;
  const results = await runCommands(automatic, commit, timeLimit, checkout, context);
  const code = await finishCodeState?.();

  const digestBeforeAsking = code && await checkoutDigest(checkout, context);
  const waitsBeforeAsking = tracker.endedWaits;
  const confirmations = isBlocked(results) ? [] : await confirmItems(manual, phase, code, tracker, context);
  const hasWaited = tracker.endedWaits > waitsBeforeAsking;
  if (hasWaited && await checkoutDigest(checkout, context) !== digestBeforeAsking) return undefined;
  for (const [index, item] of manual.entries()) {
    results.set(
      item,
      confirmations[index] ?? { status: "MANUAL_REQUIRED", reason: "asked once the commands pass" },
    );
  }

  return {
    phase: phase.slug,
    verdict: verdictOf(results),
    commit,
    items: items.map((item) => {
      const { source, at, text, command } = item;
      const result = results.get(item) ?? { status: "DEFERRED" };
      return { source, at, text, verify: command ?? null, ...result };
    }),
  };
}

/**
 * Verifies a phase, giving each command `timeLimit` seconds. Starts over if the checkout
 * changes during a wait.
 */
export async function verifyPhase(
  slugOrPosition: string,
  timeLimit: number,
  waitFlags: WaitFlags,
  context: Context,
): Promise<Verification> {
  if (context.via !== "cli") throw new Refusal("stored commands run only from the command line");
  const tracker = new QuestionTracker(context, waitFlags);
  while (true) {
    const verification = await verifyOnce(slugOrPosition, timeLimit, tracker, context);
    if (verification !== undefined) return verification;
    context.progress("the checkout changed during the wait, so everything is checked again");
  }
}
