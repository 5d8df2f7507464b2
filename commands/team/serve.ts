import { about, defineCommand, flag, Text, v } from "../../lib/api.ts";
import { PortNumber, reachOf } from "../../lib/server/http/address.ts";
import { contributorFor } from "../../lib/server/repositories/contributions.ts";
import { FORGE_KINDS, forgeSettingsOf, SECRET_VARIABLE } from "../../lib/server/team/auth/forge_settings.ts";
import { DATA_INPUT, teamAt } from "../../lib/server/team/inputs.ts";
import { startTeamServer } from "../../lib/server/team/serve.ts";
import { slackSettingsOf } from "../../lib/server/team/slack/settings.ts";
import { TEAM_PORT } from "../../lib/server/team/team.ts";
import { isLoopbackName, publicAddress } from "../../lib/project/addresses.ts";

export default defineCommand({
  name: "team serve",
  summary: "Run the team server",
  description:
    "Serves one viewer for the repositories from `idd team add`. Each person sees those that they may read, and answers " +
    "under their own name. It logs to standard error, and stops cleanly on SIGTERM.",
  section: "team",
  effect: "admin",
  needs: "nothing",
  input: v.strictObject({
    port: about("The port; 0 takes any free one", v.optional(PortNumber, TEAM_PORT)),
    host: about(
      "The address to listen on: 0.0.0.0 for the LAN, or a VPN's (default: loopback)",
      v.optional(Text),
    ),
    publicUrl: about("The address at which a reverse proxy serves it", v.optional(Text)),
    forge: about("Also let collaborators sign in through this forge", v.optional(v.picklist(FORGE_KINDS))),
    forgeUrl: about("The forge's address (default for github: https://github.com)", v.optional(Text)),
    clientId: about(
      `The id of the application that you registered there. Its secret goes in ${SECRET_VARIABLE}`,
      v.optional(Text),
    ),
    noticeHost: about(
      "A host that people may have notifications sent to, besides ntfy.sh, Slack, Discord and the browsers' push services",
      v.optional(v.array(Text), []),
    ),
    takeOver: flag("Become the server of repositories whose page names another"),
    ...DATA_INPUT,
  }),
  examples: [
    { about: "For phones on the same network", argv: ["--host", "0.0.0.0"] },
    { about: "Behind a proxy", argv: ["--public-url", "https://idd.example.com"] },
    {
      about: "With sign-in through GitHub",
      argv: ["--public-url", "https://idd.example.com", "--forge", "github", "--client-id", "Iv23li"],
    },
  ],
  async run({ port, host, publicUrl, noticeHost, takeOver, data, ...forge }, context) {
    const { url, serving } = await startTeamServer(teamAt(context, data), context, {
      port,
      notificationHosts: noticeHost,
      takeOver,
      reach: reachOf(host),
      publicUrl: publicUrl === undefined ? undefined : publicAddress("--public-url", publicUrl),
      forge: forgeSettingsOf(forge, context.env(SECRET_VARIABLE)),
      slack: slackSettingsOf((name) => context.env(name)),
      contributor: contributorFor(context),
      log: context.progress,
    });
    context.keepRunning(serving);
    return { url };
  },
  render: ({ url }) =>
    [
      `The team server is at ${url}`,
      ...isLoopbackName(new URL(url).hostname)
        ? [
          "Only this machine reaches it. For other devices, use --host 0.0.0.0, or a proxy and --public-url.",
        ]
        : [],
      "Let people in with `idd team invite <person>`. Ctrl-C stops the server.",
    ].join("\n"),
});
