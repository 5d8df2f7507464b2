import { clipped, type Context, Refusal } from "../../../lib/api.ts";
import { PROJECT, readBaseline, readPhaseDod } from "../jdi/context_file.ts";
import { withMarkdown } from "../jdi/text.ts";
import { Replies, type WaitFlags } from "../replies.ts";
import { checkoutDigest, watchCode } from "./code_state.ts";
import { type Confirmed, confirmItems } from "./confirm.ts";
import { type Ran, runItem } from "./run_item.ts";

type Result = Ran | Confirmed | { status: "DEFERRED"; reason?: string };

export interface Verification {
  phase: string;
  verdict: "APPROVED" | "APPROVED_PENDING_MANUAL" | "BLOCKED";
  commit: string | null;
  items: ({ source: "PROJECT" | "CONTEXT"; at: string; text: string; verify: string | null } & Result)[];
}

const BLOCKING: readonly Result["status"][] = ["FAIL", "INCONCLUSIVE", "NOT_MET"];

export async function verifyPhase(
  wanted: string,
  timeLimit: number,
  waiting: WaitFlags,
  context: Context,
): Promise<Verification> {
  if (context.via !== "cli") throw new Refusal("stored commands run only from the command line");
  const replies = new Replies(context, waiting);
  while (true) {
    const verification = await verifyOnce(wanted, timeLimit, replies, context);
    if (verification !== undefined) return verification;
    context.progress("the checkout changed during the wait, so everything is checked again");
  }
}

/** Undefined if the checkout changed while a person was waited for: the results are then about other code. */
async function verifyOnce(
  wanted: string,
  timeLimit: number,
  replies: Replies,
  context: Context,
): Promise<Verification | undefined> {
  const checkout = await withMarkdown(await context.checkout());
  const { phase, path, items: own } = readPhaseDod(checkout, wanted);
  const items = [
    ...readBaseline(checkout).map((item) => ({
      ...item,
      source: "PROJECT" as const,
      at: `${PROJECT}:${item.line}`,
    })),
    ...own.map((item) => ({ ...item, source: "CONTEXT" as const, at: `${path}:${item.line}` })),
  ];
  const automatic = items.filter(({ kind }) => kind === "auto");
  const manual = items.filter(({ kind }) => kind === "manual");
  const commit = await checkout.commit() ?? null;
  const codeState = commit !== null && manual.length > 0
    ? await watchCode(checkout, commit, context)
    : undefined;

  const results = new Map<object, Result>();
  for (const [index, item] of automatic.entries()) {
    const shown = item.command === undefined ? "" : `\n  $ ${item.command}`;
    context.progress(`[${index + 1}/${automatic.length}] ${clipped(item.text, 100)}${shown}`);
    results.set(item, await runItem(item, checkout.root, timeLimit, context));
  }
  if ((await checkout.commit() ?? null) !== commit) {
    const reason = "another commit was checked out while the commands ran";
    for (const [item, { status }] of results) {
      if (status === "PASS") results.set(item, { status: "INCONCLUSIVE", reason });
    }
  }
  const code = await codeState?.();
  const checked = code && await checkoutDigest(checkout, context);
  const { endedWaits } = replies;
  const isBlocked = () => [...results.values()].some(({ status }) => BLOCKING.includes(status));
  const confirmed = isBlocked() ? [] : await confirmItems(manual, phase, code, replies, context);
  if (replies.endedWaits > endedWaits && await checkoutDigest(checkout, context) !== checked) {
    return undefined;
  }
  manual.forEach((item, index) =>
    results.set(
      item,
      confirmed[index] ?? { status: "MANUAL_REQUIRED", reason: "asked once the commands pass" },
    )
  );
  const isPending = confirmed.some(({ status }) => status === "MANUAL_REQUIRED");
  return {
    phase: phase.slug,
    verdict: isBlocked() || results.size === 0
      ? "BLOCKED"
      : isPending
      ? "APPROVED_PENDING_MANUAL"
      : "APPROVED",
    commit,
    items: items.map((item) => {
      const { source, at, text, command } = item;
      return { source, at, text, verify: command ?? null, ...results.get(item) ?? { status: "DEFERRED" } };
    }),
  };
}
