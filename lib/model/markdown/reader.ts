// The module that `loadMarkdown` loads on demand: the two functions that need the markdown-it library.
export { linesOf } from "./lines.ts";
export { treeOf } from "./tree.ts";
