// A list of questions to tick. It is one stop for Tab: the arrows move within it, and Shift ticks a range.
import type { VNode } from "preact";
import type { Row } from "../../../lib/server/protocol.ts";
import { InlineText, useLayoutEffect, useRef, useState } from "../core.ts";

export interface Line {
  key: string;
  row: Row;
  /** Why the question cannot be ticked. */
  obstacle?: string;
  isTicked: boolean;
}

interface ChecklistProps {
  lines: Line[];
  withRepo: boolean;
  onTick(lines: Line[], isTicked: boolean): void;
}

const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

function factsOf({ to, blocked, repo, excerpt }: Row, withRepo: boolean): string {
  return [withRepo && repo, blocked && "An agent is waiting", to && `For ${to}`, excerpt].filter(Boolean)
    .join(" · ");
}

export function Checklist({ lines, withRepo, onTick }: ChecklistProps): VNode {
  const list = useRef<HTMLDivElement>(null);
  const [focusedIndex, setFocusedIndex] = useState(0);
  /** The line that was ticked or unticked last, where a range starts. */
  const anchor = useRef<number | undefined>(undefined);
  const focus = (index: number) => list.current!.querySelectorAll("input")[index]?.focus();
  useLayoutEffect(() => focus(0), []);

  function onClick(event: MouseEvent, index: number): void {
    if (lines[index]!.obstacle) return event.preventDefault();
    const start = event.shiftKey ? anchor.current ?? index : index;
    onTick(lines.slice(Math.min(start, index), Math.max(start, index) + 1), !lines[index]!.isTicked);
    anchor.current = index;
  }

  function onKeyDown(event: KeyboardEvent, index: number): void {
    const step = STEPS[event.key];
    if (step === undefined) return;
    event.preventDefault();
    const next = lines[index + step];
    if (next === undefined) return;
    if (event.shiftKey) onTick([lines[index]!, next], true);
    focus(index + step);
  }

  return (
    <div ref={list} class="options checklist" role="group" aria-label="Questions">
      {lines.map(({ key, row, obstacle, isTicked }, index) => (
        <label key={key} class={isTicked ? "option chosen" : "option"}>
          {/* A disabled checkbox would lose the focus when its question changes. */}
          <input
            type="checkbox"
            checked={isTicked}
            aria-disabled={obstacle !== undefined}
            tabIndex={index === focusedIndex ? 0 : -1}
            onFocus={() =>
              setFocusedIndex(index)}
            onClick={(event) =>
              onClick(event, index)}
            onKeyDown={(event) => onKeyDown(event, index)}
          />
          <span class="wording" dir="auto">
            <span>
              <InlineText text={row.title} />
            </span>
            <span class="description">
              {obstacle ? <span class="tag">{obstacle}</span> : <InlineText text={factsOf(row, withRepo)} />}
            </span>
          </span>
        </label>
      ))}
    </div>
  );
}
