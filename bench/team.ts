// What a team server costs under load: people who answer at once, a silent remote, a kill, and idling.
import { delay } from "../lib/host/signals.ts";
import type { ActionResult, ListResponse } from "../lib/server/protocol.ts";
import { execute, inScratchFolder, percentile, printTable, type Row } from "./measure.ts";
import { generatedDraft, SEARCH_WORDS } from "./records.ts";
import {
  fill,
  type Filled,
  inScene,
  OPEN,
  PEOPLE,
  type Person,
  RECORDS,
  REPOSITORIES,
  type Scene,
  STREAMS,
} from "./team_scene.ts";

const REQUESTS = 60;
const ROUNDS = 5;
const READER_PAUSE_MS = 50;
/** As long as a repository counts as busy, and as the longest pause between two fetches of a quiet one. */
const SETTLE_MS = 65_000;
const IDLE_MS = 240_000;

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

function summary(name: string, times: readonly number[]): Row[] {
  return [
    { name: `${name}, median`, value: percentile(times, 0.5), unit: "ms" },
    { name: `${name}, p95`, value: percentile(times, 0.95), unit: "ms" },
  ];
}

async function inTurn(name: string, work: (run: number) => Promise<unknown>): Promise<Row[]> {
  const times: number[] = [];
  for (let run = 0; run < REQUESTS; run++) times.push(await timed(() => work(run)));
  return summary(name, times);
}

async function list(person: Person, query: string): Promise<void> {
  const { rows } = await person.call<ListResponse>(`inbox?${query}`);
  if (rows.length === 0) throw new Error(`Nothing for ${query}`);
}

const titleSearch = (run: number): string =>
  `search=${generatedDraft(run).title.split(" ").slice(1, 4).join("+")}`;

async function reading(person: Person): Promise<Row[]> {
  return [
    ...await inTurn("The open questions", () => list(person, "view=open")),
    ...await inTurn("The answered questions", () => list(person, "view=answered")),
    ...await inTurn("A search for two rare words", () => list(person, `search=${SEARCH_WORDS.join("+")}`)),
    ...await inTurn("A search for three words of a title", (run) => list(person, titleSearch(run))),
  ];
}

/** The answers that the server has acknowledged. */
class Answers {
  readonly #given: { repository: Filled; note: string }[] = [];
  #count = 0;

  async give(person: Person, repository: Filled, id = repository.open.pop()): Promise<void> {
    const note = `Answer ${this.#count++}.`;
    await person.call<ActionResult>(`reply?repo=${repository.name}`, { id, choice: "B", note });
    this.#given.push({ repository, note });
  }

  missing(): number {
    const held = new Map(
      [...new Set(this.#given.map(({ repository }) => repository))].map((
        repository,
      ) => [
        repository,
        execute(["git", "grep", "-h", "-e", "note", "idd-main", "--", "idd/*.json"], repository.remote),
      ]),
    );
    return this.#given.filter(({ repository, note }) => !held.get(repository)!.includes(note)).length;
  }
}

/** In each round half answer one question, and half each in a repository of their own. One more lists and searches. */
async function crowd(
  people: readonly Person[],
  repositories: readonly Filled[],
  answers: Answers,
): Promise<Row[]> {
  const answering: number[] = [];
  const listing: number[] = [];
  const searching: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const shared = repositories[0]!;
    const disputed = shared.open.pop();
    let isAnswered = false;
    const answered = Promise.all(people.map(async (person, at) => {
      const give = () =>
        at % 2 === 0
          ? answers.give(person, shared, disputed)
          : answers.give(person, repositories[at + round]!);
      answering.push(await timed(give));
    })).finally(() => isAnswered = true);
    while (!isAnswered) {
      listing.push(await timed(() => list(people[0]!, "view=open")));
      await delay(READER_PAUSE_MS);
      searching.push(await timed(() => list(people[0]!, titleSearch(REQUESTS + searching.length))));
      await delay(READER_PAUSE_MS);
    }
    await answered;
  }
  return [
    ...summary(`An answer, published, with ${PEOPLE} people answering at once`, answering),
    ...summary("The open questions meanwhile", listing),
    ...summary("A search meanwhile", searching),
  ];
}

/** The same answers with every remote well, and while a push to another waits. */
async function besideSilence(
  [first, second]: readonly Person[],
  repositories: readonly Filled[],
  answers: Answers,
): Promise<Row[]> {
  const dead = repositories.at(-1)!;
  const healthy = repositories.slice(-1 - 2 * REQUESTS / OPEN, -1);
  const answer = (run: number) => answers.give(first!, healthy[run % healthy.length]!);
  const rows = await inTurn("An answer, published", answer);
  // It takes connections, and never says a word.
  using silent = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  execute(["git", "remote", "set-url", dead.name, `git://127.0.0.1:${silent.addr.port}/r`], dead.copy);
  const stuck = answers.give(second!, dead);
  using _waiting = await silent.accept();
  rows.push(...await inTurn("The same while another remote is silent", answer));
  await stuck;
  execute(["git", "remote", "set-url", dead.name, dead.remote], dead.copy);
  return rows;
}

async function underLoad({ server, repositories, people, streams, firstListMs }: Scene): Promise<Row[]> {
  const rows: Row[] = [];
  const answers = new Answers();
  const note = (name: string, value: number, unit: string) => rows.push({ name, value, unit });
  note("From the start to the first list", firstListMs, "ms");
  rows.push(...await reading(people[0]!), ...await crowd(people, repositories, answers));
  const lastAt = Date.now();
  rows.push(...await besideSilence(people, repositories, answers));
  note("Streams that missed those", streams.filter(({ heardAt }) => heardAt < lastAt).length, "streams");
  for (const stream of streams) stream.reloads = true;
  for (const { name, value, unit } of await crowd(people, repositories.slice(PEOPLE - ROUNDS), answers)) {
    note(`${name}, where every stream's page loads its list`, value, unit);
  }
  for (const stream of streams) stream.reloads = false;
  note("Peak memory", server.peakMegabytes(), "MB");

  const cutShort = people.map((person, at) => answers.give(person, repositories[at + 1]!));
  await Promise.race(cutShort);
  await server.kill();
  await Promise.allSettled(cutShort);
  await server.started(new URL(server.url).port);
  for (let tries = 0; tries < 60 && answers.missing() > 0; tries++) await delay(1000);
  note("Acknowledged answers that were lost, `kill -9` included", answers.missing(), "answers");
  return rows;
}

async function whenIdle({ server }: Scene): Promise<Row[]> {
  await delay(SETTLE_MS);
  const before = server.processorSeconds();
  await delay(IDLE_MS);
  const value = (server.processorSeconds() - before) * 100_000 / IDLE_MS;
  return [{ name: "Idle, with its git processes", value, unit: "% of a core" }];
}

async function report(idd: readonly string[], measure: (scene: Scene) => Promise<Row[]>): Promise<void> {
  const rows = await inScratchFolder((folder) => {
    const repositories = Array.from({ length: REPOSITORIES }, (_, number) => fill(idd, folder, number));
    return inScene(idd, folder, repositories, measure);
  });
  printTable(
    `A team server: ${REPOSITORIES} repositories of ${RECORDS} questions, ${STREAMS} streams`,
    ["", "Node", ""],
    rows.map(({ name, value, unit }) => [name, value, unit]),
  );
}

export const teamLoad = (idd: readonly string[]): Promise<void> => report(idd, underLoad);
export const teamIdle = (idd: readonly string[]): Promise<void> => report(idd, whenIdle);
