// A decision in two lines, for the lists in which a person picks one.
import type { VNode } from "preact";
import type { DecisionRow } from "../../../lib/server/protocol.ts";
import { InlineText, Timestamp } from "../core.ts";

export function DecisionSummary({ row }: { row: DecisionRow }): VNode {
  const { excerpt, status, decidedBy, time } = row;
  return (
    <>
      {excerpt && (
        <span class="description" dir="auto">
          <InlineText text={excerpt} />
        </span>
      )}
      <span class="description">
        {[status, decidedBy].filter(Boolean).map((fact) => `${fact} · `)}
        {time && <Timestamp time={time} />}
      </span>
    </>
  );
}
