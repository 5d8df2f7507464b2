// Compiles the packed pieces ahead of time, for the Node that runs this. Compiling is most of idd's start-up cost.
// Arguments: the file of pieces, their offsets as JSON, and the folder to write to.
import { Buffer } from "node:buffer";
import { readFileSync, writeFileSync } from "node:fs";
import process from "node:process";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";

/** Larger pieces are whole libraries, of which a command calls little. */
const LARGEST_PIECE = 64 * 1024;

const [piecesPath, offsetsJson, folder] = process.argv.slice(2);
const pieces = readFileSync(piecesPath), offsets = JSON.parse(offsetsJson);

setFlagsFromString("--no-lazy");
const scripts = offsets.slice(1).map((end, number) =>
  end - offsets[number] > LARGEST_PIECE
    ? undefined
    : new Script(pieces.toString("utf8", offsets[number], end), { filename: `idd/${number}` })
);
// V8 accepts bytecode only under the flags that it was saved with.
setFlagsFromString("--lazy");
const compiled = scripts.map((script) => script?.createCachedData() ?? Buffer.alloc(0));

let end = 4 * offsets.length;
const table = Uint32Array.from([end, ...compiled.map(({ length }) => end += length)]);
const name = `bytecode-${process.versions.v8}-${process.platform}-${process.arch}`;
writeFileSync(`${folder}/${name}`, Buffer.concat([new Uint8Array(table.buffer), ...compiled]));
