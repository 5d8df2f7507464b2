// Asks GitHub, Gitea or Forgejo who somebody is, and which repositories they may read or write. The three have the
// same API for this.
import { Failure } from "../../../errors.ts";
import { httpFetch } from "../../../host/http.ts";
import type { Role } from "../../auth/gate.ts";
import type { DenialReason, OAuthTokens, Roles } from "../person.ts";
import { FORGE_TIMEOUT_MS, ForgeUnavailable, GrantEnded, isRateLimit, RateLimited } from "./forge_errors.ts";
import { ForgeOAuth } from "./forge_oauth.ts";
import { FORGE_LABELS, type ForgeSettings } from "./forge_settings.ts";

const PARALLEL_REQUESTS = 5;
const MAX_PAGES = 100;

/** The members of the API's repository object that are used here. */
interface ApiRepository {
  id: number;
  private: boolean;
  /** GitHub's `internal` counts as private, yet is open to a whole enterprise. */
  visibility?: string;
  permissions?: { push?: boolean; pull?: boolean };
}

/** A repository of the team server that is on the forge. */
export interface ForgeRepository {
  /** The team server's id for it. */
  id: string;
  /** Its `owner/name` on the forge. */
  name: string;
}

export interface ForgeAccess {
  /** The forge's id for the person. */
  id: string;
  /** A login is unique and, unlike a full name, cannot be made to look like somebody else's. */
  login: string;
  roles: Roles;
  /** Set if they have no role at all. */
  denial?: DenialReason;
}

function apiUrlOf({ kind, url }: ForgeSettings): string {
  if (kind !== "github") return `${url.href}api/v1`;
  const isCloud = url.hostname === "github.com" || url.hostname.endsWith(".ghe.com");
  return isCloud ? `https://api.${url.hostname}` : `${url.href}api/v3`;
}

/** One check of one person's access, made with their own token. */
class AccessCheck {
  readonly #settings: ForgeSettings;
  readonly #token: string;
  #memberships: Promise<Set<number>> | undefined;
  #needsSso = false;

  constructor(settings: ForgeSettings, token: string) {
    this.#settings = settings;
    this.#token = token;
  }

  async run(repositories: readonly ForgeRepository[]): Promise<ForgeAccess> {
    const user = await this.#get<{ id: number; login: string }>("/user");
    if (user === undefined) throw new GrantEnded(FORGE_LABELS[this.#settings.kind], 403);

    const roles: Record<string, Role> = {};
    for (let start = 0; start < repositories.length; start += PARALLEL_REQUESTS) {
      const batch = repositories.slice(start, start + PARALLEL_REQUESTS);
      await Promise.all(batch.map(async ({ id, name }) => {
        const role = await this.#roleIn(name, user.login);
        if (role !== undefined) roles[id] = role;
      }));
    }

    const access = { id: String(user.id), login: user.login, roles };
    if (Object.keys(roles).length > 0) return access;
    if (repositories.length === 0) return { ...access, denial: "no-repository-on-forge" };
    return { ...access, denial: this.#needsSso ? "sso-required" : "no-access" };
  }

  async #roleIn(name: string, login: string): Promise<Role | undefined> {
    const repository = await this.#get<ApiRepository>(`/repos/${name}`);
    if (!repository?.permissions?.pull) return undefined;
    if (repository.permissions.push) return "write";
    const isPrivate = repository.private && (repository.visibility ?? "private") === "private";
    // Anybody can pull from a public repository, so there only its members get a role.
    return isPrivate || await this.#isMember(name, repository.id, login) ? "read" : undefined;
  }

  async #isMember(name: string, id: number, login: string): Promise<boolean> {
    // Gitea's list of a person's repositories leaves out a public one on which they collaborate only to read.
    const collaborator = `/repos/${name}/collaborators/${encodeURIComponent(login)}`;
    if (this.#settings.kind !== "github" && await this.#get(collaborator)) return true;
    this.#memberships ??= this.#listMemberships();
    return (await this.#memberships).has(id);
  }

  /** Returns the forge's ids of the repositories that the person owns or has been given access to. */
  async #listMemberships(): Promise<Set<number>> {
    const ids = new Set<number>();
    const pageSize = this.#settings.kind === "github" ? "per_page=100" : "limit=50";
    for (let page = 1; page <= MAX_PAGES; page++) {
      const listed = await this.#get<ApiRepository[]>(`/user/repos?${pageSize}&page=${page}`) ?? [];
      if (listed.length === 0) break;
      for (const { id } of listed) ids.add(id);
    }
    return ids;
  }

  /** Calls the API. Resolves to undefined for something that the person may not see. */
  async #get<T>(path: string): Promise<T | undefined> {
    const label = FORGE_LABELS[this.#settings.kind];
    const response = await httpFetch(apiUrlOf(this.#settings) + path, {
      headers: { authorization: `Bearer ${this.#token}`, accept: "application/json", "user-agent": "idd" },
      signal: AbortSignal.timeout(FORGE_TIMEOUT_MS),
    }).catch((error) => {
      throw new ForgeUnavailable(label, error instanceof Failure ? error.message : error.name);
    });
    const { status, headers } = response;
    const body = status === 204 ? {} : await response.json().catch(() => undefined);
    if (headers.has("x-github-sso")) this.#needsSso = true;

    if (response.ok && body) return body;
    if (status === 401) throw new GrantEnded(label, status);
    if (isRateLimit(response, body)) throw new RateLimited(label, headers);
    // A reply that is not JSON is some proxy's error page, and says nothing about the person's access.
    if (body && (status === 403 || status === 404)) return undefined;
    throw new ForgeUnavailable(label, status, headers);
  }
}

export class Forge {
  readonly kind: ForgeSettings["kind"];
  /** Its name for people, such as "GitHub". */
  readonly label: string;
  readonly url: URL;
  readonly oauth: ForgeOAuth;
  readonly #settings: ForgeSettings;

  constructor(settings: ForgeSettings) {
    this.kind = settings.kind;
    this.label = FORGE_LABELS[settings.kind];
    this.url = settings.url;
    this.oauth = new ForgeOAuth(settings);
    this.#settings = settings;
  }

  /** Finds out whom the tokens belong to, and their role in each of the repositories. */
  accessOf(tokens: OAuthTokens, repositories: readonly ForgeRepository[]): Promise<ForgeAccess> {
    return new AccessCheck(this.#settings, tokens.access).run(repositories);
  }
}
