// The tokens with which agents reach a team server, as stored in `tokens.json`. Only a token's hash is stored.
import { Refusal } from "../../../errors.ts";
import { host } from "../../../host/mod.ts";
import { refuseCredentials } from "../../../model/text/credentials.ts";
import { StateFile } from "../folder.ts";
import { DAY_MS, hasName } from "../person.ts";

export const DEFAULT_TOKEN_DAYS = 90;
export const MAX_TOKEN_DAYS = 3650;
/** The credential scanner recognises a token by this. */
const SECRET_PREFIX = "idd_agent_";
/** A name becomes the start of each of its sessions' names, up to a colon. */
const VALID_NAME = /^[A-Za-z0-9][A-Za-z0-9._-]{0,31}$/;
/** The time of a token's last use is written at most this often. */
const USE_PRECISION_MS = 60_000;

export interface Token {
  /** Random. It is stored in git with what the token's agents do. */
  id: string;
  name: string;
  /** The id of the one repository that it opens. */
  repositoryId: string;
  hash: string;
  createdAt: number;
  expiresAt: number;
  usedAt?: number;
}

export function isExpired({ expiresAt }: Token): boolean {
  return expiresAt <= Date.now();
}

function checkName(name: string): void {
  refuseCredentials(name, "the name");
  if (VALID_NAME.test(name)) return;
  throw new Refusal(`${JSON.stringify(name)} cannot be a token's name`, {
    code: "invalid-input",
    hint: "Give one such as claude-web: up to 32 ASCII letters, digits, `.`, `_` and `-`.",
  });
}

export class Tokens {
  readonly #file: StateFile<{ tokens: readonly Token[] }>;

  constructor(folder: string) {
    this.#file = new StateFile(folder, "tokens.json", { tokens: [] as readonly Token[] });
  }

  /** Returns all tokens, expired ones included. */
  list(): readonly Token[] {
    return this.#file.read().tokens;
  }

  /** Hashes are compared, so the time that this takes reveals nothing of a secret. */
  withSecret(secret: string): Token | undefined {
    const hash = host.sha256(secret);
    return this.list().find((token) => token.hash === hash);
  }

  /** Makes a token, which takes the place of an expired one of the same name. Its secret cannot be had again. */
  async issue(name: string, repositoryId: string, days: number): Promise<{ token: Token; secret: string }> {
    checkName(name);
    const secret = SECRET_PREFIX + host.randomHex(32);
    const createdAt = Date.now();
    const token = {
      id: host.randomHex(8),
      name,
      repositoryId,
      hash: host.sha256(secret),
      createdAt,
      expiresAt: Math.round(createdAt + days * DAY_MS),
    };
    await this.#file.update(({ tokens }) => {
      const namesake = tokens.find((each) => hasName(each, name));
      if (namesake !== undefined && !isExpired(namesake)) {
        throw new Refusal(`there is a token named ${namesake.name} already`, {
          code: "taken",
          hint: `Choose another name, or end that one first with \`idd team revoke ${namesake.name}\`.`,
        });
      }
      return { tokens: [...tokens.filter((each) => each !== namesake), token] };
    });
    return { token, secret };
  }

  /** Deletes the token of that name, and returns it. Returns undefined if there is none. */
  async revoke(name: string): Promise<Token | undefined> {
    const token = this.list().find((each) => hasName(each, name));
    if (token === undefined) return undefined;
    await this.#file.update(({ tokens }) => ({ tokens: tokens.filter(({ id }) => id !== token.id) }));
    return token;
  }

  async markUsed({ id, usedAt = 0 }: Token): Promise<void> {
    const now = Date.now();
    if (Math.abs(now - usedAt) < USE_PRECISION_MS) return;
    await this.#file.update(({ tokens }) => ({
      tokens: tokens.map((token) => token.id === id ? { ...token, usedAt: now } : token),
    }));
  }
}
