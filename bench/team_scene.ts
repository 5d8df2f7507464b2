// A running team server with many repositories, people who are signed in, and their open streams.
import { host } from "../lib/host/mod.ts";
import { join } from "../lib/host/path.ts";
import { delay } from "../lib/host/signals.ts";
import { formatJson } from "../lib/model/format/json.ts";
import type { ListResponse } from "../lib/server/protocol.ts";
import { Team } from "../lib/server/team/team.ts";
import { readEvents } from "../lib/sync/event_stream.ts";
import { ENVIRONMENT, execute, type Row } from "./measure.ts";
import { fillQuestionnaire } from "./records.ts";

export const REPOSITORIES = 50;
export const RECORDS = 1000;
export const OPEN = 20;
export const PEOPLE = 20;
export const STREAMS = 200;
/** What /proc counts processor time in. */
const TICKS_PER_SECOND = 100;

export interface Filled {
  name: string;
  remote: string;
  /** idd's own copy, which is a bare repository. */
  copy: string;
  open: string[];
}

export function fill(idd: readonly string[], folder: string, number: number): Filled {
  const name = `acme/r${number}`;
  const files = join(folder, `files-${number}`);
  const remote = join(folder, `r${number}.git`);
  host.makeFolder(join(files, "idd"));
  host.writeFile(
    join(files, "idd", "page.json"),
    formatJson({ title: name, url: null, branchHash: host.sha256(name) }),
  );
  const questions = fillQuestionnaire(files, RECORDS, OPEN, number * RECORDS);
  for (
    const args of [["init", "-b", "idd-main"], ["add", "--all"], ["commit", "-m", "Fill"], [
      "clone",
      "--bare",
      ".",
      remote,
    ]]
  ) {
    execute(["git", ...args], files);
  }
  execute([...idd, "team", "add", remote, "--name", name, "--data", "data"], folder);
  const { repositories } = new Team(join(folder, "data"));
  const copy = repositories.copyOf(repositories.named(name)).gitDir;
  // The first commit seals.
  execute([...idd, "think", "Start"], copy);
  return {
    name,
    remote,
    copy,
    open: questions.filter((_, n) => n % 2 === 1 && n < 2 * OPEN).map(({ id }) => id),
  };
}

export class Server {
  url = "";
  readonly #idd: readonly string[];
  readonly #folder: string;
  #process!: Deno.ChildProcess;

  constructor(idd: readonly string[], folder: string) {
    this.#idd = idd;
    this.#folder = folder;
  }

  async started(port: string): Promise<this> {
    const [program, ...start] = this.#idd;
    this.#process = new Deno.Command(program!, {
      args: [...start, "team", "serve", "--json", "--port", port, "--data", "data"],
      cwd: this.#folder,
      env: ENVIRONMENT,
      clearEnv: true,
      stdout: "piped",
      stderr: "null",
    }).spawn();
    const { value } = await this.#process.stdout.getReader().read();
    this.url = JSON.parse(new TextDecoder().decode(value)).url;
    return this;
  }

  #procFile(name: string): string {
    return Deno.readTextFileSync(`/proc/${this.#process.pid}/${name}`);
  }

  peakMegabytes(): number {
    return Number(/VmHWM:\s+(\d+)/.exec(this.#procFile("status"))![1]) / 1024;
  }

  /** With that of the git processes that have ended. */
  processorSeconds(): number {
    const ticks = this.#procFile("stat").split(") ")[1]!.split(" ").slice(11, 15);
    return ticks.reduce((sum, each) => sum + Number(each), 0) / TICKS_PER_SECOND;
  }

  async kill(): Promise<void> {
    this.#process.kill("SIGKILL");
    await this.#process.status;
  }
}

export class Person {
  readonly #url: string;
  readonly #headers: Record<string, string>;

  constructor(url: string, key: string) {
    this.#url = url;
    this.#headers = { "x-idd-key": key, "content-type": "application/json" };
  }

  async call<Result>(path: string, body?: object): Promise<Result> {
    const sending = body && { method: "POST", body: JSON.stringify(body) };
    const response = await fetch(`${this.#url}api/${path}`, { headers: this.#headers, ...sending });
    if (!response.ok) throw new Error(`The server refused ${path}: ${await response.text()}`);
    return await response.json();
  }

  async events(): Promise<ReturnType<typeof readEvents>> {
    return readEvents((await fetch(`${this.#url}events`, { headers: this.#headers })).body!);
  }
}

/** An open event stream. It ends with the server. */
class Stream {
  heardAt = 0;
  /** Whether each change makes it load the list, as a page does. */
  reloads = false;

  async open(person: Person): Promise<this> {
    const events = await person.events();
    let isLoading = false;
    let isStale = false;
    const catchUp = async () => {
      for (isLoading = true; isStale;) {
        isStale = false;
        await person.call("inbox");
      }
      isLoading = false;
    };
    (async () => {
      for await (const { type } of events) {
        if (type !== "invalidate") continue;
        this.heardAt = Date.now();
        isStale = this.reloads;
        if (!isLoading) catchUp().catch(() => {});
      }
    })().catch(() => {});
    return this;
  }
}

export interface Scene {
  server: Server;
  repositories: readonly Filled[];
  people: readonly Person[];
  streams: readonly Stream[];
  firstListMs: number;
}

/** Starts the server, signs the people in and opens their streams. */
export async function inScene(
  idd: readonly string[],
  folder: string,
  repositories: readonly Filled[],
  measure: (scene: Scene) => Promise<Row[]>,
): Promise<Row[]> {
  const startedAt = performance.now();
  const server = await new Server(idd, folder).started("0");
  try {
    const { people: known } = new Team(join(folder, "data"));
    const people: Person[] = [];
    for (let number = 0; number < PEOPLE; number++) {
      const { code } = await known.invite(`Person ${number}`);
      people.push(new Person(server.url, (await known.redeem(code))!.key));
    }
    if ((await people[0]!.call<ListResponse>("inbox")).open !== REPOSITORIES * OPEN) {
      throw new Error("Questions are missing");
    }
    const firstListMs = performance.now() - startedAt;
    // As it starts, the server writes its address into every page.
    const namesServer = ({ remote }: Filled) =>
      execute(["git", "show", "idd-main:idd/page.json"], remote).includes(server.url);
    for (const repository of repositories) while (!namesServer(repository)) await delay(500);
    const streams = await Promise.all(
      Array.from({ length: STREAMS }, (_, at) => new Stream().open(people[at % PEOPLE]!)),
    );
    return await measure({ server, repositories, people, streams, firstListMs });
  } finally {
    await server.kill();
  }
}
