// The settings that `idd config` holds. They belong to one clone, and are never synced.
import { Refusal } from "../errors.ts";
import { WEBHOOK_FORMATS } from "../notify/channels/webhook_format.ts";

const SWITCHES = ["bridge", "bridge-context", "bridge-plans", "away"] as const;
export type SwitchName = typeof SWITCHES[number];

export const SETTING_NAMES = ["notify-url", "notify-format", "public-url", ...SWITCHES] as const;
export type SettingName = typeof SETTING_NAMES[number];
export type CloneSettings = Partial<Record<SettingName, string>>;

/** The value is left out of the message, as a webhook's address is a secret. */
export function webAddress(name: string, text: string): URL {
  const url = URL.canParse(text.trim()) ? new URL(text.trim()) : undefined;
  if (url?.protocol === "https:" || url?.protocol === "http:") return url;
  throw new Refusal(`${name} must be an address that starts with https:// or http://`, {
    code: "invalid-input",
  });
}

/** A `%` that starts no valid escape is part of the name or password, as in `50%off`. */
function unescaped(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** Where notifications go. Its `user:password@` is kept exactly, or else the address is refused. */
export function notificationAddress(name: string, text: string): URL {
  const [, authority = "", rest = ""] = /^https?:\/\/([^/\\?#]*)(.*)$/is.exec(text.trim()) ?? [];
  // The parser ends the host at such a character, so `ann:12/34@host` would lead to port 12 of a host `ann`.
  const isCutShort = /[:@]/.test(authority) && rest.includes("@");
  if (isCutShort || rest.includes("#") || /\p{Cc}/u.test(text.trim())) {
    throw new Refusal(`${name} has a character that would be misread`, {
      code: "invalid-input",
      hint: "In a password write / as %2F, ? as %3F, # as %23 and \\ as %5C. After the host, write @ as %40.",
    });
  }
  const url = webAddress(name, text);
  const [user = "", ...password] = authority.slice(0, Math.max(authority.lastIndexOf("@"), 0)).split(":");
  url.username = encodeURIComponent(unescaped(user).toWellFormed());
  url.password = encodeURIComponent(unescaped(password.join(":")).toWellFormed());
  return url;
}

/** It goes into links that others see, so it may hold nothing that signs in. */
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

/** The value as it is stored. */
export function checkedSetting(name: SettingName, value: string): string {
  if (name === "public-url") return publicAddress(name, value).href;
  if (name === "notify-url") return notificationAddress(name, value).href;
  const choices = name === "notify-format" ? WEBHOOK_FORMATS : ["on", "off"];
  const chosen = choices.find((choice) => choice === value.trim().toLowerCase());
  if (chosen !== undefined) return chosen;
  throw new Refusal(`${name} must be one of ${choices.join(", ")}`, { code: "invalid-input" });
}
