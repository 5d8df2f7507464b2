// Finds the words that Tab offers in a shell: commands, flags, choices, and the ids of questions and other
// records. A plugin's code runs only to list the ids for a parameter that declares `idsFrom`.
import * as v from "valibot";
import { AGENT_NAMES } from "../../agents/names.ts";
import { CommandError } from "../../errors.ts";
import { resolve } from "../../host/path.ts";
import { shortId } from "../../model/records/ids.ts";
import { inboxItems } from "../../model/operations/inbox.ts";
import type { QuestionReport, QuestionSummary } from "../../model/records/report.ts";
import { clipped } from "../../model/text/text.ts";
import { openProject } from "../../project/project.ts";
import type { Context } from "../types.ts";
import { valueKindOf } from "../usage.ts";
import { type Candidate, type Position, positionIn } from "./position.ts";

export interface Completion {
  /** For `files` and `folders`, the shell finds the candidates. */
  kind: "words" | "files" | "folders";
  /** What comes before each candidate in the word: `--flag=`, or nothing. */
  lead: string;
  candidates: Candidate[];
}

const MAX_IDS = 100;
const MAX_DESCRIPTION_LENGTH = 72;

/**
 * The states of the questions that each command is usually run on. Other questions are offered only when what
 * has been typed matches none of these.
 */
const USUAL_STATES: Record<string, readonly string[]> = {
  reply: ["open", "conflict"],
  answer: ["open"],
  withdraw: ["open"],
  wait: ["open"],
};

/**
 * The parameters that take the id of something in the agents' inbox, each written as "<command> <member>".
 */
const INBOX_ID_PARAMETERS = ["done id", "inbox id", "claim itemId", "release itemId"];

/** What a command that `idsFrom` names must return. */
const IdList = v.array(v.object({ id: v.string(), title: v.optional(v.string()) }));

/**
 * Offers the short form of an id, unless the command needs it whole or the user has typed that much already.
 */
function idToOffer(id: string, typed: string, needsWholeId: boolean): string {
  return needsWholeId || typed.length >= shortId(id).length ? id : shortId(id);
}

/** Reads `-C` and `--branch` from the line. The shell has not expanded a leading `~` yet. */
function projectLocation({ given }: Position, context: Context): { cwd?: string; branch?: string } {
  const cwd = given.get("C")?.text.replace(/^~(?=\/|$)/, () => context.env("HOME") ?? "~");
  return { cwd, branch: given.get("branch")?.text };
}

/** Offers the ids of questions, newest first. */
async function questionIds(
  position: Position,
  context: Context,
  needsWholeId: boolean,
): Promise<Candidate[]> {
  const { typed, command } = position;
  const place = projectLocation(position, context);
  const { result } = await context.invoke<QuestionSummary[]>("list", { state: ["all"] }, place);
  const matching = result.filter(({ id }) => id.startsWith(typed));
  const states = Object.hasOwn(USUAL_STATES, command!.name) ? USUAL_STATES[command!.name]! : undefined;
  const usual = matching.filter(({ state }) => states?.includes(state) ?? state !== "superseded");
  const offered = usual.length > 0 || typed === "" ? usual : matching;
  return offered.slice(-MAX_IDS).reverse()
    .map(({ id, title }) => ({ value: idToOffer(id, typed, needsWholeId), about: title }));
}

/** Offers the ids of the answers, thoughts and conflicts in the agents' inbox. */
async function inboxIds(position: Position, context: Context, needsWholeId: boolean): Promise<Candidate[]> {
  const { typed, given } = position;
  const { cwd = ".", branch } = projectLocation(position, context);
  // The store is read directly, because running `inbox` would record that standing notes have been shown.
  const { store } = await openProject({ cwd: resolve(context.cwd, cwd), branch });
  return inboxItems((await store.read()).live, store.name)
    .filter(({ id, kind }) => id.startsWith(typed) && kind === (given.get("kind")?.text ?? kind))
    .slice(0, MAX_IDS).map(({ id, title, text }) => ({
      value: idToOffer(id, typed, needsWholeId),
      about: title ?? text,
    }));
}

