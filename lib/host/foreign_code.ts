// Running a module that is not part of idd, on any of the runtimes.

interface NodeProcess {
  on(event: "uncaughtException", listener: (error: unknown) => void): void;
}

/**
 * Imports the text itself, so what runs is what the caller has verified, whatever happens to its file meanwhile.
 * Stack traces call it `name`, or by the end of its URL, which is `name` too if that is short.
 */
export function importSource(source: string, name: string): Promise<Record<string, unknown>> {
  // Standard output belongs to results, and under MCP to the protocol.
  console.log = console.info = console.debug = console.error;
  return import(`data:text/javascript,${encodeURIComponent(`${source}\n//# sourceURL=${name}`)}`);
}

/** Offers `claim` each error that no caller is there to catch. One that it does not claim ends the process. */
export function onStrayError(claim: (error: unknown) => boolean): void {
  if ("Deno" in globalThis) {
    addEventListener("error", (event) => claim(event.error) && event.preventDefault());
    addEventListener("unhandledrejection", (event) => claim(event.reason) && event.preventDefault());
    return;
  }
  const { process } = globalThis as unknown as { process: NodeProcess };
  process.on("uncaughtException", (error) => {
    if (!claim(error)) throw error;
  });
}
