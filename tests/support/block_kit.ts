// Checks blocks against the limits of Slack's Block Kit, and against idd's own rule that they hold no markup.
import * as v from "valibot";

const text = (max: number) =>
  v.pipe(v.string(), v.minLength(1), v.maxLength(max), v.check((each) => each.isWellFormed()));
const list = (item, max: number) => v.pipe(v.array(item), v.minLength(1), v.maxLength(max));
const typed = (type: string, members = {}) => v.strictObject({ type: v.literal(type), ...members });
const unique = (member: string) =>
  v.check((items) => {
    const ids = items.map((item) => item[member]).filter(Boolean);
    return new Set(ids).size === ids.length;
  }, `${member} is repeated`);

// Slack has more kinds than these. `mrkdwn`, mentions and a link with a label are left out, so that they fail here.
const plain = (max: number) => typed("plain_text", { text: text(max), emoji: v.literal(false) });
const Span = v.variant("type", [
  typed("text", {
    text: text(Infinity),
    style: v.optional(v.record(v.picklist(["bold", "italic", "strike", "code"]), v.boolean())),
  }),
  typed("link", { url: v.pipe(text(3000), v.regex(/^https?:\/\/[^/@]+\/[!-~ ]*$/)) }),
]);
const Part = v.variant("type", [
  typed("rich_text_section", { elements: list(Span, Infinity) }),
  typed("rich_text_preformatted", { elements: list(Span, Infinity) }),
]);
const Button = typed("button", { action_id: text(255), text: plain(75), value: text(2000) });
const options = (max: number) =>
  v.pipe(list(v.strictObject({ text: plain(75), value: text(150) }), max), unique("value"));
const Field = v.variant("type", [
  typed("plain_text_input", {
    action_id: text(255),
    multiline: v.boolean(),
    max_length: v.pipe(v.number(), v.maxValue(3000)),
  }),
  typed("checkboxes", { action_id: text(255), options: options(10) }),
  typed("static_select", { action_id: text(255), options: options(100) }),
]);
const Block = v.variant("type", [
  typed("divider"),
  typed("rich_text", { elements: list(Part, Infinity) }),
  typed("context", { elements: list(plain(3000), 10) }),
  typed("section", { text: plain(3000), accessory: v.optional(Button) }),
  typed("actions", { elements: v.pipe(list(Button, 25), unique("action_id")) }),
  typed("input", { block_id: text(255), label: plain(2000), optional: v.boolean(), element: Field }),
]);
const sizeAtMost = (max: number) =>
  v.check((value) => JSON.stringify(value).length <= max, "it is too long in all");

const Message = v.object({
  text: v.pipe(text(4000), v.regex(/^[^<>]*$/)),
  blocks: v.pipe(list(Block, 50), unique("block_id"), sizeAtMost(13_000)),
});
const Dialog = v.pipe(
  typed("modal", {
    title: plain(24),
    submit: v.optional(plain(24)),
    close: v.optional(plain(24)),
    clear_on_close: v.optional(v.boolean()),
    private_metadata: v.optional(text(3000)),
    blocks: v.pipe(list(Block, 100), unique("block_id")),
  }),
  v.check(
    ({ submit, blocks }) => submit !== undefined || blocks.every(({ type }) => type !== "input"),
    "a form needs submit",
  ),
  sizeAtMost(250_000),
);

function problemsOf(schema, value): string[] {
  const { issues = [] } = v.safeParse(schema, JSON.parse(JSON.stringify(value)));
  return issues.map((issue) => `${v.getDotPath(issue)}: ${issue.message}`);
}

export const messageProblems = (message) => problemsOf(Message, message);
export const dialogProblems = (dialog) => problemsOf(Dialog, dialog);

/** Returns every object in some blocks, in reading order. */
export function nodesIn(value) {
  if (typeof value !== "object" || value === null) return [];
  return [value, ...Object.values(value).flatMap(nodesIn)];
}

export const buttonsIn = ({ blocks }) => nodesIn(blocks).filter(({ type }) => type === "button");

/** Returns all that a reader sees. */
export function wordsIn({ blocks }): string {
  return nodesIn(blocks).map(({ type, text, url }) => {
    if (type === "text" || type === "link") return text ?? url;
    if (type === "plain_text") return `\n${text}`;
    return type?.startsWith("rich_text_") ? "\n" : "";
  }).join("");
}
