// Path functions. The npm build of Deno's standard library has no declarations, so they get their types here.
// The bundle for Node replaces this file with `node:path`.
import { basename as stdBasename } from "@std/path/basename";
import { dirname as stdDirname } from "@std/path/dirname";
import { isAbsolute as stdIsAbsolute } from "@std/path/is-absolute";
import { join as stdJoin } from "@std/path/join";
import { relative as stdRelative } from "@std/path/relative";
import { resolve as stdResolve } from "@std/path/resolve";

export const basename: (path: string) => string = stdBasename;
export const dirname: (path: string) => string = stdDirname;
export const isAbsolute: (path: string) => boolean = stdIsAbsolute;
export const join: (first: string, ...rest: string[]) => string = stdJoin;
/** Both paths must be absolute. */
export const relative: (from: string, to: string) => string = stdRelative;
/** `base` must be absolute: the library asks Deno for the current folder otherwise. */
export const resolve: (base: string, ...rest: string[]) => string = stdResolve;
