// Brings the index of decisions up to date. Only what has changed is read, so the cost does not grow.
import { fromPlain } from "../../model/records/items.ts";
import { type LazyEntry, questionEntries, standingNoteEntries } from "../decisions/entries.ts";
import { wordingVersion } from "../search/wording.ts";
import type { Reading, Source } from "../../project/find.ts";
import type { Caller, Project } from "../../project/project.ts";
import { Cache } from "./cache.ts";
import { DecisionIndex } from "./decision_index.ts";
import { type Part, sealedVersion, versionFrom } from "./manifest.ts";
import { areUnchanged, type FileVersions } from "./file_versions.ts";

export interface Updated {
  memory: DecisionIndex;
  /** The files that plugins read for it. */
  watched: FileVersions;
}

const ID_START = 8;

function sealedPart(cache: Cache, { store, view }: Source): Promise<Part> {
  const version = sealedVersion(view);
  return cache.part(`sealed ${store.name}`, (saved) => saved.version === version, async () => {
    const indexes = [...(await view.sealed())?.runs ?? []].map(([name, run]) =>
      cache.index(
        name,
        () =>
          run.all().map(fromPlain).flatMap((
            group,
          ) => [...questionEntries(group), ...standingNoteEntries(group)]),
      )
    );
    return { version, indexes };
  });
}

function livePart(
  cache: Cache,
  { store, view: { live } }: Source,
  questions: readonly LazyEntry[],
): Promise<Part> {
  const items = [...questions, ...standingNoteEntries(live)];
  const version = versionFrom(items.map((item) => item.version));
  return cache.part(`live ${store.name}`, (saved) => saved.version === version, () => {
    const wordings = live.questions.map((question) => wordingVersion(live, question)).join();
    return Promise.resolve({ version, wordings, indexes: cache.indexInRuns(items) });
  });
}

/** A plugin's part is made again when one of the questions that it looked at has changed. */
function pluginPart(
  cache: Cache,
  name: string,
  { view }: Source,
  live: readonly LazyEntry[],
  version: string,
  make: () => Promise<{ items: LazyEntry[]; questions: Set<string> } & Pick<Part, "watched">>,
): Promise<Part> {
  const versionWith = (questions = "") => {
    if (questions === "") return versionFrom(version);
    // A replacement changes the version of the chain, under the id of its new end.
    const replaced = view.live.history.filter(({ questionId }) =>
      questions.includes(questionId.slice(0, ID_START))
    );
    const changing = live.map((item) => item.version).filter((each) =>
      questions.includes(each.slice(0, ID_START))
    );
    return versionFrom(version, sealedVersion(view), changing, replaced.length);
  };
  const isCurrent = (saved: Part) =>
    saved.version === versionWith(saved.questions) && areUnchanged(saved.watched);
  return cache.part(name, isCurrent, async () => {
    const { items, watched, questions: ids } = await make();
    const questions = [...ids].map((id) => id.slice(0, ID_START)).join();
    return { version: versionWith(questions), indexes: cache.indexInRuns(items), questions, watched };
  });
}

/** Over every questionnaire of the repository, of which the project's own wins a tie. Uses no network. */
export async function updateDecisionIndex(
  project: Project,
  reading: Reading,
  { contributions }: Pick<Caller, "contributions">,
): Promise<Updated> {
  const cache = new Cache(project);
  const sources = (await reading.all()).toReversed();
  const parts: Part[] = [];
  const plugins = () => import("../decisions/plugin_entries.ts");
  for (const source of sources) {
    const { store, view } = source;
    const live = questionEntries(view.live);
    parts.push(await sealedPart(cache, source), await livePart(cache, source, live));
    if (contributions === undefined) continue;
    const version = await store.collectionsVersion();
    const fromCollections = async () => (await plugins()).collectionEntries(store, contributions);
    const fromFiles = async () => (await plugins()).checkoutEntries(view, contributions);
    if (version !== "") {
      parts.push(await pluginPart(cache, `plugins ${store.name}`, source, live, version, fromCollections));
    }
    if (source === sources.at(-1)) {
      parts.push(await pluginPart(cache, "plugins", source, live, version, fromFiles));
    }
  }
  cache.save((name) => contributions === undefined && name.startsWith("plugins"));
  const names = parts.flatMap(({ indexes }) => indexes);
  const distinct = names.filter((name, at) => names.lastIndexOf(name) === at);
  const watched = Object.assign({}, ...parts.map((part) => part.watched));
  return { memory: new DecisionIndex(distinct.map((name) => cache.open(name)!)), watched };
}
