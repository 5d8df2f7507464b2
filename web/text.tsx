// Draws plain text and times. People's and agents' words are drawn as text, and never as markup.
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { splitBlocks, splitCodeSpans } from "../lib/model/markdown/plain.ts";
import { CodeBlock } from "./code.tsx";

/**
 * One line, such as a title, with its code spans styled. The backticks stay in the text, so it can be copied as it
 * was written.
 */
export function InlineText({ text }: { text: string }): VNode {
  const tick = (ticks: string) => <span class="tick">{ticks}</span>;
  return (
    <>
      {splitCodeSpans(text).map(({ text, ticks }, index) =>
        ticks ? <code key={index} dir="ltr">{tick(ticks)}{text}{tick(ticks)}</code> : text
      )}
    </>
  );
}

/** Paragraphs that are not Markdown. Only code spans and fenced code blocks are styled. */
export function PlainText({ text }: { text: string }): VNode {
  return useMemo(() => (
    <div class="prose">
      {splitBlocks(text).map((block, index) =>
        "spans" in block
          ? (
            <p key={index} dir="auto">
              {block.spans.map(({ text, ticks }, index) =>
                ticks ? <code key={index} dir="ltr">{text}</code> : text
              )}
            </p>
          )
          : <CodeBlock key={index} code={block.code} label={block.language} />
      )}
    </div>
  ), [text]);
}

const FULL_DATE = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const DAY_ONLY = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeZone: "UTC" });
const UNITS = [["y", 365 * 86400], ["mo", 30 * 86400], ["d", 86400], ["h", 3600], ["m", 60]] as const;

function describeAge(seconds: number, brief = false): string {
  const unit = UNITS.find(([, unitSeconds]) => seconds >= unitSeconds);
  if (unit === undefined) return brief ? "now" : "just now";
  const [suffix, unitSeconds] = unit;
  const age = `${Math.floor(seconds / unitSeconds)}${suffix}`;
  return brief ? age : `${age} ago`;
}

/** A date and time. Given `now`, it is shown as an age such as "3h ago"; `brief` leaves out the "ago". */
export function Timestamp({ time, now, brief }: { time: string; now?: number; brief?: boolean }): VNode {
  const date = new Date(time);
  // A record that has only a date gives it as midnight UTC, which is no hour to count from.
  if (date.getTime() % 86_400_000 === 0) return <time dateTime={time}>{DAY_ONLY.format(date)}</time>;
  const full = isNaN(date.getTime()) ? time : FULL_DATE.format(date);
  if (now === undefined || full === time) return <time dateTime={time}>{full}</time>;
  const seconds = (now - date.getTime()) / 1000;
  return <time dateTime={time} title={full}>{describeAge(seconds, brief)}</time>;
}
