import { dispatchHook } from "../../lib/agents/hooks/dispatch.ts";
import { isRunByForeignClient } from "../../lib/agents/hooks/foreign_client.ts";
import { HOOK_CLIENTS, HOOK_EVENTS, hookOutput, type HookReply } from "../../lib/agents/hooks/hooks.ts";
import { about, type Context, defineCommand, flag, Refusal, SessionId, v } from "../../lib/api.ts";
import { toCommandError } from "../../lib/errors.ts";
import { host } from "../../lib/host/mod.ts";
import { readStdinJson } from "../../lib/registry/terminal.ts";
import { AGENT_TITLES } from "../../lib/agents/names.ts";
import { localAgent } from "../../lib/project/actor.ts";
import { realFolder } from "../../lib/registry/files.ts";

const Input = v.strictObject({
  event: about("The event that the hook is for", v.picklist(HOOK_EVENTS)),
  client: about("The agent's client", v.optional(v.picklist(HOOK_CLIENTS), "claude")),
  noJoin: flag("In a fresh clone, do not join origin's questionnaire"),
});

/** A hook's JSON input. All clients use these names. */
const Payload = v.object({
  session_id: v.nullish(SessionId),
  cwd: v.nullish(v.string(), "."),
  hook_event_name: v.nullish(v.string()),
  source: v.nullish(v.string(), "startup"),
  transcript_path: v.nullish(v.string(), ""),
  agent_id: v.nullish(v.string(), ""),
  prompt: v.nullish(v.string(), ""),
  tool_name: v.nullish(v.string()),
  tool_use_id: v.nullish(v.string()),
  tool_response: v.optional(v.unknown()),
  tool_input: v.nullish(v.looseObject({}), {}),
  /** Only idd's plugin for OpenCode sends this. */
  preceding_text: v.optional(v.string()),
});

async function respond(
  { event, client, noJoin }: v.InferOutput<typeof Input>,
  context: Context,
): Promise<HookReply> {
  const json = host.isTerminal("stdin") ? {} : readStdinJson();
  if (isRunByForeignClient(client, json)) return {};
  const payload = v.safeParse(Payload, json);
  if (!payload.success) throw new Refusal("stdin is not the input of a hook");
  const { session_id, cwd, source, prompt, transcript_path: transcript } = payload.output;
  const { tool_name: name, tool_use_id: id, tool_input: input, tool_response: response } = payload.output;
  const session = session_id ?? context.session;
  if (session === undefined) throw new Refusal("stdin names no session_id");
  const { branch, deadline, signal, progress, now, contributions } = context;
  const caller = {
    actor: localAgent(AGENT_TITLES[client]),
    cwd: realFolder(context.cwd, cwd),
    branch,
    deadline,
    signal,
    progress,
    now,
    contributions,
  };
  const { agent_id: agent, hook_event_name: clientEvent, preceding_text: precedingText } = payload.output;
  // OpenCode names an agent in every hook, which for the session's own is the session.
  const subagent = agent === "" || agent === session ? undefined : agent;
  const tool = name ? { name, id: id ?? undefined, input, response, precedingText } : undefined;
  const hook = { client, session, source, transcript, subagent, prompt, tool, caller, joins: !noJoin };
  return await dispatchHook(hook, event, clientEvent ?? undefined);
}

export default defineCommand({
  name: "agent-hook",
  summary: "Answer one of a coding agent's hooks",
  description:
    "`idd setup --agent` installs the hooks that run this. They tell idd which agents are working, tell an agent " +
    "about its inbox, its answers and the decisions for its files, and bridge its own question tool. The hook's JSON is read from standard " +
    "input. The command exits 0 even after an error, so that it never blocks an agent. The exception is `wake`, " +
    "which prints an answer when one comes, and otherwise exits 3.",
  section: "plumbing",
  effect: "write",
  recordsAnswers: true,
  needs: "nothing",
  input: Input,
  positionals: ["event"],
  examples: [{
    about: "What would a new session be told?",
    argv: ["start"],
    stdin: { session_id: "example" },
  }],
  async run(input, context) {
    const reply = await respond(input, context).catch((thrown): HookReply => {
      // Hooks that are installed for a user run in every folder.
      const { code, message } = toCommandError(thrown);
      if (code !== "no-project") context.progress(message);
      return {};
    });
    if (input.event === "wake" && reply.context === undefined) context.setExitCode(3);
    return hookOutput(input.client, input.event, reply);
  },
  render(output, { event }) {
    if (event === "wake") return (output as HookReply).context ?? "";
    return Object.keys(output).length === 0 ? "" : JSON.stringify(output);
  },
});
