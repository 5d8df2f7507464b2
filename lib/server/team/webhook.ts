// A forge's word that a repository was pushed to. GitHub, Gitea and Forgejo sign it in the same way.
import * as v from "valibot";
import { host } from "../../host/mod.ts";
import { parseRemoteUrl } from "../../storage/git/remote_config.ts";
import type { Move } from "../../storage/team_server.ts";
import type { Hosted } from "./repositories.ts";
import type { Team } from "./team.ts";

export const WEBHOOK_PATH = "webhook";

const Push = v.object({
  ref: v.pipe(v.string(), v.startsWith("refs/heads/")),
  after: v.string(),
  repository: v.object({ full_name: v.string() }),
});

/** Made when it is first asked for. */
export async function webhookSecret({ server }: Team, { rotate = false } = {}): Promise<string> {
  const { webhookSecret } = await server.update((state) =>
    state.webhookSecret && !rotate ? state : { ...state, webhookSecret: host.randomHex(32) }
  );
  return webhookSecret!;
}

export async function isSigned(
  request: Request,
  body: ArrayBuffer,
  secret: string | undefined,
): Promise<boolean> {
  const hex = /^sha256=([0-9a-f]{64})$/i.exec(request.headers.get("x-hub-signature-256") ?? "")?.[1];
  if (hex === undefined || secret === undefined) return false;
  const algorithm = { name: "HMAC", hash: "SHA-256" };
  const bytes = new TextEncoder().encode(secret);
  const key = await crypto.subtle.importKey("raw", bytes, algorithm, false, ["verify"]);
  const signature = Uint8Array.from(hex.match(/../g)!, (pair) => parseInt(pair, 16));
  return crypto.subtle.verify(algorithm, key, signature, body);
}

/** Undefined for any other event, such as a ping. A forge sends JSON, or by default on GitHub a form that holds it. */
export function readPush(body: ArrayBuffer): { fullName: string; move: Move } | undefined {
  const text = new TextDecoder().decode(body);
  try {
    const json = text.startsWith("payload=") ? new URLSearchParams(text).get("payload")! : text;
    const { ref, after, repository } = v.parse(Push, JSON.parse(json));
    const commit = /^0+$/.test(after) ? undefined : after;
    return { fullName: repository.full_name, move: { branch: ref.slice("refs/heads/".length), commit } };
  } catch {
    return undefined;
  }
}

/** Hosts are not compared, as a forge often has another name for git. A namesake costs one needless fetch. */
export function isAbout({ name, url }: Hosted, fullName: string): boolean {
  return [name, parseRemoteUrl(url).name].some((own) => own.toLowerCase() === fullName.toLowerCase());
}
