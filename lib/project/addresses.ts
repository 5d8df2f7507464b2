// Parses and checks the web addresses that users give to idd. In each parser, `name` is the setting or flag that the
// address was given as. No message repeats the address, because a webhook's address is a secret.
import { Refusal } from "../errors.ts";
import { isLoopbackName, LOOPBACK } from "../host/network.ts";

export { isLoopbackName, LOOPBACK };

/** Whether a clone may use the team server at this address. Over plain HTTP, its key would cross a network in the clear. */
export function mayAdopt(address: string): boolean {
  return address.startsWith("https:") || isLoopbackName(new URL(address).hostname);
}

/** Parses an HTTP or HTTPS address. */
export function webAddress(name: string, text: string): URL {
  const url = URL.canParse(text.trim()) ? new URL(text.trim()) : undefined;
  if (url?.protocol === "https:" || url?.protocol === "http:") return url;
  throw new Refusal(`${name} must be an address that starts with https:// or http://`, {
    code: "invalid-input",
  });
}

/** Encodes a user name or password for a URL, whether or not the user has already encoded it. */
function encodeCredential(text: string): string {
  let decoded = text;
  try {
    decoded = decodeURIComponent(text);
  } catch {
    // A `%` that starts no valid escape is part of the text, as in `50%off`.
  }
  return encodeURIComponent(decoded.toWellFormed());
}

/** Parses the address that notifications are sent to. It is refused if its `user:password@` cannot be kept exactly. */
export function notificationAddress(name: string, text: string): URL {
  const [, authority = "", rest = ""] = /^https?:\/\/([^/\\?#]*)(.*)$/is.exec(text.trim()) ?? [];
  // A URL's host ends at the first / \ ? or #, so `ann:12/34@host` would lead to port 12 of a host named `ann`.
  const isPasswordCutShort = /[:@]/.test(authority) && rest.includes("@");
  const hasControlCharacter = /\p{Cc}/u.test(text.trim());
  if (isPasswordCutShort || rest.includes("#") || hasControlCharacter) {
    throw new Refusal(`${name} has a character that would be misread`, {
      code: "invalid-input",
      hint: "In a password write / as %2F, ? as %3F, # as %23 and \\ as %5C. After the host, write @ as %40.",
    });
  }
  const url = webAddress(name, text);
  const credentials = authority.includes("@") ? authority.slice(0, authority.lastIndexOf("@")) : "";
  const [user = "", ...passwordParts] = credentials.split(":");
  url.username = encodeCredential(user);
  url.password = encodeCredential(passwordParts.join(":"));
  return url;
}

/**
 * Parses the address at which others reach a server, and ends it with a slash. It goes into links that others see, so
 * it may hold nothing that signs somebody in.
 */
export function publicAddress(name: string, text: string): URL {
  const url = webAddress(name, text);
  if (url.search || url.hash || url.username || url.password) {
    throw new Refusal(`${name} must have no query, fragment or password`, {
      code: "invalid-input",
      hint: `Give only ${url.origin}${url.pathname}`,
    });
  }
  return new URL(url.origin + url.pathname.replace(/\/?$/, "/"));
}
