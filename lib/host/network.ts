// This machine's addresses: its own names, and those for links that another device will open.

export const LOOPBACK = "127.0.0.1";
const LOOPBACK_NAMES = [LOOPBACK, "localhost", "[::1]"];

/** Whether a URL's host name means this machine. */
export function isLoopbackName(hostname: string): boolean {
  return LOOPBACK_NAMES.includes(hostname);
}

const LOOPBACK_OR_LINK_LOCAL = /^(127\.|::1$|fe80:|169\.254\.)/i;

/** Returns the addresses at which other machines can reach this one, IPv4 first. */
export function outwardAddresses(interfaces: readonly { address: string }[]): string[] {
  const addresses = interfaces.map(({ address }) => address)
    .filter((address) => !LOOPBACK_OR_LINK_LOCAL.test(address));
  const isIpv6 = (address: string) => address.includes(":");
  return [...addresses.filter((address) => !isIpv6(address)), ...addresses.filter(isIpv6)];
}
