import { about, defineCommand, flag, Refusal, Text, v } from "../../lib/api.ts";
import { contributorFor } from "../../lib/server/repositories/contributions.ts";
import { PortNumber, reachOf } from "../../lib/server/http/address.ts";
import { openBrowser } from "../../lib/server/browser.ts";
import type { CloneSettings } from "../../lib/project/clone_settings.ts";
import { publicAddress } from "../../lib/project/addresses.ts";
import { rememberClone } from "../../lib/project/known_clones.ts";
import { openProject } from "../../lib/project/project.ts";
import { qrCodeLines } from "../../lib/server/qr_code.ts";
import { findRepository } from "../../lib/storage/git/repository.ts";

interface Served {
  /** A link that signs in. */
  url: string;
  /** The same for this machine, when `url` is for other devices. */
  localUrl?: string;
  alreadyRunning?: true;
}

function renderServed({ url, localUrl, alreadyRunning }: Served): string {
  return [
    `The viewer is ${alreadyRunning ? "already running " : ""}at ${url}`,
    localUrl && `On this machine: ${localUrl}`,
    ...qrCodeLines(url),
    `The link signs in, so keep it to yourself.${alreadyRunning ? "" : " Ctrl-C stops the viewer."}`,
  ].filter(Boolean).join("\n");
}

export default defineCommand({
  name: "serve",
  summary: "Open the viewer, where you answer every agent",
  description:
    "Serves all of this repository's questionnaires, and keeps them in sync with the remote. The address stays " +
    "the same from run to run, and a browser that has opened the printed link once stays signed in. If this " +
    "clone's viewer is running already, its link is printed.",
  section: "people",
  effect: "admin",
  needs: "nothing",
  input: v.strictObject({
    all: flag("Show every clone that is set up on this machine, as is the default outside a repository"),
    port: about(
      "The port; 0 takes any free one (default: this clone's own)",
      v.optional(PortNumber),
    ),
    host: about(
      "The address to listen on: 0.0.0.0 for the LAN, or a VPN's (default: loopback)",
      v.optional(Text),
    ),
    publicUrl: about("The address at which a reverse proxy serves the viewer", v.optional(Text)),
    rotateToken: flag("Make a new token, which signs every browser out"),
    noOpen: flag("Do not open a browser"),
  }),
  examples: [
    { about: "At your desk", argv: [] },
    { about: "One page for all your repositories", argv: ["--all"] },
    { about: "For a phone on the same network, with a QR code", argv: ["--host", "0.0.0.0"] },
    { about: "Behind a proxy", argv: ["--port", "8750", "--public-url", "https://idd.example.com"] },
  ],
  async run({ all, port, host, publicUrl: given, rotateToken, noOpen }, context): Promise<Served> {
    const showsAll = all || (findRepository(context.cwd) === undefined && !await context.hasProject());
    if (showsAll && context.branch !== undefined) throw new Refusal("--branch needs one repository");
    const project = showsAll ? undefined : await openProject(context);
    // The setting may name another clone's viewer, so by itself it is only allowed, never preferred.
    const address = given ?? (project && context.settings.read<CloneSettings>()["public-url"]);
    const publicUrl = address === undefined ? undefined : publicAddress("--public-url", address);
    const options = {
      reach: reachOf(host),
      port,
      publicUrl,
      prefersPublic: given !== undefined,
      rotateToken,
    };
    const { startViewer } = await import("../../lib/server/serve.ts");
    const { allClones, oneClone } = await import("../../lib/server/repositories/viewer_scope.ts");
    rememberClone(findRepository(context.cwd));
    const contributor = contributorFor(context);
    const subject = project === undefined ? allClones(contributor) : oneClone(project, context, contributor);
    const { token, url, localUrl, serving } = await startViewer(subject, context, options);
    if (serving !== undefined) context.keepRunning(serving);
    if (!noOpen) openBrowser(localUrl, token);
    const signingIn = (base: string) => `${base}?token=${token}`;
    return {
      url: signingIn(url),
      localUrl: localUrl === url ? undefined : signingIn(localUrl),
      alreadyRunning: serving === undefined || undefined,
    };
  },
  render: renderServed,
});
