// Verifies and reads the webhook with which a forge reports a push. GitHub, Gitea and Forgejo send it in the same form.
import * as v from "valibot";
import { host } from "../../host/mod.ts";
import { parseRemoteUrl } from "../../storage/git/remote_config.ts";
import type { Move } from "../../storage/remote/team_server.ts";
import type { HostedRepository } from "./repositories.ts";
import type { Team } from "./team.ts";

export const WEBHOOK_PATH = "webhook";
const BRANCH_PREFIX = "refs/heads/";

const PushPayload = v.object({
  ref: v.pipe(v.string(), v.startsWith(BRANCH_PREFIX)),
  before: v.optional(v.string()),
  after: v.string(),
  repository: v.object({ full_name: v.string() }),
});

export interface PushEvent {
  /** The repository's current `owner/name` on the forge, in lower case. */
  fullName: string;
  move: Move;
  /** The branch's tip before the push. */
  previousCommit?: string;
}

/** Returns the secret with which forges sign. It is made when it is first asked for, or with `rotate`. */
export async function webhookSecret({ server }: Team, { rotate = false } = {}): Promise<string> {
  const { webhookSecret } = await server.update((state) =>
    state.webhookSecret && !rotate ? state : { ...state, webhookSecret: host.randomHex(32) }
  );
  return webhookSecret!;
}

export async function hasValidSignature(
  request: Request,
  body: ArrayBuffer,
  secret: string | undefined,
): Promise<boolean> {
  const hex = /^sha256=([0-9a-f]{64})$/i.exec(request.headers.get("x-hub-signature-256") ?? "")?.[1];
  if (hex === undefined || secret === undefined) return false;
  const algorithm = { name: "HMAC", hash: "SHA-256" };
  const secretBytes = new TextEncoder().encode(secret);
  const key = await crypto.subtle.importKey("raw", secretBytes, algorithm, false, ["verify"]);
  const signature = Uint8Array.from(hex.match(/../g)!, (pair) => parseInt(pair, 16));
  return crypto.subtle.verify(algorithm, key, signature, body);
}

/** Returns undefined for any other event, such as a ping. The body is JSON or, by GitHub's default, a form with it. */
export function parsePushEvent(body: ArrayBuffer): PushEvent | undefined {
  const text = new TextDecoder().decode(body);
  try {
    const json = text.startsWith("payload=") ? new URLSearchParams(text).get("payload")! : text;
    const { ref, before, after, repository } = v.parse(PushPayload, JSON.parse(json));
    const isDeletion = /^0+$/.test(after);
    return {
      fullName: repository.full_name.toLowerCase(),
      move: { branch: ref.slice(BRANCH_PREFIX.length), commit: isDeletion ? undefined : after },
      previousCommit: before,
    };
  } catch {
    return undefined;
  }
}

/** Hosts are not compared, as git often reaches a forge by another name. A wrong match costs only a needless fetch. */
export function namesRepository({ fullName }: PushEvent, { name, url }: HostedRepository): boolean {
  return [name, parseRemoteUrl(url).name].some((own) => own.toLowerCase() === fullName);
}

/** True if the push starts or ends at the commit that a repository's copy has. This recognises a renamed one. */
export function continuesHistory(
  { move, previousCommit }: PushEvent,
  tips: ReadonlyMap<string, string | undefined>,
): boolean {
  const tip = tips.get(move.branch);
  return tip !== undefined && (tip === previousCommit || tip === move.commit);
}
