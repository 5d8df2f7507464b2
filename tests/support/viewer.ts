// A running `idd serve`, and requests to it.
import { request as httpRequest } from "node:http";
import { type Folder, type RunOptions, until } from "./sandbox.ts";

export async function serve(folder: Folder, args = ["--port", "0"], options?: RunOptions) {
  const running = folder.start(["serve", "--json", ...args], options);
  await until(() => running.stdout.endsWith("\n") || running.ended, "the viewer's link");
  const { url, localUrl = url } = JSON.parse(running.stdout);
  if (url === undefined) throw new Error(running.stderr);
  return { ...client(localUrl), running, url, stop: () => running.kill("SIGTERM") };
}

export function client(signInLink: string) {
  const { origin, port, searchParams } = new URL(signInLink);
  const token = searchParams.get("token")!;
  const call = async (path: string, body?: object) => {
    const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
    const sending = body && { method: "POST", body: JSON.stringify(body) };
    return await (await fetch(`${origin}/api/${path}`, { headers, ...sending })).json();
  };
  return { origin, port, token, call };
}

/** `fetch` will not set Host, nor send a body a byte at a time. */
export function rawStatus(port: string, path: string, headers: Record<string, string>, body?: Uint8Array) {
  return new Promise<number>((resolve, reject) => {
    const options = { host: "127.0.0.1", port, path, headers, method: body ? "POST" : "GET", agent: false };
    const request = httpRequest(
      options,
      (response) => response.resume().on("end", () => resolve(response.statusCode!)),
    );
    request.on("error", reject);
    for (const byte of body ?? []) request.write(Uint8Array.of(byte));
    request.end();
  });
}
