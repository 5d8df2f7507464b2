// Decides where a server listens: the address that `--host` means, and a port that stays the same from run to run.
import * as v from "valibot";
import { Failure, Refusal, systemCode } from "../../errors.ts";
import { type Handler, host, type Server } from "../../host/mod.ts";
import { isLoopbackName, LOOPBACK } from "../../project/addresses.ts";
import { type RunningViewer, runningViewers } from "../../project/running_viewers.ts";

const PORT_RANGE = "must be a whole number from 0 to 65535";
/** The schema of `--port`. */
export const PortNumber = v.pipe(
  v.number(),
  v.integer(PORT_RANGE),
  v.minValue(0, PORT_RANGE),
  v.maxValue(65535, PORT_RANGE),
);

/** How far a server reaches: the address that it binds, and the host names under which browsers then find it. */
export interface Reach {
  /** The address to bind. */
  hostname: string;
  /** The host name for a browser on this machine, as it is written in a URL. */
  local: string;
  /** Returns the host names for other devices. They change as the machine joins and leaves networks. */
  others(): string[];
}

/** An IPv6 address needs brackets in a URL. */
function asUrlHost(address: string): string {
  return address.includes(":") ? `[${address}]` : address;
}

/** Parses the value of `--host`. By default, only this machine can reach the server. */
export function reachOf(given: string = LOOPBACK): Reach {
  const hostname = given.trim().replace(/^\[(.*)\]$/, "$1");
  const url = `http://${asUrlHost(hostname)}`;
  if (!/^[\w.:-]+$/.test(hostname) || !URL.canParse(url)) {
    throw new Refusal(`--host ${given} is not an address or a host name`, {
      hint: "Use 0.0.0.0 for every network. A port goes in --port, and a proxy's address in --public-url.",
    });
  }
  const normalized = new URL(url).hostname;
  const isEveryNetwork = normalized === "0.0.0.0" || normalized === "[::]";
  if (!isEveryNetwork) {
    return { hostname, local: normalized, others: () => isLoopbackName(normalized) ? [] : [normalized] };
  }
  // 0.0.0.0 binds only the IPv4 addresses, and :: binds both kinds.
  const isBound = (address: string) => normalized === "[::]" || !address.includes(":");
  return { hostname, local: LOOPBACK, others: () => host.networkAddresses().filter(isBound).map(asUrlHost) };
}

/** Starts listening, or returns undefined if the port is in use. */
async function tryListen(hostname: string, port: number, handler: Handler): Promise<Server | undefined> {
  try {
    return await host.serve({ hostname, port }, handler);
  } catch (error) {
    const { name, message } = error as Error;
    if (systemCode(error) === "EADDRINUSE" || name === "AddrInUse") return undefined;
    throw new Failure(`cannot listen on ${asUrlHost(hostname)}:${port}: ${message}`, {
      code: "listen",
      hint: "Give --host an address that this machine has, and --port a number above 1023.",
    });
  }
}

function portTaken(message: string): Failure {
  return new Failure(message, { code: "port-taken", hint: "Name another with --port." });
}

/** Listens on exactly this port, or fails. */
export async function listenOn(hostname: string, port: number, handler: Handler): Promise<Server> {
  const server = await tryListen(hostname, port, handler);
  if (server === undefined) throw portTaken(`port ${port} is in use`);
  return server;
}

/** A killed viewer's heartbeat looks alive for a moment, so only a port that is in use shows that it still runs. */
async function isStillListening({ hostname, port }: RunningViewer, handler: Handler): Promise<boolean> {
  const probe = await tryListen(hostname, port, handler);
  await probe?.close();
  return probe === undefined;
}

/**
 * Starts a viewer on the first of `ports` that is free. `home` is the folder that identifies the viewer. If the same
 * viewer already runs in another process, it is returned instead, provided that `mayReuse` is set.
 */
export async function takePort(
  home: string,
  hostname: string,
  ports: readonly number[],
  handler: Handler,
  mayReuse: boolean,
): Promise<Server | RunningViewer> {
  const running = runningViewers(home);
  if (mayReuse) {
    // One on the first port needs no probe, because listening there is the next thing that is tried.
    for (const viewer of running.filter(({ port }) => port !== ports[0])) {
      if (await isStillListening(viewer, handler)) return viewer;
    }
  }
  for (const port of ports) {
    const server = await tryListen(hostname, port, handler);
    if (server !== undefined) return server;
    const sameViewer = running.find((viewer) => viewer.port === port);
    if (sameViewer === undefined) continue;
    if (mayReuse) return sameViewer;
    throw new Failure(`this viewer already runs at ${sameViewer.url}`, {
      code: "port-taken",
      hint: "Stop it first, or give this one another --port.",
    });
  }
  throw portTaken(ports.length === 1 ? `port ${ports[0]} is in use` : "found no free port");
}
