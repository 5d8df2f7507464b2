// Opening the person's browser, where there is a screen to open it on.
import { host } from "../host/mod.ts";
import { newTicket } from "./auth/keys.ts";

function opener(): string[] | undefined {
  if (host.os === "darwin" || host.os === "windows") {
    if (host.env("SSH_CONNECTION")) return undefined;
    return host.os === "darwin" ? ["open"] : ["rundll32", "url.dll,FileProtocolHandler"];
  }
  return host.env("DISPLAY") || host.env("WAYLAND_DISPLAY") ? ["xdg-open"] : undefined;
}

/** Does not wait, and does not fail: the link is printed anyway. */
export function openBrowser(url: string, token: string): void {
  const [command, ...args] = opener() ?? [];
  if (command === undefined) return;
  // With a signal it gets a process group of its own, so Ctrl-C here does not close the browser.
  const options = { signal: new AbortController().signal, collect: false };
  host.run(command, [...args, `${url}?token=${newTicket(token)}`], options).catch(() => {});
}
