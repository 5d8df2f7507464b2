// Where the viewer listens: a port that stays the same, and the names that reach it.
import { Failure, Refusal, systemCode } from "../errors.ts";
import { host, type Server } from "../host/mod.ts";
import { join } from "../host/path.ts";
import { readLine } from "../store/files.ts";
import {
  isLoopbackName,
  type RunningViewer,
  runningViewers,
  viewerId,
  viewerStateFolder,
} from "../workflow/viewer_access.ts";

const LOOPBACK = "127.0.0.1";

/** Below the ports that systems hand out by themselves, and above those that development servers favour. */
const FIRST_PORT = 21_000;
const PORTS = 5000;
const MOST_TRIES = 50;

type Handler = (request: Request) => Response | Promise<Response>;

export interface Reach {
  /** What to bind. */
  hostname: string;
  /** As they are written in a URL: the one for this machine's browser, and those for other devices. */
  local: string;
  others(): string[];
}

const inUrl = (address: string): string => address.includes(":") ? `[${address}]` : address;

export function reachOf(given: string = LOOPBACK): Reach {
  const hostname = given.trim().replace(/^\[(.*)\]$/, "$1"), url = `http://${inUrl(hostname)}`;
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

/** The remembered port, then the clone's own run of ports, without those that other clones remember. */
export function usualPorts(home: string, remembered: number | undefined): number[] {
  const folder = viewerStateFolder();
  const reserved = new Set(
    host.listFolder(folder).map((name) =>
      Number(/"port": (\d+)/.exec(readLine(join(folder, name)) ?? "")?.[1])
    ),
  );
  const start = parseInt(viewerId(home).slice(0, 8), 16);
  const ports = Array.from({ length: PORTS }, (_, step) => FIRST_PORT + (start + step) % PORTS);
  return [
    ...remembered ? [remembered] : [],
    ...ports.filter((port) => !reserved.has(port)).slice(0, MOST_TRIES),
  ];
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

/**
 * Listens on the first free port, or gives the clone's running viewer if `anyWillDo`. A killed viewer's note
 * lingers a moment, so only its port being taken shows that it is still there.
 */
export async function takePort(
  home: string,
  hostname: string,
  ports: readonly number[],
  handler: Handler,
  anyWillDo: boolean,
): Promise<Server | RunningViewer> {
  const noted = runningViewers(home);
  for (const viewer of anyWillDo ? noted.filter(({ port }) => port !== ports[0]) : []) {
    const probe = await listen(viewer.hostname, viewer.port, handler);
    if (probe === undefined) return viewer;
    await probe.close();
  }
  for (const port of ports) {
    const server = await listen(hostname, port, handler);
    if (server !== undefined) return server;
    const ours = noted.find((viewer) => viewer.port === port);
    if (ours === undefined) continue;
    if (anyWillDo) return ours;
    throw new Failure(`this clone's viewer already runs at ${ours.url}`, {
      code: "port-taken",
      hint: "Stop it first, or give this one another --port.",
    });
  }
  throw new Failure(ports.length === 1 ? `port ${ports[0]} is in use` : "found no free port", {
    code: "port-taken",
    hint: "Name another with --port.",
  });
}
