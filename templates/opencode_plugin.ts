// The plugin that `idd setup --agent opencode` writes. OpenCode has no hook commands, only JavaScript modules, so
// this module passes its events on to `idd agent-hook`.

/** The first line of the plugin, by which setup recognises the file as its own. */
export const OPENCODE_PLUGIN_HEADER =
  "// Written by `idd setup --agent opencode`, which replaces any change.";

/**
 * Returns the plugin's source. `idd` is the program and arguments that start idd, and `startFlags` are added for
 * the start hook. `sessionMember` is the argument through which idd's MCP tools are told the session.
 */
export function openCodePlugin(
  idd: readonly string[],
  startFlags: readonly string[],
  sessionMember: string,
): string {
  return `${OPENCODE_PLUGIN_HEADER}
import { spawn } from "node:child_process";

const [PROGRAM, ...ARGS] = ${JSON.stringify(idd)};
const IS_UNATTENDED = process.argv.includes("run");

export const Idd = async ({ client, directory }) => {
  const started = new Set(), parents = new Map(), running = new Set(), dialogs = new Map();
  // A subagent works for the session that started it.
  const rootOf = (session) => parents.has(session) ? rootOf(parents.get(session)) : session;

  /** Gives the hook's reply, which is empty if idd is absent or fails. */
  const hook = (event, session, { flags = [], signal, ...payload } = {}) =>
    new Promise((resolve) => {
      const args = [...ARGS, "agent-hook", event, "--client", "opencode", "--json", ...flags];
      const child = spawn(PROGRAM, args, { cwd: directory, signal, stdio: ["pipe", "pipe", "ignore"] });
      let output = "";
      running.add(child);
      child.stdout.setEncoding("utf8").on("data", (text) => output += text);
      child.stdin.on("error", () => {}).end(JSON.stringify({ session_id: session, ...payload }));
      child.on("error", () => resolve("")).on("close", () => {
        running.delete(child);
        resolve(output);
      });
    }).then(JSON.parse).catch(() => ({}));

  const turns = new Map();
  async function onIdle(id) {
    const text = (await hook("stop", id)).context ?? (await hook("wake", id)).context;
    if (text) await client.session.promptAsync({ path: { id }, body: { ...turns.get(id), parts: [{ type: "text", text }] } });
  }

  /** Gives the session its standing notes again, without starting a turn. */
  async function onCompacted(id) {
    const { context: text } = await hook("start", id, { flags: ["--no-join"], source: "compact" });
    if (text) await client.session.prompt({ path: { id }, body: { ...turns.get(id), noReply: true, parts: [{ type: "text", text, synthetic: true }] } });
  }

  const FILE_HOOKS = { read: "read", bash: "read", edit: "edit", write: "edit", apply_patch: "edit" };
  const asked = (id, { questions }) => ({ tool_name: "question", tool_use_id: id, tool_input: { questions } });
  /** What the model wrote before a call, in the same message. OpenCode may save the call a moment after it starts. */
  async function textBefore(id, callID) {
    for (let tries = 0; tries < 30; tries++) {
      const { data: messages = [] } = await client.session.messages({ path: { id }, query: { limit: 2 } });
      for (const { parts } of messages) {
        const position = parts.findIndex((part) => part.callID === callID);
        if (position !== -1) return parts.slice(0, position).findLast((part) => part.type === "text")?.text;
      }
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
  }
  /** The dialog stays up, and the first answer wins. */
  async function onQuestion({ id, sessionID, tool, questions }) {
    dialogs.set(id, new AbortController());
    const { toolInput: body } = await hook("showing", rootOf(sessionID), { ...asked(tool.callID, { questions }), signal: dialogs.get(id).signal });
    dialogs.delete(id);
    // A plugin's client has no method for this route.
    if (body) await client._client.post({ url: \`/question/\${id}/reply\`, body, headers: { "Content-Type": "application/json" } });
  }

  return {
    async "chat.message"({ sessionID }, { message, parts }) {
      if (parents.has(sessionID) || parts.every((part) => part.synthetic)) return;
      // A woken session keeps its agent and model, so that one which plans does not start to build.
      turns.set(sessionID, { agent: message.agent, model: message.model });
      const start = started.has(sessionID) ? {} : await hook("start", sessionID, { flags: ${
    JSON.stringify(startFlags)
  } });
      started.add(sessionID);
      if (start.notice) client.tui.showToast({ body: { message: start.notice, variant: "info" } }).catch(() => {});
      const text = [start.context, (await hook("prompt", sessionID, { prompt: parts[0]?.text })).context].filter(Boolean).join("\\n");
      const id = \`\${parts.at(-1)?.id ?? "prt_"}idd\`;
      if (text) parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true });
    },
    async "tool.execute.before"({ tool, sessionID, callID }, { args }) {
      if (tool === "question") {
        const preceding_text = await textBefore(sessionID, callID).catch(() => {});
        const { refusal } = await hook("asking", rootOf(sessionID), { ...asked(callID, args), preceding_text });
        if (refusal) throw new Error(refusal);
      }
      if (tool.startsWith("idd_")) args.${sessionMember} = rootOf(sessionID);
    },
    // \`opencode run\` exits as its turn ends, so answers and decisions come with a tool's result where it can.
    async "tool.execute.after"({ tool, sessionID, callID, args }, result) {
      if (Object.hasOwn(FILE_HOOKS, tool) && result) {
        const { filePath, patchText, command, workdir } = args ?? {};
        const call = { agent_id: sessionID, tool_name: tool, tool_input: { filePath, patchText, command, workdir } };
        const { context } = await hook(FILE_HOOKS[tool], rootOf(sessionID), call);
        if (context) result.output += \`\\n\\n\${context}\`;
      }
      if (tool === "bash" && IS_UNATTENDED && started.has(sessionID) && result) {
        const { context } = await hook("tool-done", sessionID, { tool_name: tool });
        if (context) result.output += \`\\n\\n\${context}\`;
      }
      if (tool === "question") await hook("answered", rootOf(sessionID), { ...asked(callID, {}), tool_response: result?.metadata });
      if (!tool.startsWith("idd_") || !started.has(sessionID) || !Array.isArray(result?.content)) return;
      const text = (await hook("tool-done", sessionID)).context;
      if (text) result.content.push({ type: "text", text });
    },
    async "shell.env"({ sessionID }, { env }) {
      if (sessionID) env.OPENCODE_SESSION_ID = rootOf(sessionID);
    },
    async event({ event: { type, properties } }) {
      if (type === "session.created" && properties.info.parentID) parents.set(properties.info.id, properties.info.parentID);
      if (type === "question.asked" && properties.tool) onQuestion(properties).catch(() => {});
      if (type === "question.rejected") dialogs.get(properties.requestID)?.abort();
      if (type === "session.compacted" && started.has(properties.sessionID)) onCompacted(properties.sessionID).catch(() => {});
      if (type === "session.idle" && started.has(properties.sessionID)) onIdle(properties.sessionID).catch(() => {});
    },
    async dispose() {
      const sessions = [...started];
      started.clear();
      for (const child of running) child.kill();
      await Promise.all(sessions.map((session) => hook("end", session)));
    },
  };
};
`;
}
