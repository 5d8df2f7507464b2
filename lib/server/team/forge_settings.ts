// Which forge people sign in through.
import { Refusal } from "../../errors.ts";
import { publicAddress } from "../../service/clone_settings.ts";

export const FORGE_KINDS = ["github", "gitea", "forgejo"] as const;
/** Not a flag, as a machine's other users can read a command line. */
export const SECRET_VARIABLE = "IDD_CLIENT_SECRET";

export interface ForgeSettings {
  kind: typeof FORGE_KINDS[number];
  /** It ends in a slash. */
  url: URL;
  clientId: string;
  clientSecret: string;
}

export function forgeSettingsOf(
  { forge: kind, forgeUrl, clientId }: {
    forge?: ForgeSettings["kind"];
    forgeUrl?: string;
    clientId?: string;
  },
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
