// Opens the viewer in the person's browser, if they are at this machine's screen.
import { host } from "../host/mod.ts";
import { newTicket } from "./auth/keys.ts";

/** Returns the command that opens a URL, or undefined over SSH and on a machine with no display. */
function openCommand(): string[] | undefined {
  if (host.os === "darwin" || host.os === "windows") {
    if (host.env("SSH_CONNECTION")) return undefined;
    return host.os === "darwin" ? ["open"] : ["rundll32", "url.dll,FileProtocolHandler"];
  }
  const hasDisplay = host.env("DISPLAY") || host.env("WAYLAND_DISPLAY");
  return hasDisplay ? ["xdg-open"] : undefined;
}

/**
 * Starts the browser without waiting for it. A failure is ignored, since the link is printed anyway. Other users can
 * see a program's arguments, so the link holds a ticket that works once in place of the viewer's token.
 */
export function openBrowser(url: string, token: string): void {
  const [program, ...args] = openCommand() ?? [];
  if (program === undefined) return;
  // A program that is given a signal gets a process group of its own, so Ctrl-C here does not close the browser.
  const options = { signal: new AbortController().signal, collect: false };
  host.run(program, [...args, `${url}?token=${newTicket(token)}`], options).catch(() => {});
}
