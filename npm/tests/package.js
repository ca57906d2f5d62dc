// The package as its users get it: packed, and unpacked in another project.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';

const home = join(import.meta.dirname, '..');
const project = mkdtempSync(join(tmpdir(), 'dawnstone-'));
after(() => rmSync(project, { recursive: true }));

const run = (command, ...args) => execFileSync(command, args, { cwd: project, encoding: 'utf8' });
const [packed] = JSON.parse(run('npm', 'pack', home, '--ignore-scripts', '--json'));
mkdirSync(join(project, 'node_modules/dawnstone'), { recursive: true });
run('tar', '-xzf', packed.filename, '--strip-components=1', '-C', 'node_modules/dawnstone');

test('the package is under 6 MB, with its networks', () => {
  assert.ok(packed.size < 6e6, `${packed.size}`);
});

test("the manual's examples run, and agree with the types", () => {
  const pages = ['../book/src/javascript.md', 'README.md'].map((page) => readFileSync(join(home, page), 'utf8'));
  const examples = [...pages.join('').matchAll(/^```js\n(.*?)^```/gms)].map(([, code]) => code);
  assert.ok(examples.length >= 3);
  const files = examples.map((code, number) => {
    writeFileSync(join(project, `${number}.mjs`), code);
    assert.notEqual(run(process.execPath, `${number}.mjs`), '');
    return `${number}.mjs`;
  });
  const misuse = `import { Engine, type Analysis } from 'dawnstone';
    // @ts-expect-error
    export const analysis: Analysis = (await Engine.create()).analyze({ game: 'go' });`;
  writeFileSync(join(project, 'misuse.mts'), misuse);
  const flags = '--noEmit --strict --checkJs --module nodenext --target es2023'.split(' ');
  run(process.execPath, join(home, 'node_modules/typescript/bin/tsc'), ...flags, ...files, 'misuse.mts');
  const nodeOnly = ['--lib', 'es2023', '--types', 'node', '--typeRoots', join(home, 'node_modules/@types')];
  run(process.execPath, join(home, 'node_modules/typescript/bin/tsc'), ...flags, ...nodeOnly, 'misuse.mts');
});
