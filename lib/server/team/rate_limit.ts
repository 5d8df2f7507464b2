// Limits how often something may happen in a minute, separately for each key, such as an address or a repository.
const WINDOW_MS = 60_000;
/** The oldest key is forgotten beyond this number, so that memory stays bounded. */
const MAX_KEYS = 10_000;

export class RateLimit {
  readonly #perMinute: number;
  readonly #windows = new Map<string, { endsAt: number; count: number }>();

  constructor(perMinute: number) {
    this.#perMinute = perMinute;
  }

  /** Returns 0 if the key is within its limit. */
  secondsToWait(key: string): number {
    const window = this.#windows.get(key);
    if (window === undefined || window.count < this.#perMinute) return 0;
    return Math.max(Math.ceil((window.endsAt - Date.now()) / 1000), 0);
  }

  count(key: string): void {
    const window = this.#windows.get(key);
    if (window !== undefined && window.endsAt > Date.now()) {
      window.count++;
      return;
    }
    // Deleting first moves the key to the end of the map, which keeps the oldest window at its start.
    this.#windows.delete(key);
    this.#windows.set(key, { endsAt: Date.now() + WINDOW_MS, count: 1 });
    if (this.#windows.size > MAX_KEYS) this.#windows.delete(this.#windows.keys().next().value!);
  }
}

/** Returns the key for an IP address. One IPv6 customer has a whole /64 network, so that counts as one address. */
export function networkOf(address: string): string {
  const url = `http://[${address}]`;
  if (address.includes(".") || !URL.canParse(url)) return address;
  const [before = "", after = ""] = new URL(url).hostname.slice(1, -1).split("::");
  const leading = before.split(":").filter(Boolean);
  const trailing = after.split(":").filter(Boolean);
  const zeros = Array(8 - leading.length - trailing.length).fill("0");
  return [...leading, ...zeros, ...trailing].slice(0, 4).join(":");
}
