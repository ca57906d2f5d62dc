// Cargo's runner for the crate's unit tests as WebAssembly: `cargo test --lib --target wasm32-unknown-unknown`.
//
// On that target the test program has no arguments and no output. It runs every test, and one that fails traps, with
// its name in the stack trace.

import { readFileSync } from 'node:fs';

Error.stackTraceLimit = 40;
const dawnstone = { now: () => performance.now() };
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), { dawnstone });
process.exitCode = instance.exports.main(0, 0);
console.log(process.exitCode === 0 ? 'every test passed' : 'the test program failed');
