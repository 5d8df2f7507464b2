// Keeps a Socket Mode connection to Slack open, on which clicks and commands arrive. The server needs no public address.
import { SocketModeClient } from "@slack/socket-mode";
import type { WebClient } from "@slack/web-api";
import { Agent, Pool, ProxyAgent } from "undici";
import { host } from "../../../host/mod.ts";
import { proxyFor, readProxySettings } from "../../../host/proxies.ts";
import { delay, withSignal } from "../../../host/signals.ts";
import { clientOptions, failureOf, SILENT_LOGGER } from "./client.ts";
import type { SlackSettings } from "./settings.ts";

const FIRST_RETRY_MS = 1000;
const MAX_RETRY_MS = 60_000;
const CONNECT_WITHIN_MS = 30_000;
/** Slack ends each connection after some hours. One that lasted this long is replaced without a pause. */
const STABLE_AFTER_MS = 10_000;

/** One thing that Slack has sent. It must be acknowledged within three seconds. */
export interface Envelope {
  type: string;
  body: unknown;
  ack(response?: object): Promise<void>;
}

export interface SocketOptions {
  settings: SlackSettings;
  bot: WebClient;
  /** `workspaceId` is that of the workspace in which the app is installed. */
  onEnvelope(envelope: Envelope, workspaceId: string): void;
  log(line: string): void;
}

/** Slack gives the socket's host separately for each connection, so the proxy is chosen when the host is known. */
function proxyFollowingDispatcher(): Agent {
  return new Agent({
    factory(origin) {
      const proxy = proxyFor(new URL(origin), readProxySettings(host.env));
      // undici always has a SOCKS proxy look the host up, and knows only the shorter name for that.
      const uri = proxy?.href.replace(/^socks5h:/, "socks5:");
      return uri === undefined ? new Pool(origin) : new ProxyAgent({ uri, proxyTunnel: true });
    },
  });
}

/** Opens one connection, calls `onConnected`, and resolves when the connection has ended. */
async function connectOnce(
  options: SocketOptions,
  signal: AbortSignal,
  onConnected: () => void,
): Promise<void> {
  const { settings, bot, onEnvelope } = options;
  const { team_id: workspaceId = "" } = await bot.auth.test();
  const dispatcher = proxyFollowingDispatcher();
  const client = new SocketModeClient({
    appToken: settings.appToken,
    clientOptions: clientOptions(settings),
    logger: SILENT_LOGGER,
    dispatcher,
    // When the SDK reconnects by itself and that fails, it throws where nothing can catch, which ends the process.
    autoReconnectEnabled: false,
  });
  client.on("slack_event", (envelope: Envelope) => onEnvelope(envelope, workspaceId));
  const ended = new Promise((resolve) => client.once("disconnected", resolve));
  const disconnect = () => void client.disconnect();
  signal.addEventListener("abort", disconnect);
  try {
    await withSignal({ parents: [signal], limitMs: CONNECT_WITHIN_MS }, (connecting) => {
      connecting.throwIfAborted();
      connecting.addEventListener("abort", disconnect);
      return client.start();
    });
    onConnected();
    await ended;
  } finally {
    signal.removeEventListener("abort", disconnect);
    await dispatcher.destroy();
  }
}

/** Stays connected until the signal aborts. The log gets a line only when the state of the connection changes. */
export async function keepConnected(options: SocketOptions, signal: AbortSignal): Promise<void> {
  let lastLine: string | undefined;
  const logChange = (line: string) => {
    if (line !== lastLine && !signal.aborted) options.log(line);
    lastLine = line;
  };
  let pauseMs = 0;
  while (!signal.aborted) {
    const startedAt = Date.now();
    try {
      await connectOnce(options, signal, () => logChange("connected to Slack"));
      if (Date.now() - startedAt >= STABLE_AFTER_MS) pauseMs = 0;
    } catch (error) {
      const { reason, retryAfterMs = 0 } = failureOf(error);
      logChange(`not connected to Slack: ${reason}`);
      pauseMs = Math.max(pauseMs, retryAfterMs, FIRST_RETRY_MS);
    }
    await delay(pauseMs, signal).catch(() => {});
    pauseMs = Math.min(Math.max(2 * pauseMs, FIRST_RETRY_MS), MAX_RETRY_MS);
  }
}
