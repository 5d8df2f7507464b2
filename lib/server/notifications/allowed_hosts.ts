// The hosts to which people may have their notifications sent. The server posts from inside the operator's network,
// so an unrestricted address would let a person reach services there.
import { Refusal } from "../../errors.ts";
import { notificationAddress, webAddress } from "../../project/addresses.ts";

const ALWAYS_ALLOWED = [
  "https://ntfy.sh",
  "https://hooks.slack.com",
  "https://discord.com",
  "https://discordapp.com",
];

/** The push services of Chrome, Chromium, Firefox, Safari and Edge. */
const PUSH_SERVICES = [
  /^https:\/\/fcm\.googleapis\.com$/,
  /^https:\/\/jmt17\.google\.com$/,
  /^https:\/\/updates\.push\.services\.mozilla\.com$/,
  /^https:\/\/[\w.-]+\.push\.apple\.com$/,
  /^https:\/\/[\w.-]+\.notify\.windows\.com$/,
];

/** Reads one value of `--notice-host`: an origin, or a host that is reached by HTTPS. */
function parseOrigin(text: string): string {
  const url = webAddress("--notice-host", text.includes("://") ? text : `https://${text.trim()}`);
  if (url.href === `${url.origin}/`) return url.origin;
  throw new Refusal("--notice-host takes a host, with no path or password", {
    code: "invalid-input",
    hint: `Give only ${url.origin}`,
  });
}

export class AllowedHosts {
  readonly origins: readonly string[];
  readonly #added: readonly string[];

  /** `added` holds the values of `--notice-host`, each of which may be a list with commas. */
  constructor(added: readonly string[]) {
    this.#added = added.flatMap((text) => text.split(",")).map(parseOrigin);
    this.origins = [...new Set([...ALWAYS_ALLOWED, ...this.#added])];
  }

  allowsPushTo({ origin }: URL): boolean {
    return this.#added.includes(origin) || PUSH_SERVICES.some((service) => service.test(origin));
  }

  /** Parses an address that a person gave, and throws if notifications may not be sent there. */
  parseAddress(text: string): URL {
    const address = notificationAddress("The address", text);
    if (!this.origins.includes(address.origin)) {
      throw new Refusal(`This server sends no notifications to ${address.origin}`, {
        code: "host-not-allowed",
        hint: "Whoever runs it can allow that with `idd team serve --notice-host`.",
      });
    }
    if (address.pathname !== "/") return address;
    throw new Refusal("The address names no topic or webhook", { code: "invalid-input" });
  }
}
