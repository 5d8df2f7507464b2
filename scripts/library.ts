/** What the package exports, dist/api.mjs and dist/types/lib/api.d.ts, by path. */
export function libraryFiles(): Promise<Record<string, string>> {
  return Promise.resolve({});
}
