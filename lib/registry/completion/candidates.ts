// The words that could complete a command line. A plugin's code runs only for a parameter that names `idsFrom`.
import * as v from "valibot";
import { AGENT_NAMES } from "../../agents/names.ts";
import { CommandError } from "../../errors.ts";
import { resolve } from "../../host/path.ts";
import { shortId } from "../../model/ids.ts";
import { inboxItems } from "../../model/inbox.ts";
import type { QuestionReport, QuestionSummary } from "../../model/report.ts";
import { clipped } from "../../model/text.ts";
import { openProject } from "../../service/project.ts";
import type { Context } from "../types.ts";
import { takenBy } from "../usage.ts";
import { type Candidate, type Position, positionIn } from "./position.ts";

export interface Completion {
  /** For `files` and `folders`, the shell finds the candidates. */
  kind: "words" | "files" | "folders";
  /** What comes before each candidate in the word: `--flag=`, or nothing. */
  lead: string;
  candidates: Candidate[];
}

const MOST_IDS = 100;
const ABOUT_LENGTH = 72;

/** The questions that a command usually means. Others are offered once the typed start matches none of these. */
const USUAL_STATES: Record<string, readonly string[]> = {
  reply: ["open", "conflict"],
  answer: ["open"],
  withdraw: ["open"],
  wait: ["open"],
};

/** Each is a command's name, then a member of its input. */
const TAKES_ITEM = ["done id", "inbox id", "claim itemId", "release itemId"];

const Listed = v.array(v.object({ id: v.string(), title: v.optional(v.string()) }));

const spelled = (id: string, typed: string, whole: boolean): string =>
  whole || typed.length >= shortId(id).length ? id : shortId(id);

function placeOf({ given }: Position, context: Context): { cwd?: string; branch?: string } {
  const cwd = given.get("C")?.text.replace(/^~(?=\/|$)/, () => context.env("HOME") ?? "~");
  return { cwd, branch: given.get("branch")?.text };
}

async function questionIds(position: Position, context: Context, whole: boolean): Promise<Candidate[]> {
  const { typed, command } = position;
  const place = placeOf(position, context);
  const { result } = await context.invoke<QuestionSummary[]>("list", { state: ["all"] }, place);
  const matching = result.filter(({ id }) => id.startsWith(typed));
  const states = Object.hasOwn(USUAL_STATES, command!.name) ? USUAL_STATES[command!.name]! : undefined;
  const usual = matching.filter(({ state }) => states?.includes(state) ?? state !== "superseded");
  return (usual.length > 0 || typed === "" ? usual : matching).slice(-MOST_IDS).reverse()
    .map(({ id, title }) => ({ value: spelled(id, typed, whole), about: title }));
}

/** The answers, thoughts and conflicts that wait for an agent. */
async function itemIds(position: Position, context: Context, whole: boolean): Promise<Candidate[]> {
  const { typed, given } = position;
  const { cwd = ".", branch } = placeOf(position, context);
  // Read directly, because the command `inbox` counts standing notes as told.
  const { store } = await openProject({ cwd: resolve(context.cwd, cwd), branch });
  return inboxItems((await store.read()).live, store.name)
    .filter(({ id, kind }) => id.startsWith(typed) && kind === (given.get("kind")?.text ?? kind))
    .slice(0, MOST_IDS).map(({ id, title, text }) => ({
      value: spelled(id, typed, whole),
      about: title ?? text,
    }));
}

async function listedIds(name: string, position: Position, context: Context): Promise<Candidate[]> {
  const lister = (await context.registry.catalog()).find((entry) => entry.name === name);
  // Pressing Tab must change nothing.
  if (lister?.effect !== "read") return [];
  const { result } = await context.invoke(name, {}, placeOf(position, context));
  if (!v.is(Listed, result)) return [];
  return result.filter(({ id }) => id.startsWith(position.typed)).slice(-MOST_IDS).reverse()
    .map(({ id, title }) => ({ value: id, about: title }));
}

async function optionKeys(position: Position, context: Context): Promise<Candidate[]> {
  const id = position.given.get("id")?.text;
  const { result } = await context.invoke<QuestionReport>("show", { id }, placeOf(position, context));
  const isLower = /^[a-z]/.test(position.typed);
  return result.options.map(({ key, text }) => ({ value: isLower ? key.toLowerCase() : key, about: text }));
}

/** The last name of a list such as `claude,co`. */
function agentNames(typed: string): Candidate[] {
  const before = typed.split(",").slice(0, -1);
  return AGENT_NAMES.filter((name) => !before.includes(name)).map((name) => ({
    value: [...before, name].join(","),
  }));
}

async function valuesAt(position: Position, context: Context): Promise<Candidate[]> {
  const { parameter, command, names } = position;
  if (parameter === undefined) return names;
  if (parameter.choices) return parameter.choices.map((value) => ({ value }));
  const takes = takenBy(parameter);
  const slot = `${command?.name} ${parameter.member}`;
  if (TAKES_ITEM.includes(slot)) return itemIds(position, context, parameter.member === "itemId");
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

export async function complete(words: readonly string[], context: Context): Promise<Completion> {
  const position = positionIn(words, await context.registry.catalog());
  const { parameter, typed, lead } = position;
  const takes = parameter && !parameter.choices ? takenBy(parameter) : undefined;
  if (takes === "path" || takes === "dir") {
    return { kind: takes === "dir" ? "folders" : "files", lead, candidates: [] };
  }
  const values = await valuesAt(position, context).catch((error) => {
    // With no project here, or a damaged one, there is just nothing to offer.
    if (error instanceof CommandError) return [];
    throw error;
  });
  const candidates = values.filter(({ value }) => value.startsWith(typed) && !/[\t\n]/.test(value))
    .map(({ value, about }) => ({ value, about: about && clipped(about, ABOUT_LENGTH) }));
  return { kind: "words", lead, candidates };
}
