/**
 * idd's public API: all that a plugin, first-party or not, may use.
 *
 * @module
 */
export * as v from "valibot";
export { CommandError, Failure, NotYet, Refusal } from "./errors.ts";
export { IMPORT_BYTES, INPUT_BYTES } from "./limits.ts";
export { mergeCredentials } from "./records/credentials.ts";
export { about, Digest, SessionId, Text, Time } from "./records/fields.ts";
export { shortId } from "./records/ids.ts";
export { isObject, sameJson } from "./records/json.ts";
export { problemsOf } from "./records/problems.ts";
export { counted, markdownText, oneLine, quotationOpenedBy, shellWord } from "./records/text.ts";
export { API_VERSION, defineCommand, definePlugin } from "./registry/define.ts";
export { flag, IdPrefix, Timeout, WAIT_INPUTS } from "./workflow/inputs.ts";

export type { RunOptions } from "./host/types.ts";
export type { Credential } from "./records/credentials.ts";
export type { Listing } from "./records/documents.ts";
export type { AnswerReport, QuestionReport, QuestionSummary } from "./records/report.ts";
export type { State } from "./records/states.ts";
export type { Quotation } from "./records/text.ts";
export type { Author, CollectionContent, CollectionRecord, Draft, Option } from "./records/types.ts";
export type {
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
} from "./registry/types.ts";
export type { CheckoutWrites } from "./store/checkout.ts";
export type { Asked, AskOptions } from "./workflow/ask.ts";
export type { CollectionChange } from "./workflow/collections.ts";
export type { Publication } from "./workflow/publish.ts";
export type { Awaited, WaitOptions } from "./workflow/wait.ts";
