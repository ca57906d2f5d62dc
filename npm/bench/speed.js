// Times the package beside the native portable tier, on the searches of `dawnstone bench`.
//
//     node bench/speed.js ../target/release/dawnstone
//
// The two take turns at the same positions and must visit the same nodes. Each is charged the processor time of its
// searching process, which Linux shows, so that other work on the machine matters less. It prints each one's nodes per
// second as a line of JSON, for `benches/speed`.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { Engine } from 'dawnstone';

const rules = await Engine.create();
let random = 1;

function afterRandomMoves(game, isEnough, choices = (position) => position.legal) {
  let position = rules.position(game);
  while (!isEnough(position) && !position.result) {
    random = (random * 48271) % 2147483647;
    const moves = choices(position);
    position = rules.play(position, moves[random % moves.length]);
  }
  return position.result ? afterRandomMoves(game, isEnough, choices) : position;
}

const othello = (empties) => () =>
  afterRandomMoves({ game: 'othello' }, ({ black, white }) => black.length + white.length === 64 - empties);
const central = ({ legal }) => legal.filter((point) => /^[f-j](6|7|8|9|10)$/.test(point));

const BENCHMARKS = [
  ['search', 300, othello(36), (engine, position) => engine.analyze(position, { depth: 10 })],
  ['solve', 40, othello(19), (engine, position) => engine.solve(position)],
  [
    'gomoku-search',
    6,
    () => afterRandomMoves({ game: 'gomoku' }, ({ moves }) => moves.length === 4, central),
    (engine, position) => (engine.clear(), engine.analyze(position, { nodes: 500_000 })),
  ],
];

const TITLES = { search: "Othello's search", solve: "Othello's solver", 'gomoku-search': "Gomoku's search" };

function processorSeconds(pid) {
  const threads = readdirSync(`/proc/${pid}/task`);
  const nanoseconds = threads.map((thread) => parseInt(readFileSync(`/proc/${pid}/task/${thread}/schedstat`, 'utf8')));
  return nanoseconds.reduce((sum, time) => sum + time) / 1e9;
}

const folder = mkdtempSync(join(tmpdir(), 'dawnstone-'));
for (const [name, count, nextPosition, search] of BENCHMARKS) {
  const positions = Array.from({ length: 1 + count }, nextPosition);
  const file = join(folder, 'positions.txt');
  writeFileSync(file, positions.map(({ position }) => `${position}\n`).join(''));
  const native = spawn(process.argv[2], ['bench', name, '--jobs', '--threads', '1', '--json', '--file', file], {
    env: { ...process.env, DAWNSTONE_SIMD: 'portable' },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const answers = createInterface(native.stdout)[Symbol.asyncIterator]();
  // Node optimises a function only once it has run for a while. All engines share that code.
  for (const position of positions) search(rules, position);
  const engine = await Engine.create();

  const total = { nodes: 0, native: 0, wasm: 0 };
  for (const [number, position] of positions.entries()) {
    const nativeBefore = processorSeconds(native.pid);
    native.stdin.write(`${number}\n`);
    const { work } = JSON.parse((await answers.next()).value);
    const nativeSeconds = processorSeconds(native.pid) - nativeBefore;
    const before = process.cpuUsage();
    const { nodes } = search(engine, position);
    const { user, system } = process.cpuUsage(before);
    assert.equal(nodes, work);
    // The first search also loads the networks.
    if (number === 0) continue;
    total.nodes += nodes;
    total.native += nativeSeconds;
    total.wasm += (user + system) / 1e6;
  }
  native.stdin.end();
  for (const side of ['wasm', 'native']) {
    console.log(JSON.stringify({ name: `${TITLES[name]}: ${side}`, samples: [total.nodes / total[side]] }));
  }
}
rmSync(folder, { recursive: true });
