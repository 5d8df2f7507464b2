// Passing word of each push on to the clones that listen. They sign in with no session: the data branch has their key.
import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import * as v from "valibot";
import { overLimit } from "../../limits.ts";
import { type Clone, openClone } from "../../storage/clone.ts";
import { DATA_PREFIX } from "../../storage/git/repository.ts";
import { acceptedNames, acceptedTip } from "../../storage/snapshot.ts";
import { CLONE_HEADER, type Move, offeredServer } from "../../storage/team_server.ts";
import type { EventStreams } from "../events.ts";
import { bodyOf, refuse } from "../http.ts";
import type { Hub } from "../hub.ts";
import { isSame } from "../keys.ts";
import type { Served } from "../served.ts";
import type { Team } from "./team.ts";
import { isAbout, isSigned, readPush, WEBHOOK_PATH } from "./webhook.ts";

const ANNOUNCEMENT_BYTES = 4096;
const WEBHOOK_BYTES = 5 * 1024 * 1024;
/** A forge's webhook comes seconds after the clone's own announcement, and is known by the commit. */
const MOST_REMEMBERED = 200;

const Announcement = v.object({ branch: v.string(), commit: v.optional(v.string()) });

interface Relayed {
  served: Served;
  key: string | undefined;
  /** By data branch, as the server's copy last had them. */
  tips: Map<string, string | undefined>;
  /** The moves that listeners have been told of, the oldest first. */
  told: Set<string>;
}

const limitedTo = (maxSize: number) =>
  bodyLimit({ maxSize, onError: (c) => refuse(c, 413, "too-large", `The request ${overLimit(maxSize)}`) });

export function tipsOf(copy: Clone): Map<string, string | undefined> {
  return new Map(acceptedNames(copy).map((name) => [name, acceptedTip(copy, name)]));
}

export class Relay {
  readonly #team: Team;
  readonly #hub: Hub;
  readonly #streams: EventStreams;
  /** By name. */
  readonly #relayed = new Map<string, Relayed>();

  constructor(team: Team, hub: Hub, streams: EventStreams) {
    this.#team = team;
    this.#hub = hub;
    this.#streams = streams;
    hub.listen((served) => this.#look(served));
  }

  /** These come before the gate, and pass on a request for events that has no key. */
  routes(): Hono {
    return new Hono()
      .get("/events", async (c, next) => {
        const relayed = await this.#admit(c);
        if (relayed === undefined) return await next();
        const { served, key } = relayed;
        const isCurrent = () => this.#relayed.get(served.name)?.key === key;
        return this.#streams.respond(c, {
          visitor: {
            roleIn: (name) => name === served.name && isCurrent() ? "read" : undefined,
            standing: () => isCurrent() ? "listening" : undefined,
          },
          chosen: [served],
          clone: c.req.header(CLONE_HEADER) ?? "",
        });
      })
      .post("/announce", limitedTo(ANNOUNCEMENT_BYTES), async (c) => {
        const relayed = await this.#admit(c);
        if (relayed === undefined) return refuse(c, 401, "signed-out", "That is no repository's key");
        this.#hear(relayed, await bodyOf(c, Announcement), c.req.header(CLONE_HEADER));
        return c.body(null, 204);
      })
      .post(`/${WEBHOOK_PATH}`, limitedTo(WEBHOOK_BYTES), async (c) => {
        const body = await c.req.arrayBuffer();
        if (!await isSigned(c.req.raw, body, this.#team.server.read().webhookSecret)) {
          const hint = "Give the forge the secret that `idd team webhook` prints.";
          return refuse(c, 401, "bad-signature", "The signature is missing or wrong", hint);
        }
        const push = readPush(body);
        for (const hosted of this.#team.repositories.list()) {
          const relayed = this.#relayed.get(hosted.name);
          if (push && relayed && isAbout(hosted, push.fullName)) this.#hear(relayed, push.move);
        }
        return c.body(null, 204);
      });
  }

  async #admit(c: Context): Promise<Relayed | undefined> {
    const given = /^Bearer +(\S+)$/i.exec(c.req.header("authorization") ?? "")?.[1];
    if (given === undefined) return undefined;
    await this.#hub.repositories();
    return [...this.#relayed.values()].find(({ key }) => key !== undefined && isSame(given, key));
  }

  /** Listeners are told at once, so that they fetch while the server does. */
  #hear(relayed: Relayed, { branch, commit }: Move, from?: string): void {
    if (!branch.startsWith(DATA_PREFIX) || relayed.tips.get(branch) === commit) return;
    if (!this.#isNews(relayed, { branch, commit })) return;
    this.#streams.tellClones(relayed.served, from);
    for (const clone of relayed.served.clones) clone.hearOfChange();
  }

  #isNews({ told }: Relayed, { branch, commit }: Move): boolean {
    if (commit === undefined) return true;
    const move = `${commit} ${branch}`;
    if (told.has(move)) return false;
    told.add(move);
    if (told.size > MOST_REMEMBERED) told.delete(told.values().next().value!);
    return true;
  }

  /** Tells of what nobody announced: the server's own pushes, and what its polling found. */
  #look(served: Served): void {
    const hosted = this.#team.repositories.list().find(({ name }) => name === served.name);
    if (hosted === undefined) return void this.#relayed.delete(served.name);
    const copy = openClone(this.#team.repositories.copyOf(hosted));
    const before = this.#relayed.get(served.name);
    const relayed = {
      served,
      key: offeredServer(copy)?.key,
      tips: tipsOf(copy),
      told: before?.told ?? new Set(),
    };
    this.#relayed.set(served.name, relayed);
    const branches = new Set([...relayed.tips.keys(), ...before?.tips.keys() ?? []]);
    const moves = [...branches].map((branch) => ({ branch, commit: relayed.tips.get(branch) }))
      .filter(({ branch, commit }) => commit !== before?.tips.get(branch));
    if (moves.filter((move) => this.#isNews(relayed, move)).length > 0) this.#streams.tellClones(served);
  }
}
