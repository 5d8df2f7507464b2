// Reads the options of `idd team serve` that name the forge through which people sign in.
import { Refusal } from "../../../errors.ts";
import { publicAddress } from "../../../project/addresses.ts";

export const FORGE_KINDS = ["github", "gitea", "forgejo"] as const;
type ForgeKind = typeof FORGE_KINDS[number];

export const FORGE_LABELS: Record<ForgeKind, string> = {
  github: "GitHub",
  gitea: "Gitea",
  forgejo: "Forgejo",
};

/** The secret is not a flag, because a machine's other users can read a command line. */
export const SECRET_VARIABLE = "IDD_CLIENT_SECRET";

export interface ForgeSettings {
  kind: ForgeKind;
  /** The forge's address, which ends in a slash. */
  url: URL;
  /** The credentials of the OAuth application that the operator registered there. */
  clientId: string;
  clientSecret: string;
}

interface ForgeFlags {
  forge?: ForgeKind;
  forgeUrl?: string;
  clientId?: string;
}

/** Returns undefined if no forge is named, and throws if the options are incomplete. */
export function forgeSettingsOf(
  { forge: kind, forgeUrl, clientId }: ForgeFlags,
  secret: string | undefined,
): ForgeSettings | undefined {
  if (kind === undefined) {
    if (forgeUrl === undefined && clientId === undefined) return undefined;
    throw new Refusal(`--forge-url and --client-id go with --forge ${FORGE_KINDS.join("|")}`);
  }
  const address = forgeUrl ?? (kind === "github" ? "https://github.com" : undefined);
  const clientSecret = secret?.trim();
  if (address === undefined) throw new Refusal(`--forge ${kind} needs its address in --forge-url`);
  if (clientId === undefined || !clientSecret) {
    throw new Refusal(`--forge needs --client-id, and the client's secret in ${SECRET_VARIABLE}`, {
      hint:
        "Register an application at the forge, with the callback <the server's address>/sign-in/callback.",
    });
  }
  return { kind, url: publicAddress("--forge-url", address), clientId: clientId.trim(), clientSecret };
}
