import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { Engine } from 'dawnstone';
import { GOMOKU, OTHELLO, TWO_TWOS, WIPE_OUT } from './games.js';

const engine = await Engine.create();

test('the node signature is that of every other platform', () => {
  const pinned = readFileSync(new URL('../../tests/signature.txt', import.meta.url), 'utf8');
  assert.equal(
    engine
      .signature()
      .map(({ name, nodes }) => `${name} ${nodes}\n`)
      .join(''),
    pinned,
  );
});

test('a game of Othello is played to its end, through its passes, and taken back', () => {
  const start = engine.position(OTHELLO);
  assert.deepEqual(
    [start.legal.toSorted(), start.black.toSorted()],
    [
      ['c4', 'd3', 'e6', 'f5'],
      ['d5', 'e4'],
    ],
  );
  let position = start;
  while (position.legal.length > 0) position = engine.play(position, position.legal[0]);
  assert.ok(position.moves.includes('pass'));
  assert.equal(position.result, position.black.length > position.white.length ? 'black wins' : 'white wins');
  while (position.moves.length > 0) position = engine.undo(position);
  assert.deepEqual(position, start);
  assert.equal(engine.position({ ...OTHELLO, position: 'd3c5f6f5e6e3' }).opening, 'Tiger');
});

test("Gomoku's rule and size stay with its position", () => {
  const renju = engine.position({ ...TWO_TWOS, rule: 'renju', size: 19 });
  assert.deepEqual([renju.forbidden, renju.legal.length], [['h8'], 19 * 19 - 6]);
  assert.equal(engine.play(renju, 'h8').result, 'white wins');
  const won = engine.play({ game: 'gomoku', size: 5, position: 'a1 a2 b1 b2 c1 c2 d1 d2' }, 'e1');
  assert.deepEqual([won.result, won.five.toSorted()], ['black wins', ['a1', 'b1', 'c1', 'd1', 'e1']]);
});

test('an analysis reports each depth, and repeats after the engine is cleared', () => {
  for (const game of [OTHELLO, GOMOKU]) {
    const depths = [];
    engine.clear();
    const first = engine.analyze(game, { depth: 6, lines: 3, onProgress: ({ depth }) => depths.push(depth) });
    assert.deepEqual([depths[0], depths.at(-1), first.lines.length, first.pv[0]], [1, 6, 3, first.best]);
    engine.clear();
    assert.deepEqual({ ...engine.analyze(game, { depth: 6, lines: 3 }), seconds: 0 }, { ...first, seconds: 0 });
  }
  const { lines } = engine.analyze(OTHELLO, { depth: 2, among: ['f5', 'd3'] });
  assert.deepEqual(lines.map((line) => line.move).toSorted(), ['d3', 'f5']);
  assert.equal(engine.analyze(engine.play(WIPE_OUT, 'c5')).best, null);
});

test('the clock or a stop ends a search, and the next one is not affected', () => {
  for (const game of [OTHELLO, GOMOKU]) {
    const { seconds } = engine.analyze(game, { time: 0.05 });
    assert.ok(seconds > 0.01 && seconds < 5, `${seconds}`);
    let depth = 0;
    const onProgress = (progress) => (depth = progress.depth);
    const stopped = engine.analyze(game, { time: Infinity, onProgress, shouldStop: () => depth >= 4 });
    assert.ok(stopped.depth >= 4 && engine.position(game).legal.includes(stopped.best));
    assert.equal(engine.analyze(game, { depth: 8 }).depth, 8);
  }
  assert.equal(engine.solve(OTHELLO, { shouldStop: () => true }).score, null);
  assert.equal(engine.solve(OTHELLO, { nodes: 1000 }).score, null);
});

test('both games are solved', () => {
  assert.deepEqual({ ...engine.solve(WIPE_OUT), nodes: 0 }, { score: 64, best: 'c5', pv: ['c5'], nodes: 0 });
  assert.equal(engine.solve(TWO_TWOS, { quick: true }).score, 0);
  const { score, pv } = engine.solve(TWO_TWOS);
  assert.equal(score, 1);
  assert.equal(pv.reduce((position, move) => engine.play(position, move), TWO_TWOS).result, 'black wins');
});

test('playouts depend on their seed, and are counted for the side to move', () => {
  for (const game of [OTHELLO, GOMOKU]) {
    const played = engine.playouts(game, { games: 1000, seed: 1 });
    assert.equal(played.wins + played.draws + played.losses, 1000);
    assert.deepEqual(engine.playouts(game, { games: 1000, seed: 1 }), played);
    assert.notDeepEqual(engine.playouts(game, { games: 1000, seed: 2 }), played);
  }
  const lost = engine.playouts(engine.play(WIPE_OUT, 'c5'), { games: 3 });
  assert.deepEqual(lost, { wins: 0, draws: 0, losses: 3, discs: -192 });
});

