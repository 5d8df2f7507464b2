// Prints a link as a QR code in the terminal, so that a phone can open it.
import { renderUnicodeCompact } from "uqr";
import { isLoopbackName } from "../project/addresses.ts";

const PLAIN_HTTP_WARNING = "This is plain HTTP: use it on a network that you trust, or inside a VPN.";

/** Returns the code, and a warning if the link is not encrypted. A link that works only on this machine gets neither. */
export function qrCodeLines(link: string): string[] {
  if (isLoopbackName(new URL(link).hostname)) return [];
  const code = `\n${renderUnicodeCompact(link, { border: 2 })}\n`;
  return link.startsWith("http:") ? [code, PLAIN_HTTP_WARNING] : [code];
}
