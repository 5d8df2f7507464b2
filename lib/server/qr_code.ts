import { renderUnicodeCompact } from "uqr";
import { isLoopbackName } from "../project/addresses.ts";

/** The lines that take a link to a phone. None for a link that works only on this machine. */
export function qrCodeLines(link: string): string[] {
  if (isLoopbackName(new URL(link).hostname)) return [];
  const warning = "This is plain HTTP: use it on a network that you trust, or inside a VPN.";
  return [`\n${renderUnicodeCompact(link, { border: 2 })}\n`, ...link.startsWith("http:") ? [warning] : []];
}
