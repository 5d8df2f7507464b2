// Limits how often one address may try to sign in.
const MOST_TRIES = 20;
const WINDOW_MS = 60_000;
const MOST_ADDRESSES = 10_000;

/** One IPv6 customer has a whole network of addresses. */
function networkOf(address: string): string {
  const url = `http://[${address}]`;
  if (address.includes(".") || !URL.canParse(url)) return address;
  const [start = "", end = ""] = new URL(url).hostname.slice(1, -1).split("::");
  const groupsIn = (text: string) => text.split(":").filter(Boolean);
  const zeros = Array(8 - groupsIn(start).length - groupsIn(end).length).fill("0");
  return [...groupsIn(start), ...zeros, ...groupsIn(end)].slice(0, 4).join(":");
}

export class RateLimit {
  readonly #windows = new Map<string, { endsAt: number; tries: number }>();

  /** How long the address must wait. Zero if it may try now. */
  secondsFor(address: string): number {
    const { endsAt = 0, tries = 0 } = this.#windows.get(networkOf(address)) ?? {};
    return tries < MOST_TRIES ? 0 : Math.max(Math.ceil((endsAt - Date.now()) / 1000), 0);
  }

  count(address: string): void {
    const network = networkOf(address);
    const window = this.#windows.get(network);
    if (window !== undefined && window.endsAt > Date.now()) return void window.tries++;
    this.#windows.delete(network);
    this.#windows.set(network, { endsAt: Date.now() + WINDOW_MS, tries: 1 });
    if (this.#windows.size > MOST_ADDRESSES) this.#windows.delete(this.#windows.keys().next().value!);
  }
}
