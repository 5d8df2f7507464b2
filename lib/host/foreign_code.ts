// Runs a module that is not part of idd, such as an installed plugin, on either runtime.

interface NodeProcess {
  on(event: "uncaughtException", listener: (error: unknown) => void): void;
}

/**
 * Imports the text itself, so what runs is what the caller has verified, whatever happens to its file meanwhile.
 * Stack traces show `name`: Node reads the comment, and Deno shows the end of the URL, so keep it short.
 */
export function importSource(source: string, name: string): Promise<Record<string, unknown>> {
  // Standard output belongs to results, and under MCP to the protocol.
  for (const method of ["log", "info", "debug"] as const) console[method] = console.error;
  return import(`data:text/javascript,${encodeURIComponent(`${source}\n//# sourceURL=${name}`)}`);
}

/**
 * Passes each uncaught error and unhandled rejection to `listener`. Such an error then no longer ends the process.
 */
export function onUncaughtError(listener: (error: unknown) => void): void {
  if (!("Deno" in globalThis)) {
    return (globalThis as unknown as { process: NodeProcess }).process.on("uncaughtException", listener);
  }
  const handle = (event: Event, error: unknown) => {
    event.preventDefault();
    listener(error);
  };
  addEventListener("error", (event) => handle(event, event.error));
  addEventListener("unhandledrejection", (event) => handle(event, event.reason));
}
