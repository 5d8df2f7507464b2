// A stand-in for Slack on loopback: the Web API methods that idd calls, Socket Mode, and users who click and type.
import { assertEquals } from "@std/assert/equals";
import { createServer } from "node:http";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { WebSocketServer } from "ws";
import { buttonsIn, dialogProblems, messageProblems, wordsIn } from "./block_kit.ts";
import { until } from "./sandbox.ts";

export const WORKSPACE = "T0TEAM";
const BOT_TOKEN = "xoxb-made-up";
const APP_TOKEN = "xapp-made-up";

const failed = (error: string) => ({ ok: false, error });

/** Use with `using`. A server is given `env`, which holds the stand-in's address, so it never reaches Slack. */
export async function slackStandIn({ isSocketBehindProxy = false } = {}) {
  // Nothing listens at the second address, so only the tunnel below leads from there to the socket.
  const socketHost = isSocketBehindProxy ? "127.0.0.2" : "127.0.0.1";
  const messages = [];
  /** What Slack would refuse, or idd must never send. */
  const violations: string[] = [];
  /** How to answer the next calls of a method, in place of carrying them out. */
  const faults: Record<string, { status: number; headers?: object }[]> = {};
  const acks = new Map();
  const dialogs = new Map();
  let socket;
  let counter = 0;

  function refuse(problems: string[]) {
    violations.push(...problems);
    return problems.length > 0 ? failed("invalid_blocks") : undefined;
  }

  function writeMessage(message, { text, blocks, parse, link_names }) {
    const content = { text, blocks: JSON.parse(blocks) };
    const parsing = parse === "none" && link_names === "false" ? [] : ["the text is parsed for names"];
    return refuse([...messageProblems(content), ...parsing]) ?? void Object.assign(message, content);
  }

  function showDialog(key: string, json: string) {
    const view = JSON.parse(json);
    return refuse(dialogProblems(view)) ?? void dialogs.set(key, view);
  }

  const find = ({ channel, ts }) => messages.find((each) => each.channel === channel && each.ts === ts);
  const methods = {
    "api.test": () => {},
    "auth.test": () => ({ team_id: WORKSPACE }),
    "apps.connections.open": () => ({ url: `ws://${socketHost}:${port}/link` }),
    "chat.postMessage"(call) {
      if (!/^U/.test(call.channel)) return refuse([`${call.channel} is not a user`]);
      const message = { to: call.channel, channel: `D${call.channel}`, ts: `${++counter}.000100` };
      const refusal = writeMessage(message, call);
      if (refusal === undefined) messages.push(message);
      return refusal ?? { channel: message.channel, ts: message.ts };
    },
    "chat.update": (call) => find(call) ? writeMessage(find(call), call) : failed("message_not_found"),
    "chat.delete": (call) =>
      find(call) ? void messages.splice(messages.indexOf(find(call)), 1) : failed("message_not_found"),
    "views.open": (call) => showDialog(call.trigger_id, call.view),
    "views.update": (call) => showDialog(call.view_id, call.view),
  };

  const server = createServer(async (request, response) => {
    const method = request.url.split("/").at(-1);
    const call = Object.fromEntries(new URLSearchParams(await text(request)));
    const fault = faults[method]?.shift();
    if (fault) return response.writeHead(fault.status, fault.headers).end();
    const token = method === "apps.connections.open" ? APP_TOKEN : BOT_TOKEN;
    const result = request.headers.authorization === `Bearer ${token}`
      ? methods[method](call)
      : failed("invalid_auth");
    response.writeHead(200, { "content-type": "application/json" }).end(
      JSON.stringify({ ok: true, ...result }),
    );
  });
  const sockets = new WebSocketServer({ server }).on("connection", (connection) => {
    socket = connection;
    connection.on("error", () => {});
    connection.on("message", (data) => {
      const { envelope_id: id, payload } = JSON.parse(data);
      acks.set(id, payload);
    });
    connection.send(JSON.stringify({ type: "hello" }));
  });
  server.on("connect", (_request, client) => {
    const upstream = connect(port, "127.0.0.1", () => client.write("HTTP/1.1 200 OK\r\n\r\n"));
    client.pipe(upstream).pipe(client);
    client.on("error", () => upstream.destroy());
    upstream.on("error", () => client.destroy());
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const { port } = server.address();

  const connected = () => until(() => socket?.readyState === 1, "the socket");

  async function deliver(type: string, payload: object) {
    await connected();
    const id = `envelope-${++counter}`;
    socket.send(JSON.stringify({ envelope_id: id, type, payload, accepts_response_payload: true }));
    return await until(() => acks.get(id), "the acknowledgement");
  }

  function user(id: string, workspace = WORKSPACE) {
    const identity = { team: { id: workspace }, user: { id } };
    const inbox = () => messages.filter(({ to }) => to === id);
    return {
      inbox,
      /** Waits for a message that shows all these texts, and returns it as it is now. */
      async sees(...texts: string[]) {
        const shows = (message) => texts.every((each) => wordsIn(message).includes(each));
        return structuredClone(await until(() => inbox().find(shows), `a message with ${texts}`));
      },
      command: async (text: string) =>
        wordsIn(await deliver("slash_commands", { command: "/idd", text, team_id: workspace, user_id: id })),
      /** Presses a button of a message or a dialog, and returns the dialog that is then shown. */
      async press(surface, label: string, nth = 0) {
        const button = buttonsIn(surface).filter(({ text }) => text.text === label)[nth];
        if (button === undefined) throw new Error(`There is no button ${label} in: ${wordsIn(surface)}`);
        const view = surface.type === "modal" ? surface : undefined;
        const key = view?.id ?? `V${++counter}`;
        dialogs.delete(key);
        await deliver("interactive", {
          type: "block_actions",
          ...identity,
          trigger_id: key,
          actions: [button],
          view,
        });
        return { ...await until(() => dialogs.get(key), "the dialog"), id: key };
      },
      /** Fills in a form's fields by their labels, submits it, and returns the acknowledgement. */
      async submit(form, entries: Record<string, string | string[]> = {}) {
        const values = {};
        const fields = form.blocks.filter(({ type }) => type === "input");
        assertEquals(
          Object.keys(entries).filter((name) => !fields.some(({ label }) => label.text === name)),
          [],
        );
        for (const { block_id: name, label, element } of fields) {
          const entry = entries[label.text];
          const chosen = element.options?.filter(({ text }) => [entry].flat().includes(text.text));
          const state = {
            plain_text_input: { value: entry ?? null },
            checkboxes: { selected_options: chosen },
            static_select: { selected_option: chosen?.[0] ?? null },
          }[element.type];
          values[name] = { [element.action_id]: { type: element.type, ...state } };
        }
        const view = { ...form, state: { values } };
        const ack = await deliver("interactive", { type: "view_submission", ...identity, view });
        if (ack.view) refuse(dialogProblems(ack.view));
        return ack;
      },
    };
  }

  const url = `http://127.0.0.1:${port}`;
  return {
    /** The stand-in is also an HTTP proxy, whose tunnels all lead to itself. */
    url,
    env: { IDD_SLACK_BOT_TOKEN: BOT_TOKEN, IDD_SLACK_APP_TOKEN: APP_TOKEN, IDD_SLACK_API_URL: `${url}/api/` },
    messages,
    violations,
    faults,
    user,
    connected,
    /** Asks for a new connection, as Slack does every few hours. */
    async refresh() {
      const old = socket;
      old.send(JSON.stringify({ type: "disconnect", reason: "refresh_requested" }));
      await until(() => socket !== old, "a new connection");
    },
    [Symbol.dispose]() {
      for (const connection of sockets.clients) connection.terminate();
      server.close().closeAllConnections();
    },
  };
}
