// Where a person may have notices sent. The server posts from inside the operator's network, so not just anywhere.
import { Refusal } from "../../errors.ts";
import { notificationAddress, webAddress } from "../../service/clone_settings.ts";

const WELL_KNOWN = [
  "https://ntfy.sh",
  "https://hooks.slack.com",
  "https://discord.com",
  "https://discordapp.com",
];

export class NoticeHosts {
  readonly origins: readonly string[];

  /** Each of `added` is an origin, or a host that is reached by HTTPS. */
  constructor(added: readonly string[]) {
    const origins = added.flatMap((text) => text.split(",")).map((text) => {
      const url = webAddress("--notice-host", text.includes("://") ? text : `https://${text.trim()}`);
      if (url.href === `${url.origin}/`) return url.origin;
      throw new Refusal("--notice-host takes a host, with no path or password", {
        code: "invalid-input",
        hint: `Give only ${url.origin}`,
      });
    });
    this.origins = [...new Set([...WELL_KNOWN, ...origins])];
  }

  checked(text: string): URL {
    const address = notificationAddress("The address", text);
    if (!this.origins.includes(address.origin)) {
      throw new Refusal(`This server sends no notices to ${address.origin}`, {
        code: "host-not-allowed",
        hint: "Whoever runs it can allow that with `idd team serve --notice-host`.",
      });
    }
    if (address.pathname !== "/") return address;
    throw new Refusal("The address names no topic or webhook", { code: "invalid-input" });
  }
}
