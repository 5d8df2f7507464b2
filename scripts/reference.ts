/** The command reference, docs/commands.md, by path. */
export function referenceFiles(): Promise<Record<string, string>> {
  return Promise.resolve({});
}
