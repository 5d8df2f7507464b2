/**
 * idd's public API: all that a plugin, first-party or not, may use.
 *
 * @module
 */
export * as v from "valibot";
export { CommandError, Failure, NotYet, Refusal } from "./errors.ts";
export { IMPORT_BYTES, INPUT_BYTES } from "./limits.ts";
export { mergeCredentials } from "./model/credentials.ts";
export { reportedByText } from "./model/decision_text.ts";
export { about, Digest, SessionId, Text, Time } from "./model/fields.ts";
export { digestOf, shortId } from "./model/ids.ts";
export { isObject, sameJson } from "./model/json.ts";
export { inlineMarkdown, markdownCode, markdownFence, markdownText } from "./model/markdown/escape.ts";
export { loadMarkdown } from "./model/markdown/load.ts";
export { quotationOpenedBy } from "./model/markdown/quotation.ts";
export { problemsOf } from "./model/problems.ts";
export { clipped, counted, oneLine, shellWord } from "./model/text.ts";
export { API_VERSION, defineCommand, definePlugin, idsFrom } from "./registry/define.ts";
export { ensureAsked, latestCorrection, markHandled, originalId } from "./registry/own_questions.ts";
export { flag, IdPrefix, Timeout, WAIT_INPUTS } from "./service/inputs.ts";

export type { RunOptions } from "./host/types.ts";
export type { PlainDraft as Draft, QuestionInput } from "./model/ask_input.ts";
export type { Credential } from "./model/credentials.ts";
export type { Listing, Page, Ruling } from "./model/documents.ts";
export type { Quotation } from "./model/markdown/quotation.ts";
export type { Markdown, MarkdownLine, MarkdownNode } from "./model/markdown/types.ts";
export type { AnswerReport, QuestionReport, QuestionSummary } from "./model/report.ts";
export type { State } from "./model/states.ts";
export type {
  Attribution,
  Author,
  CollectionContent,
  CollectionRecord,
  Comment,
  Option,
} from "./model/types.ts";
export type {
  Advice,
  Checkout,
  Collections,
  CommandDefinition,
  Context,
  Example,
  Files,
  Outcome,
  PluginDefinition,
  ProcessResult,
  Questions,
  ToolHints,
} from "./registry/types.ts";
export type { CheckoutWrites } from "./storage/checkout.ts";
export type { Asked, AskOptions } from "./service/ask.ts";
export type { CollectionChange } from "./service/collections.ts";
export type { Publication } from "./service/publish.ts";
export type { Awaited, WaitOptions } from "./service/wait.ts";
