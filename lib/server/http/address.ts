// Where the viewer listens: a port that stays the same, and the names that reach it.
import * as v from "valibot";
import { Failure, Refusal, systemCode } from "../../errors.ts";
import { type Handler, host, type Server } from "../../host/mod.ts";
import { isLoopbackName, LOOPBACK } from "../../project/addresses.ts";
import { type RunningViewer, runningViewers } from "../../project/running_viewers.ts";

const PORT_RANGE = "must be a whole number from 0 to 65535";
export const PortNumber = v.pipe(
  v.number(),
  v.integer(PORT_RANGE),
  v.minValue(0, PORT_RANGE),
  v.maxValue(65535, PORT_RANGE),
);

export interface Reach {
  /** What to bind. */
  hostname: string;
  /** As they are written in a URL: the one for this machine's browser, and those for other devices. */
  local: string;
  others(): string[];
}

const inUrl = (address: string): string => address.includes(":") ? `[${address}]` : address;

export function reachOf(given: string = LOOPBACK): Reach {
  const hostname = given.trim().replace(/^\[(.*)\]$/, "$1");
  const url = `http://${inUrl(hostname)}`;
  if (!/^[\w.:-]+$/.test(hostname) || !URL.canParse(url)) {
    throw new Refusal(`--host ${given} is not an address or a host name`, {
      hint: "Use 0.0.0.0 for every network. A port goes in --port, and a proxy's address in --public-url.",
    });
  }
  const name = new URL(url).hostname;
  if (name !== "0.0.0.0" && name !== "[::]") {
    return { hostname, local: name, others: () => isLoopbackName(name) ? [] : [name] };
  }
  const isServed = (address: string) => name === "[::]" || !address.includes(":");
  return { hostname, local: LOOPBACK, others: () => host.networkAddresses().filter(isServed).map(inUrl) };
}

/** Undefined when the port is taken. */
async function listen(
  hostname: string,
  port: number,
  handler: Handler,
): Promise<Server | undefined> {
  try {
    return await host.serve({ hostname, port }, handler);
  } catch (error) {
    const { name, message } = error as Error;
    if (systemCode(error) === "EADDRINUSE" || name === "AddrInUse") return undefined;
    throw new Failure(`cannot listen on ${inUrl(hostname)}:${port}: ${message}`, {
      code: "listen",
      hint: "Give --host an address that this machine has, and --port a number above 1023.",
    });
  }
}

const portTaken = (message: string) =>
  new Failure(message, { code: "port-taken", hint: "Name another with --port." });

export async function listenOn(hostname: string, port: number, handler: Handler): Promise<Server> {
  return await listen(hostname, port, handler) ?? Promise.reject(portTaken(`port ${port} is in use`));
}

/**
 * Listens on the first free port, or gives the clone's running viewer if `mayReuse`. A killed viewer's note
 * lingers a moment, so only its port being taken shows that it is still there.
 */
export async function takePort(
  home: string,
  hostname: string,
  ports: readonly number[],
  handler: Handler,
  mayReuse: boolean,
): Promise<Server | RunningViewer> {
  const noted = runningViewers(home);
  for (const viewer of mayReuse ? noted.filter(({ port }) => port !== ports[0]) : []) {
    const probe = await listen(viewer.hostname, viewer.port, handler);
    if (probe === undefined) return viewer;
    await probe.close();
  }
  for (const port of ports) {
    const server = await listen(hostname, port, handler);
    if (server !== undefined) return server;
    const ours = noted.find((viewer) => viewer.port === port);
    if (ours === undefined) continue;
    if (mayReuse) return ours;
    throw new Failure(`this viewer already runs at ${ours.url}`, {
      code: "port-taken",
      hint: "Stop it first, or give this one another --port.",
    });
  }
  throw portTaken(ports.length === 1 ? `port ${ports[0]} is in use` : "found no free port");
}
