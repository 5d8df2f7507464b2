// The right pane, which shows the selected item between a bar with its state and a line of keyboard hints.
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { ItemDetail } from "../../../lib/server/protocol.ts";
import { Timestamp } from "../../text.tsx";
import { currentRoute, linkTo } from "../client/route.ts";
import { Badges } from "../components/badges.tsx";
import { KeyHint } from "../components/button.tsx";
import { EmptyState } from "../components/empty_state.tsx";
import { Icon } from "../components/icon.tsx";
import { ErrorDetails } from "../components/problem.tsx";
import { flushTypedAhead, KEYS } from "../keys.ts";
import { QuestionGroup } from "../question/question_group.tsx";
import { ItemPane } from "./item_pane.tsx";
import type { Sheet } from "./sheet.ts";

interface ReadingPaneProps {
  sheet: Sheet;
  now: number;
  /** Called when the person has finished with the sheet, with the id under which the result is found. */
  onDone(resultId: string): void;
}

interface Hint {
  keys: string[];
  action: string;
}

function hintsFor(item: ItemDetail | undefined): Hint[] {
  const hints = [{ keys: [KEYS.nextItem, KEYS.previousItem], action: "move" }];
  const question = item?.isReadOnly ? undefined : item?.question;
  if (question?.state === "open") {
    if (question.kind === "one") hints.push({ keys: [KEYS.down, KEYS.up], action: "choose" });
    if (question.kind === "many") hints.push({ keys: [KEYS.down, KEYS.up, "Space"], action: "choose" });
    hints.push({ keys: [], action: question.kind === "text" ? "type to answer" : "type to add a note" });
  }
  return [...hints, { keys: [KEYS.help], action: "all keys" }];
}

/** Gives the selected item the focus, so that the keys scroll it and Tab reaches its controls. */
function focusSelected(reading: HTMLElement): void {
  const article = reading.querySelector<HTMLElement>(".current") ?? reading.querySelector("article");
  const focused = document.activeElement!;
  if (article === null || article.contains(focused)) return;
  if (article.previousElementSibling?.matches("article")) article.scrollIntoView();
  else reading.scrollTop = 0;
  // A person who is in the search field or a menu stays there.
  if (!focused.matches("body, a, .reading, .reading *")) return;
  article.tabIndex = -1;
  article.focus({ preventScroll: true });
}

export function ReadingPane({ sheet, now, onDone }: ReadingPaneProps): VNode {
  const { item, isLeaving, error } = sheet;
  const time = item?.question?.createdAt ?? item?.time;
  const reading = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (isLeaving) return;
    focusSelected(reading.current!);
    flushTypedAhead();
  }, [sheet.key, currentRoute().id, isLeaving]);
  return (
    <main class="detail">
      {/* Everything that can change without the person's doing is in this one line, so that the options below never move. */}
      <header class="bar">
        <a class="back" aria-label="Back to the list" {...linkTo({ id: undefined })}>
          <Icon name="back" />
        </a>
        {item && <Badges row={item} withState />}
        <span class="waiters">{item?.waiting?.join(", ")}</span>
        {time && (
          <span class="age">
            {item?.question && "Asked "}
            <Timestamp time={time} now={now} />
          </span>
        )}
        {item?.question && <code title={item.id}>{item.id.slice(0, 8)}</code>}
      </header>
      <div
        class={item?.isReadOnly ? "reading read-only" : "reading"}
        ref={reading}
        key={sheet.key}
        inert={isLeaving}
        tabIndex={item && 0}
      >
        {item?.repo && (
          <p class="place">
            {item.repo} {item.isReadOnly && <span class="badge">Read-only</span>}
          </p>
        )}
        {item?.question
          ? <QuestionGroup sheet={sheet} item={item} now={now} onDone={onDone} />
          : item && <ItemPane item={item} />}
        {!item && error && (
          <EmptyState icon="search" heading={error.message} text={error.hint}>
            <ErrorDetails text={error.details} />
          </EmptyState>
        )}
      </div>
      <p class="hints" aria-hidden="true">
        {hintsFor(item).map(({ keys, action }) => (
          <span key={action}>{keys.map((key) => <KeyHint key={key}>{key}</KeyHint>)} {action}</span>
        ))}
      </p>
    </main>
  );
}
