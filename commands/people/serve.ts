import { about, defineCommand, flag, Refusal, Text, v } from "../../lib/api.ts";
import { publicAddress } from "../../lib/project/addresses.ts";
import type { CloneSettings } from "../../lib/project/clone_settings.ts";
import { rememberClone } from "../../lib/project/known_clones.ts";
import { openProject } from "../../lib/project/project.ts";
import { openBrowser } from "../../lib/server/browser.ts";
import { PortNumber, reachOf } from "../../lib/server/http/address.ts";
import { qrCodeLines } from "../../lib/server/qr_code.ts";
import { contributorFor } from "../../lib/server/repositories/contributions.ts";
import { allClones, oneClone } from "../../lib/server/repositories/viewer_scope.ts";
import { startViewer } from "../../lib/server/serve.ts";
import { findRepository } from "../../lib/storage/git/repository.ts";

interface ViewerLinks {
  /** A link that signs in. */
  url: string;
  /** The same link for this machine, when `url` is for other devices. */
  localUrl?: string;
  /** Set when this command found a viewer running, and started none. */
  alreadyRunning?: true;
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
    all: flag("Show every clone that is set up on this machine. This is the default outside a repository"),
    port: about(
      "The port to listen on, or 0 for any free one (default: this clone's usual port)",
      v.optional(PortNumber),
    ),
    host: about(
      "The address to listen on: 0.0.0.0 for the LAN, or a VPN's (default: loopback)",
      v.optional(Text),
    ),
    publicUrl: about("The address at which a reverse proxy serves the viewer", v.optional(Text)),
    noticeHost: about(
      "A push service that notifications may be sent to, besides the browsers' own",
      v.optional(v.array(Text), []),
    ),
    rotateToken: flag("Make a new token, which signs every browser out"),
    noOpen: flag("Do not open a browser"),
  }),
  examples: [
    { about: "At your desk", argv: [] },
    { about: "One page for all your repositories", argv: ["--all"] },
    { about: "For a phone on the same network, with a QR code", argv: ["--host", "0.0.0.0"] },
    { about: "Behind a proxy", argv: ["--port", "8750", "--public-url", "https://idd.example.com"] },
  ],
  async run(input, context): Promise<ViewerLinks> {
    const repository = findRepository(context.cwd);
    const showsAll = input.all || (repository === undefined && !await context.hasProject());
    if (showsAll && context.branch !== undefined) throw new Refusal("--branch needs one repository");
    const project = showsAll ? undefined : await openProject(context);

    // The setting may name another clone's viewer. Its address is therefore accepted in requests, but only the flag's
    // address is printed as the link.
    const fromSettings = project && context.settings.read<CloneSettings>()["public-url"];
    const address = input.publicUrl ?? fromSettings;
    const options = {
      publicUrl: address === undefined ? undefined : publicAddress("--public-url", address),
      prefersPublic: input.publicUrl !== undefined,
      reach: reachOf(input.host),
      port: input.port,
      rotateToken: input.rotateToken,
      notificationHosts: input.noticeHost,
    };

    rememberClone(repository);
    const contributor = contributorFor(context);
    const scope = project === undefined ? allClones(contributor) : oneClone(project, context, contributor);
    const { token, url, localUrl, serving } = await startViewer(scope, context, options);
    if (serving !== undefined) context.keepRunning(serving);
    if (!input.noOpen) openBrowser(localUrl, token);
    return {
      url: `${url}?token=${token}`,
      localUrl: localUrl === url ? undefined : `${localUrl}?token=${token}`,
      alreadyRunning: serving === undefined ? true : undefined,
    };
  },
  render({ url, localUrl, alreadyRunning }) {
    const lines = [alreadyRunning ? `The viewer is already running at ${url}` : `The viewer is at ${url}`];
    if (localUrl !== undefined) lines.push(`On this machine: ${localUrl}`);
    lines.push(...qrCodeLines(url));
    const warning = "The link signs in, so keep it to yourself.";
    lines.push(alreadyRunning ? warning : `${warning} Ctrl-C stops the viewer.`);
    return lines.filter(Boolean).join("\n");
  },
});