/** Runs the command `name`, and offers the ids that it lists, newest first. */
async function listedIds(name: string, position: Position, context: Context): Promise<Candidate[]> {
  const lister = (await context.registry.catalog()).find((entry) => entry.name === name);
  // Pressing Tab must change nothing.
  if (lister?.effect !== "read") return [];
  const { result } = await context.invoke(name, {}, projectLocation(position, context));
  if (!v.is(IdList, result)) return [];
  return result.filter(({ id }) => id.startsWith(position.typed)).slice(-MAX_IDS).reverse()
    .map(({ id, title }) => ({ value: id, about: title }));
}

/**
 * Offers the option keys of the question named on the line, in the letter case that the user has begun with.
 */
async function optionKeys(position: Position, context: Context): Promise<Candidate[]> {
  const id = position.given.get("id")?.text;
  const place = projectLocation(position, context);
  // The id may be that of a decision, which has no options.
  const { result } = await context.invoke<Partial<QuestionReport>>("show", { id }, place);
  const isLowerCase = /^[a-z]/.test(position.typed);
  return (result.options ?? []).map(({ key, text }) => ({
    value: isLowerCase ? key.toLowerCase() : key,
    about: text,
  }));
}

/** Completes the last name of a comma-separated list such as `claude,co`. */
function agentNames(typed: string): Candidate[] {
  const before = typed.split(",").slice(0, -1);
  return AGENT_NAMES.filter((name) => !before.includes(name)).map((name) => ({
    value: [...before, name].join(","),
  }));
}

/** Lists what may be written at the cursor. The caller keeps those that match what has been typed. */
async function candidatesAt(position: Position, context: Context): Promise<Candidate[]> {
  const { parameter, command, names } = position;
  if (parameter === undefined) return names;
  if (parameter.choices) return parameter.choices.map((value) => ({ value }));
  const takes = valueKindOf(parameter);
  const parameterKey = `${command?.name} ${parameter.member}`;
  if (INBOX_ID_PARAMETERS.includes(parameterKey)) {
    return inboxIds(position, context, parameter.member === "itemId");
  }
  if (parameter.idsFrom) return listedIds(parameter.idsFrom, position, context);
  if (takes === "question" || takes === "whole-question") {
    return questionIds(position, context, takes !== "question");
  }
  if (command?.name === "reply" && parameter.member === "key") return optionKeys(position, context);
  if (command?.name === "setup" && parameter.member === "agent") return agentNames(position.typed);
  if (takes !== "plugin") return [];
  const { result } = await context.invoke<{ name: string }[]>("plugin list");
  return result.map(({ name }) => ({ value: name }));
}

/** Completes the last of `words`, which are the words after the program's name. */
export async function complete(words: readonly string[], context: Context): Promise<Completion> {
  const position = positionIn(words, await context.registry.catalog());
  const { parameter, typed, lead } = position;
  const takes = parameter && !parameter.choices ? valueKindOf(parameter) : undefined;
  if (takes === "path" || takes === "dir") {
    return { kind: takes === "dir" ? "folders" : "files", lead, candidates: [] };
  }
  const values = await candidatesAt(position, context).catch((error) => {
    // If there is no project here, or a damaged one, Tab offers nothing and shows no error.
    if (error instanceof CommandError) return [];
    throw error;
  });
  // Tabs and newlines separate the fields of the reply that the shell's script reads.
  const candidates = values.filter(({ value }) => value.startsWith(typed) && !/[\t\n]/.test(value))
    .map(({ value, about }) => ({ value, about: about && clipped(about, MAX_DESCRIPTION_LENGTH) }));
  return { kind: "words", lead, candidates };
}
