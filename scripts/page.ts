/** The browser's script and styles as modules under templates/generated, by path. */
export function pageFiles(): Promise<Record<string, string>> {
  return Promise.resolve({});
}
