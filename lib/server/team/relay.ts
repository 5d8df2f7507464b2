// Tells a repository's clones at once when one of its data branches has moved. The server learns of a push from the
// clone that made it, from the forge's webhook, or from its own fetch. Clones have no session: they authenticate with
// the repository's key, which they read from the data branch. They also report their agents here.
import { type Context, Hono, type Next } from "hono";
import { bodyLimit } from "hono/body-limit";
import * as v from "valibot";
import { overLimit } from "../../limits.ts";
import { SessionId } from "../../model/records/fields.ts";
import type { ReportedAgents } from "../../presence/reported_agents.ts";
import { MAX_AGENTS_PER_REPORT } from "../../presence/reporter.ts";
import { openClone } from "../../storage/clone.ts";
import { DATA_PREFIX } from "../../storage/git/repository.ts";
import { CLONE_HEADER, type Move, offeredServer, PROCESS_HEADER } from "../../storage/remote/team_server.ts";
import type { EventStreams } from "../http/events.ts";
import type { Visitor } from "../auth/gate.ts";
import { bodyOf, refuse } from "../http/requests.ts";
import type { Hub } from "../repositories/hub.ts";
import { matchesSecret } from "../auth/keys.ts";
import type { ServedRepository } from "../repositories/served_repository.ts";
import { dataBranchTipsOf } from "./bare_copy.ts";
import { RateLimit } from "./rate_limit.ts";
import type { Team } from "./team.ts";
import {
  continuesHistory,
  hasValidSignature,
  namesRepository,
  parsePushEvent,
  type PushEvent,
  WEBHOOK_PATH,
} from "./webhook.ts";

const MAX_ANNOUNCEMENT_BYTES = 4096;
const MAX_REPORT_BYTES = 32 * 1024;
const MAX_WEBHOOK_BYTES = 5 * 1024 * 1024;
/** Each announcement makes the server and every listening clone fetch, and a public repository's key is public. */
export const ANNOUNCEMENTS_PER_MINUTE = 120;
/** A process reports about once a minute, and whenever one of its agents begins or ends a turn or a wait. */
const REPORTS_PER_MINUTE = 2000;
/** One push is often reported twice, by its clone and by the webhook, so this many recent ones are remembered. */
const MAX_RECENT_MOVES = 200;

const Announcement = v.object({ branch: v.string(), commit: v.optional(v.string()) });

const AgentStatus = v.object({ session: SessionId, state: v.picklist(["waiting", "working", "idle"]) });
export const AgentsReport = v.object({
  agents: v.pipe(v.array(AgentStatus), v.maxLength(MAX_AGENTS_PER_REPORT)),
});

/** What the relay knows about one repository. */
interface RepositoryState {
  served: ServedRepository;
  key: string | undefined;
  /** The commit of each data branch in the server's copy. */
  tips: Map<string, string | undefined>;
  /** The moves that clones have been told of, oldest first. */
  recentMoves: Set<string>;
  /** The name that the forge's webhook has been seen to use for it, if that is not the name in its URL. */
  renamedTo?: string;
}

function limitBodyTo(maxSize: number) {
  return bodyLimit({
    maxSize,
    onError: (c) => refuse(c, 413, "too-large", `The request ${overLimit(maxSize)}`),
  });
}

/** Returns the id of the process that sent the request. Clones on release 0.2.0 send none. */
export function processIdOf(c: Context): string | undefined {
  return c.req.header(PROCESS_HEADER)?.match(/^[0-9a-f]{16}$/)?.[0];
}

/** A team server has exactly one copy of each repository. */
const reportedAgentsOf = ({ served }: RepositoryState): ReportedAgents => served.clones[0]!.reportedAgents!;

/** Remembers a move, and returns false if clones have been told of it already. A deletion always counts as new. */
function rememberIfNew({ recentMoves }: RepositoryState, { branch, commit }: Move): boolean {
  if (commit === undefined) return true;
  const move = `${commit} ${branch}`;
  if (recentMoves.has(move)) return false;
  recentMoves.add(move);
  if (recentMoves.size > MAX_RECENT_MOVES) recentMoves.delete(recentMoves.values().next().value!);
  return true;
}

export class Relay {
  readonly #team: Team;
  readonly #hub: Hub;
  readonly #streams: EventStreams;
  /** By the repository's name. */
  readonly #states = new Map<string, RepositoryState>();
  readonly #announcements = new RateLimit(ANNOUNCEMENTS_PER_MINUTE);
  readonly #reports = new RateLimit(REPORTS_PER_MINUTE);

