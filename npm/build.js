// Compiles the engine to WebAssembly, and puts it and the licences where the package expects them.

import { execFileSync } from 'node:child_process';
import { copyFileSync } from 'node:fs';

const root = new URL('..', import.meta.url);
const command = `rustc --locked --release --package dawnstone --lib --no-default-features --features wasm
  --target wasm32-unknown-unknown --crate-type cdylib --message-format json-render-diagnostics -- -Cstrip=symbols`;
const messages = execFileSync('cargo', command.split(/\s+/), { cwd: root, stdio: ['ignore', 'pipe', 'inherit'] });
const built = `${messages}`
  .trim()
  .split('\n')
  .flatMap((line) => JSON.parse(line).filenames ?? [])
  .find((path) => path.endsWith('.wasm'));

copyFileSync(built, new URL('npm/src/dawnstone.wasm', root));
for (const name of ['LICENSE-APACHE', 'LICENSE-MIT']) copyFileSync(new URL(name, root), new URL(`npm/${name}`, root));
