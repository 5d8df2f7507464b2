import { type Context, defineCommand, flag, v } from "../../lib/api.ts";
import { openBrowser } from "../../lib/server/browser.ts";
import { createDemo, runWaitingAgent } from "../../lib/server/demo.ts";
import { reachOf } from "../../lib/server/http/address.ts";
import { contributorFor } from "../../lib/server/repositories/contributions.ts";
import { oneClone } from "../../lib/server/repositories/viewer_scope.ts";
import { startViewer } from "../../lib/server/serve.ts";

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
    const { project, caller, remove } = await createDemo(context);
    let viewer;
    try {
      const scope = oneClone(project, caller, contributorFor({ ...context, branch: undefined }));
      viewer = await startViewer(scope, { ...caller, registry: context.registry }, {
        reach: reachOf(),
        port: 0,
      });
    } catch (error) {
      remove();
      throw error;
    }

    // The command prints its result now, and prints a second one when the agent wakes.
    const secondResult = agentsOutput(caller, context);
    context.keepRunning(Promise.all([viewer.serving, secondResult]).finally(remove), secondResult);
    if (!noOpen) openBrowser(viewer.url, viewer.token);
    return { url: `${viewer.url}?token=${viewer.token}`, folder: caller.cwd };
  },
  render: ({ url, folder }) =>
    [
      `An agent is running \`idd ask --wait\` in a scratch repository, ${folder}.`,
      `Answer it at ${url}`,
      "Its output will appear here. Ctrl-C ends the demo and removes the repository.",
    ].join("\n"),
});

/** Runs the demo's agent until it wakes. Returns undefined if the demo ends first, or if the agent fails. */
async function agentsOutput(
  demoCaller: Parameters<typeof runWaitingAgent>[0],
  context: Context,
): Promise<{ result: { output: string }; text: string } | undefined> {
  try {
    const output = await runWaitingAgent(demoCaller);
    if (output === undefined) return undefined;
    const paragraphs = [
      "\nThe agent woke, and `idd ask --wait` printed:",
      output,
      "The viewer keeps running. Ctrl-C ends the demo.",
    ];
    return { result: { output }, text: paragraphs.join("\n\n") };
  } catch (error) {
    // The viewer is still worth looking at without the agent.
    context.progress((error as Error).message);
    return undefined;
  }
}
