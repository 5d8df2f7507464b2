// One row of the list. It is a link to its item.
import type { VNode } from "preact";
import { agentName } from "../../../lib/model/operations/offers.ts";
import { InlineText, Timestamp } from "../../text.tsx";
import { linkTo, routeToRow } from "../client/route.ts";
import { Badges } from "../components/badges.tsx";
import type { SteadyRow } from "./steady_rows.ts";
import { draftsIn, hasContent } from "../question/drafts.ts";

interface RowProps {
  row: SteadyRow;
  isSelected: boolean;
  /** Whether Tab stops here. It stops at only one row of the list. */
  isTabStop: boolean;
  withState: boolean;
  withRepo: boolean;
  now: number;
}

export function RowLink({ row, isSelected, isTabStop, withState, withRepo, now }: RowProps): VNode {
  const { session, tool, user, branch } = row.askedBy ?? {};
  const hasDraft = !isSelected && row.state === "open" &&
    [row.id, ...row.replaces ?? []].some((id) => hasContent(draftsIn(row.repo).read(id)));
  const asker = session ? agentName({ session, tool, branch }) : [user, branch].filter(Boolean).join(" · ");
  const origin = row.decidedBy
    ? [row.decidedBy, row.recordId].filter(Boolean).join(" · ")
    : row.recordId ?? asker;
  return (
    <li>
      <a
        {...linkTo(routeToRow(row))}
        class={row.gone ? "row gone" : "row"}
        aria-current={isSelected}
        tabIndex={isTabStop ? 0 : -1}
      >
        <span class="row-title" dir="auto">
          <InlineText text={row.title} />
        </span>
        <span class="row-age">{row.time && <Timestamp time={row.time} now={now} brief />}</span>
        {(row.excerpt || row.kind === "agent") && (
          <span class="row-excerpt" dir="auto">
            <InlineText text={row.excerpt} />
          </span>
        )}
        <span class="row-facts">
          <Badges row={row} withState={withState} />
          {hasDraft && <span class="badge">Draft</span>}
          {withRepo && <span class="repo">{row.repo}</span>}
          <span>{origin}</span>
        </span>
      </a>
    </li>
  );
}
