// The plugin API's way to the Markdown parser.
import type { Markdown } from "./types.ts";

/** Loads the parser on first use, so that commands which read no Markdown start without its library. */
export function loadMarkdown(): Promise<Markdown> {
  return import("./reader.ts");
}
