import { defineCommand, flag, v } from "../../lib/api.ts";
import { contributorFor } from "../../lib/server/repositories/contributions.ts";
import { reachOf } from "../../lib/server/http/address.ts";
import { openBrowser } from "../../lib/server/browser.ts";
import { createDemo, runWaitingAgent } from "../../lib/server/demo.ts";

function renderWoken(output: string): string {
  return [
    "\nThe agent woke, and `idd ask --wait` printed:",
    output,
    "The viewer keeps running. Ctrl-C ends the demo.",
  ].join("\n\n");
}

export default defineCommand({
  name: "demo",
  summary: "Try idd on a scratch repository, with a waiting agent",
  description:
    "Starts the viewer on a few questions and runs a real `idd ask --wait`, whose output is printed " +
    "when you answer. Nothing leaves this machine, and Ctrl-C removes it all.",
  section: "people",
  effect: "admin",
  needs: "nothing",
  input: v.strictObject({ noOpen: flag("Do not open a browser") }),
  examples: [{ about: "See the whole loop in a minute", argv: [] }],
  async run({ noOpen }, context) {
    const { startViewer } = await import("../../lib/server/serve.ts");
    const { project, caller, remove } = await createDemo(context);
    const { oneClone } = await import("../../lib/server/repositories/viewer_scope.ts");
    const subject = oneClone(project, caller, contributorFor({ ...context, branch: undefined }));
    const { url, token, serving } = await startViewer(subject, { ...caller, registry: context.registry }, {
      reach: reachOf(),
      port: 0,
    })
      .catch((error) => (remove(), Promise.reject(error)));
    const woken = runWaitingAgent(caller).then(
      (output) => output === undefined ? undefined : { result: { output }, text: renderWoken(output) },
      (error) => void context.progress(error.message),
    );
    context.keepRunning(Promise.all([serving, woken]).finally(remove), woken);
    if (!noOpen) openBrowser(url, token);
    return { url: `${url}?token=${token}`, folder: caller.cwd };
  },
  render: ({ url, folder }) =>
    [
      `An agent is running \`idd ask --wait\` in a scratch repository, ${folder}.`,
      `Answer it at ${url}`,
      "Its output will appear here. Ctrl-C ends the demo and removes the repository.",
    ].join("\n"),
});
