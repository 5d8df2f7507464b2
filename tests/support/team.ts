// A running `idd team serve`, and people who use it.
import { assertEquals } from "@std/assert/equals";
import { CHECK_EVERY_MS } from "../../lib/server/team/auth/forge_accounts.ts";
import { People } from "../../lib/server/team/people.ts";
import { type Folder, type RunOptions, until } from "./sandbox.ts";

/** In a sandbox, where the team commands keep their data if `--data` names no other place. */
export const TEAM_DATA = Deno.build.os === "darwin"
  ? "home/Library/Application Support/idd/team"
  : Deno.build.os === "windows"
  ? "home/AppData/Local/idd/team"
  : "home/.local/share/idd/team";

type Send = (request: Request) => Response | Promise<Response>;

export async function serveTeam(folder: Folder, args = ["--port", "0"], options?: RunOptions) {
  const running = folder.start(["team", "serve", "--json", ...args], options);
  await until(() => running.stdout.endsWith("\n") || running.ended, "the server's address");
  const { url } = JSON.parse(running.stdout);
  if (url === undefined) throw new Error(running.stderr);
  const invite = async (...args: string[]): Promise<string> =>
    (await folder.json(["team", "invite", ...args])).url;
  const admit = async (...args: string[]) => accept(await invite(...args), url);
  return { url: url as string, running, invite, admit, stop: () => running.kill("SIGTERM") };
}

/** What a browser would hold after signing in with this response. */
export function signedInBy(response: Response, base: string, send: Send = fetch) {
  assertEquals(response.status, 303, "the sign-in's redirect");
  const cookie = response.headers.getSetCookie().find((each) => /^idd_\w+=\w{64};/.test(each))!.split(
    ";",
  )[0]!;
  const key = /#key=(\w+)/.exec(response.headers.get("location")!)?.[1] ?? "";
  const headers = { cookie, "x-idd-key": key };
  const request = async (path: string, body?: object, more: Record<string, string> = {}) => {
    const sending = body && { method: "POST", body: JSON.stringify(body) };
    const all = { ...headers, "content-type": "application/json", ...more };
    return await send(new Request(base + path, { headers: all, redirect: "manual", ...sending }));
  };
  const call = async (path: string, body?: object) => (await request(`api/${path}`, body)).json();
  return { cookie, key, headers, request, call };
}

/** Presses the button on an invitation's page. */
export async function accept(link: string, base: string, send: Send = fetch) {
  const response = await send(new Request(link, { method: "POST", redirect: "manual" }));
  await response.body?.cancel();
  return signedInBy(response, base, send);
}

/** Has the server ask the forge about everybody now, as it does every five minutes, and waits until it has. */
export async function recheck(box: Folder) {
  const people = new People(box.at(TEAM_DATA).path);
  const longAgo = Date.now() - CHECK_EVERY_MS;
  for (const { id } of people.list().filter(({ account, sessions }) => account && sessions.length > 0)) {
    await people.change(id, (person) => ({ ...person, account: { ...person.account!, checkedAt: longAgo } }));
  }
  await until(
    () => people.list().every(({ account }) => account?.checkedAt !== longAgo),
    "the forge to be asked",
  );
}