test('a callback may use the rules or throw, but may not start a search', () => {
  const after = [];
  engine.analyze(OTHELLO, { depth: 3, onProgress: ({ best }) => after.push(engine.play(OTHELLO, best).turn) });
  assert.equal(after.at(-1), 'white');
  const searchAgain = () => engine.analyze(OTHELLO);
  assert.throws(() => engine.analyze(OTHELLO, { time: Infinity, onProgress: searchAgain }), /is searching/);
  assert.throws(() => engine.solve(OTHELLO, { shouldStop: 'yes' }), TypeError);
  assert.equal(engine.analyze(WIPE_OUT, { depth: 2 }).best, 'c5');
});

test('bad input is an error that names the fault', async () => {
  const faults = [
    [() => engine.position(), /expected a game/],
    [() => engine.position({ game: 'go' }), /game: unknown variant/],
    [() => engine.position({ ...OTHELLO, size: 10 }), /no other rule or size/],
    [() => engine.position({ ...OTHELLO, position: 'f5f5' }), /f5 is illegal/],
    [() => engine.position({ ...OTHELLO, position: 'f5'.repeat(1 << 20) }), /expected up to/],
    [() => engine.position({ ...GOMOKU, size: 23 }), /23/],
    [() => engine.position({ ...GOMOKU, size: -1 }), /size/],
    [() => engine.position({ ...GOMOKU, rule: 'caro' }), /caro/],
    [() => engine.position({ ...GOMOKU, rules: 'renju' }), /unknown field `rules`/],
    [() => engine.position({ ...OTHELLO, moves: ['f5'] }), /unknown field `moves`/],
    [() => engine.analyze(OTHELLO, 5), /expected an object/],
    [() => engine.solve(OTHELLO, { onProgress() {} }), /onProgress is a function/],
    [() => engine.play(GOMOKU, 'h8'), /h8 is illegal/],
    [() => engine.play(GOMOKU, 7), /move/],
    [() => engine.undo(OTHELLO), /no move to take back/],
    [() => engine.analyze(OTHELLO, { depth: 0 }), /depth.*expected a whole number from 1/],
    [() => engine.analyze(OTHELLO, { time: 'soon' }), /time.*expected a number/],
    [() => engine.analyze(OTHELLO, { depth: NaN }), /depth is NaN/],
    [() => engine.analyze(OTHELLO, { time: -1 }), /time is -1/],
    [() => engine.analyze(OTHELLO, { among: ['a1'] }), /a1 is illegal/],
    [() => engine.analyze(OTHELLO, { dept: 3 }), /unknown field `dept`/],
    [() => engine.solve(OTHELLO, { depth: 3 }), /unknown field `depth`/],
    [() => engine.playouts(OTHELLO), /games/],
    [() => new Engine(), /Engine.create/],
  ];
  for (const [call, message] of faults) assert.throws(call, message);
  for (const hash of [0, 1025, 1.5]) await assert.rejects(Engine.create({ hash }), /hash/);
  await assert.rejects(Engine.create({ threads: 2 }), /threads/);
  await assert.rejects(Engine.create({ wasm: 'missing.wasm' }), /ENOENT/);
});

test('no odd value in any place harms the engine', () => {
  const numbers = [0, -1, 1.5, 22, 255, 2 ** 31, 2 ** 32 - 1, 2 ** 53, 1e300, 1n];
  const values = [...numbers, null, true, '', '\ud800', '\0', 'é1', 'z99', 'pass', '(;', '{', [], [''], {}];
  for (const game of [OTHELLO, GOMOKU]) {
    for (const value of values) {
      const calls = [
        () => engine.position(value),
        () => engine.play(game, value),
        () => engine.playouts(game, { games: 1, seed: value }),
        ...['game', 'rule', 'size', 'position'].map(
          (key) => () => engine.analyze({ ...game, [key]: value }, { depth: 2 }),
        ),
        ...['depth', 'time', 'lines', 'among'].map((key) => () => engine.analyze(game, { nodes: 500, [key]: value })),
        ...['time', 'quick'].map((key) => () => engine.solve(game, { nodes: 500, [key]: value })),
      ];
      for (const call of calls) {
        try {
          call();
        } catch (error) {
          assert.ok(!(error instanceof WebAssembly.RuntimeError), `${call} with ${value}`);
        }
      }
    }
  }
  assert.equal(engine.analyze(WIPE_OUT, { depth: 2 }).best, 'c5');
});

test('the largest tables fit together', async () => {
  const large = await Engine.create({ hash: 1024 });
  assert.equal(large.analyze(WIPE_OUT, { depth: 2 }).best, 'c5');
  assert.equal(large.solve(TWO_TWOS).score, 1);
  assert.equal(large.analyze({ ...GOMOKU, rule: 'renju' }, { depth: 3 }).depth, 3);
});
