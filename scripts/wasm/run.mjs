// Runs a WebAssembly program that may import one function, which prints a line: node run.mjs PROGRAM.wasm
// Any other import fails, so this also shows that the program needs no JavaScript of its own.

import { readFileSync } from "node:fs";

/** @typedef {{ memory: WebAssembly.Memory, main: (argc: number, argv: number) => number }} Exports */

/**
 * @param {number} start
 * @param {number} length
 */
function printLine(start, length) {
  console.log(new TextDecoder().decode(new Uint8Array(program.memory.buffer, start, length)));
}

const bytes = readFileSync(process.argv[2]);
const { instance } = await WebAssembly.instantiate(bytes, { host: { print_line: printLine } });
const program = /** @type {Exports} */ (instance.exports);
process.exitCode = program.main(0, 0);