  constructor(team: Team, hub: Hub, streams: EventStreams) {
    this.#team = team;
    this.#hub = hub;
    this.#streams = streams;
    hub.listen((served) => this.#onCopyChanged(served));
  }

  /** These routes need no session, so they must come before the gate. */
  routes(): Hono {
    return new Hono()
      .get("/events", (c, next) => this.#openStream(c, next))
      .post("/announce", limitBodyTo(MAX_ANNOUNCEMENT_BYTES), (c) => this.#receiveAnnouncement(c))
      .post("/presence", limitBodyTo(MAX_REPORT_BYTES), (c) => this.#receiveReport(c))
      .post(`/${WEBHOOK_PATH}`, limitBodyTo(MAX_WEBHOOK_BYTES), (c) => this.#receiveWebhook(c));
  }

  /** Returns the repository whose key the request carries. */
  async #authenticate(c: Context): Promise<RepositoryState | undefined> {
    const given = /^Bearer +(\S+)$/i.exec(c.req.header("authorization") ?? "")?.[1];
    if (given === undefined) return undefined;
    // This loads a repository that has only just been added.
    await this.#hub.repositories();
    return [...this.#states.values()].find(({ key }) => key !== undefined && matchesSecret(given, key));
  }

  async #openStream(c: Context, next: Next): Promise<Response | void> {
    const state = await this.#authenticate(c);
    // A request without a repository's key may come from a person's page, so it goes on to the gate.
    if (state === undefined) return await next();
    const { served, key } = state;
    const isKeyCurrent = () => this.#states.get(served.name)?.key === key;
    const visitor: Visitor = {
      roleIn: (name) => name === served.name && isKeyCurrent() ? "read" : undefined,
      accessVersion: () => isKeyCurrent() ? "listening" : undefined,
    };
    const clone = { repository: served.name, tag: c.req.header(CLONE_HEADER) ?? "" };
    const processId = processIdOf(c);
    const onOpen = processId === undefined ? undefined : () => reportedAgentsOf(state).noteStream(processId);
    return this.#streams.respond(c, { visitor, chosen: [served], clone, onOpen });
  }

  async #receiveReport(c: Context): Promise<Response> {
    const state = await this.#authenticate(c);
    if (state === undefined) {
      return refuse(c, 401, "signed-out", "That is not the key of any repository here");
    }
    const processId = processIdOf(c);
    if (processId === undefined) {
      return refuse(c, 400, "refused", `The header ${PROCESS_HEADER} must hold 16 hexadecimal digits`);
    }
    if (this.#reports.secondsToWait(state.served.name) > 0) {
      return refuse(c, 429, "too-many", "This repository has sent too many reports of its agents");
    }
    this.#reports.count(state.served.name);
    const { agents } = await bodyOf(c, AgentsReport);
    reportedAgentsOf(state).receive(processId, agents);
    return c.body(null, 204);
  }

  async #receiveAnnouncement(c: Context): Promise<Response> {
    const state = await this.#authenticate(c);
    if (state === undefined) {
      return refuse(c, 401, "signed-out", "That is not the key of any repository here");
    }
    const seconds = this.#announcements.secondsToWait(state.served.name);
    if (seconds > 0) {
      c.header("retry-after", String(seconds));
      const hint = "The server will find the push when it next polls.";
      return refuse(c, 429, "too-many", "This repository has announced too many pushes", hint);
    }
    this.#announcements.count(state.served.name);
    this.#relayMove(state, await bodyOf(c, Announcement), c.req.header(CLONE_HEADER));
    return c.body(null, 204);
  }

  async #receiveWebhook(c: Context): Promise<Response> {
    const body = await c.req.arrayBuffer();
    if (!await hasValidSignature(c.req.raw, body, this.#team.server.read().webhookSecret)) {
      const hint = "Give the forge the secret that `idd team webhook` prints.";
      return refuse(c, 401, "bad-signature", "The signature is missing or wrong", hint);
    }
    const push = parsePushEvent(body);
    if (push !== undefined) {
      for (const state of this.#targetsOf(push)) this.#relayMove(state, push.move);
    }
    return c.body(null, 204);
  }

  /** Finds the repositories that a webhook is about: by name or, after a rename on the forge, by their commits. */
  #targetsOf(push: PushEvent): RepositoryState[] {
    const named = this.#team.repositories.list()
      .filter((repository) => namesRepository(push, repository))
      .flatMap(({ name }) => this.#states.get(name) ?? []);
    if (named.length > 0) return named;

    const renamed = [...this.#states.values()].filter(({ renamedTo, tips }) =>
      renamedTo === push.fullName || continuesHistory(push, tips)
    );
    // The name is remembered, since the first push to a new branch has no earlier commit to go by.
    for (const state of renamed) state.renamedTo = push.fullName;
    return renamed;
  }

  /** Clones are told before the server has fetched, so that they fetch at the same time. */
  #relayMove(state: RepositoryState, move: Move, senderTag?: string): void {
    if (!move.branch.startsWith(DATA_PREFIX) || state.tips.get(move.branch) === move.commit) return;
    if (!rememberIfNew(state, move)) return;
    this.#streams.notifyClones(state.served, senderTag);
    for (const clone of state.served.clones) clone.poke();
  }

  /** Tells clones of the moves that nobody reported: the server's own pushes, and those that its polling found. */
  #onCopyChanged(served: ServedRepository): void {
    const repository = this.#team.repositories.list().find(({ name }) => name === served.name);
    if (repository === undefined) {
      this.#states.delete(served.name);
      return;
    }
    const copy = openClone(this.#team.repositories.copyOf(repository));
    const previous = this.#states.get(served.name);
    const state: RepositoryState = {
      recentMoves: new Set(),
      ...previous,
      served,
      key: offeredServer(copy)?.key,
      tips: dataBranchTipsOf(copy),
    };
    this.#states.set(served.name, state);

    let hasMoved = false;
    let hasNewMove = false;
    for (const branch of new Set([...state.tips.keys(), ...previous?.tips.keys() ?? []])) {
      const commit = state.tips.get(branch);
      if (commit === previous?.tips.get(branch)) continue;
      hasMoved = true;
      if (rememberIfNew(state, { branch, commit })) hasNewMove = true;
    }
    if (hasMoved) this.#streams.notifyServerReaders(served);
    if (hasNewMove) this.#streams.notifyClones(served);
  }
}
