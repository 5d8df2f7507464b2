// `host` is idd's only way to files, processes and the network, so that the rest runs on both Deno and Node.
// types.ts describes it. The npm build replaces the import of ./deno.ts with ./node.ts.

export { host } from "./deno.ts";
export type * from "./types.ts";
