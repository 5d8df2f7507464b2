// A bare repository served over git's smart HTTP on loopback, by a server that can be told to misbehave.
import type { Folder } from "./sandbox.ts";

/** Gives the response for a request, or undefined to let git answer it. */
type Fault = (request: { isPush: boolean; login: string | undefined }) => Response | "hang" | undefined;

export const status = (code: number) =>
  new Response("", { status: code, headers: { "www-authenticate": 'Basic realm="git"' } });

export class HttpRemote {
  fault: Fault = () => undefined;
  /** When each request came that met the fault. */
  readonly faulted: number[] = [];
  readonly url: string;
  readonly #server: Deno.HttpServer;
  #hanging = Promise.withResolvers<Response>();

  constructor(readonly remote: Folder) {
    remote.sandbox.env.GIT_ALLOW_PROTOCOL = "file:http";
    const address = { hostname: "127.0.0.1", port: 0, onListen() {} };
    this.#server = Deno.serve(address, (request) => this.#answer(request));
    this.url = `http://127.0.0.1:${(this.#server.addr as Deno.NetAddr).port}/shop.git`;
  }

  /** Behaves from now on, and drops the requests that hang. */
  recover() {
    this.fault = () => undefined;
    this.#hanging.resolve(status(503));
    this.#hanging = Promise.withResolvers();
  }

  async #answer(request: Request) {
    const isPush = request.url.includes("git-receive-pack");
    const basic = request.headers.get("authorization");
    const fault = this.fault({ isPush, login: basic ? atob(basic.slice("Basic ".length)) : undefined });
    if (fault !== undefined) {
      this.faulted.push(Date.now());
      return fault === "hang" ? (await this.#hanging.promise).clone() : fault;
    }
    const service = isPush ? "receive-pack" : "upload-pack";
    const isGreeting = request.method === "GET";
    const child = new Deno.Command("git", {
      args: [service, "--stateless-rpc", ...isGreeting ? ["--advertise-refs"] : [], this.remote.path],
      env: { ...this.remote.sandbox.env, GIT_PROTOCOL: request.headers.get("git-protocol") ?? "" },
      clearEnv: true,
      stdin: isGreeting ? "null" : "piped",
      stdout: "piped",
      stderr: "null",
    }).spawn();
    const isZipped = request.headers.get("content-encoding") === "gzip";
    const body = isZipped ? request.body!.pipeThrough(new DecompressionStream("gzip")) : request.body;
    const [{ stdout }] = await Promise.all([child.output(), body?.pipeTo(child.stdin).catch(() => {})]);
    const line = `# service=git-${service}\n`;
    const length = (line.length + 4).toString(16).padStart(4, "0");
    return new Response(new Blob([isGreeting ? `${length}${line}0000` : "", stdout]), {
      headers: { "content-type": `application/x-git-${service}-${isGreeting ? "advertisement" : "result"}` },
    });
  }

  async [Symbol.asyncDispose]() {
    this.recover();
    await this.#server.shutdown();
  }
}
