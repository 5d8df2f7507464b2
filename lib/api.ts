/**
 * idd's public API: all that a plugin, first-party or not, may use.
 *
 * @module
 */
export * as v from "valibot";
export { CommandError, Failure, NotYet, Refusal } from "./errors.ts";
export { IMPORT_BYTES, INPUT_BYTES } from "./limits.ts";
export { citationsIn, citationsOf } from "./memory/files/citations.ts";
export { findCredentials, maskCredentials, mergeCredentials } from "./model/text/credentials.ts";
export { amendedLines } from "./model/amendments/amendment_text.ts";
export { reportedByText } from "./model/records/decision_text.ts";
export { about, Digest, SessionId, Text, Time } from "./model/records/fields.ts";
export { digestOf, shortId } from "./model/records/ids.ts";
export { isObject, sameJson } from "./model/format/json.ts";
export { inlineMarkdown, markdownCode, markdownFence, markdownText } from "./model/markdown/escape.ts";
export { loadMarkdown } from "./model/markdown/load.ts";
export { quotationOpenedBy } from "./model/markdown/quotation.ts";
export { problemsOf } from "./model/format/problems.ts";
export { clipped, counted, oneLine, shellWord } from "./model/text/text.ts";
export { API_VERSION, defineCommand, definePlugin, idsFrom } from "./registry/define.ts";
export { ensureAsked, latestCorrection, markHandled, originalId } from "./registry/own_questions.ts";
export { flag, IdPrefix, Timeout, WAIT_INPUTS } from "./questions/inputs.ts";

export type { RunOptions } from "./host/types.ts";
export type { PlainDraft as Draft, QuestionInput } from "./model/operations/ask_input.ts";
export type { Amended } from "./model/amendments/amendment_text.ts";
export type { Decision } from "./memory/decisions/decision.ts";
export type { Credential } from "./model/text/credentials.ts";
export type { Listing, Page, Ruling } from "./model/records/documents.ts";
export type { Quotation } from "./model/markdown/quotation.ts";
export type { Markdown, MarkdownLine, MarkdownNode } from "./model/markdown/types.ts";
export type { AnswerReport, QuestionReport, QuestionSummary } from "./model/records/report.ts";
export type { State } from "./model/records/states.ts";
export type {
  Attribution,
  Author,
  CollectionContent,
  CollectionRecord,
  Comment,
  Option,
} from "./model/records/types.ts";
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
export type { CheckoutWrites } from "./storage/checkout/update.ts";
export type { Asked, AskOptions } from "./questions/ask/types.ts";
export type { CollectionChange } from "./questions/collections.ts";
export type { Publication } from "./sync/publish.ts";
export type { Awaited, WaitOptions } from "./questions/wait.ts";
