// The npm build replaces this one import with ./node.ts.
export { host } from "./deno.ts";
export type * from "./types.ts";
