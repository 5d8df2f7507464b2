// A team server's stored state: its repositories, people, agents' tokens and settings, all in one data folder.
import { LOOPBACK } from "../../project/addresses.ts";
import type { Role } from "../auth/gate.ts";
import { Tokens } from "./agents/tokens.ts";
import { StateFile } from "./folder.ts";
import { People } from "./people.ts";
import { ALL_REPOSITORIES, channelsOf, isAccessUnconfirmed, type Person } from "./person.ts";
import { type HostedRepository, Repositories } from "./repositories.ts";

export const TEAM_PORT = 8750;
const DEFAULT_ADDRESS = `http://${LOOPBACK}:${TEAM_PORT}/`;

/** The content of `server.json`, through which the server and the `idd team` commands share what they know. */
export interface ServerState {
  /** The address that the server had when it last started. */
  address?: string;
  /** The secret with which forges sign their webhooks. */
  webhookSecret?: string;
  /** The ids of the repositories whose git URL does not lead to the forge that people sign in through. */
  notOnForge?: readonly string[];
}

/** A person, with their role in one repository. */
export type Member = Person & { role: Role };

export class Team {
  readonly folder: string;
  readonly repositories: Repositories;
  readonly people: People;
  readonly tokens: Tokens;
  readonly server: StateFile<ServerState>;

  constructor(folder: string) {
    this.folder = folder;
    this.repositories = new Repositories(folder);
    this.people = new People(folder);
    this.tokens = new Tokens(folder);
    this.server = new StateFile(folder, "server.json", {});
  }

  /** The server's address, for links that commands print. It ends in a slash. */
  address(): string {
    return this.server.read().address ?? DEFAULT_ADDRESS;
  }

  /** Returns the people who have a role in a repository, each with that role. */
  membersOf({ id }: HostedRepository): Member[] {
    return this.people.list().flatMap((person) => {
      const role = person.roles[id] ?? person.roles[ALL_REPOSITORIES];
      return role === undefined ? [] : [{ ...person, channels: channelsOf(person), role }];
    });
  }

  /** Returns the repositories that a person may use now, each with their role in it. */
  accessOf(person: Person): (HostedRepository & { role: Role })[] {
    if (isAccessUnconfirmed(person)) return [];
    return this.repositories.list().flatMap((repository) => {
      const role = person.roles[repository.id] ?? person.roles[ALL_REPOSITORIES];
      return role === undefined ? [] : [{ ...repository, role }];
    });
  }
}
