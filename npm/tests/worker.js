import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { WorkerEngine } from 'dawnstone';
import { GOMOKU, OTHELLO, TWO_TWOS, WIPE_OUT } from './games.js';

const engine = await WorkerEngine.create();

test('requests are served in order, and a bad one fails alone', async () => {
  const [solved, refused, played, undone, sampled] = await Promise.allSettled([
    engine.solve(TWO_TWOS),
    engine.play(OTHELLO, 'a1'),
    engine.play(WIPE_OUT, 'c5'),
    engine.undo(WIPE_OUT),
    engine.playouts(OTHELLO, { games: 1 }),
  ]);
  assert.deepEqual([solved.value.score, played.value.result, undone.value.turn], [1, 'black wins', 'white']);
  assert.equal(sampled.value.wins + sampled.value.draws + sampled.value.losses, 1);
  assert.match(refused.reason.message, /a1 is illegal/);
  await assert.rejects(engine.analyze(OTHELLO, { depth: NaN }), /depth/);
  await assert.rejects(WorkerEngine.create({ hash: 0 }), /hash/);
});

for (const isShared of [true, false]) {
  describe(isShared ? 'with shared memory' : 'without shared memory', () => {
    test('a signal stops an analysis, which gives what it has found', async () => {
      globalThis.crossOriginIsolated = isShared;
      for (const game of [OTHELLO, GOMOKU]) {
        const stop = new AbortController();
        const onProgress = ({ depth }) => depth >= 5 && stop.abort();
        const { best, depth } = await engine.analyze(game, { time: Infinity, signal: stop.signal, onProgress });
        assert.ok(depth >= 5 && (await engine.position(game)).legal.includes(best));
      }
    });

    test('a signal stops a solve, and a search that has not begun', async () => {
      globalThis.crossOriginIsolated = isShared;
      const stop = new AbortController();
      setTimeout(() => stop.abort(), 300);
      const solving = engine.solve(OTHELLO, { signal: stop.signal });
      const waiting = engine.analyze(GOMOKU, { time: Infinity, signal: stop.signal });
      assert.equal((await solving).score, null);
      assert.ok((await waiting).best);
    });

    test('a callback that throws ends its search', async () => {
      globalThis.crossOriginIsolated = isShared;
      const onProgress = () => assert.fail('from the callback');
      await assert.rejects(engine.analyze(OTHELLO, { time: Infinity, onProgress }), /from the callback/);
      assert.equal((await engine.analyze(WIPE_OUT, { depth: 2 })).best, 'c5');
    });
  });
}

test('closing rejects the search in progress and every later request', async () => {
  const own = await WorkerEngine.create({ hash: 1 });
  const requests = [own.analyze(OTHELLO, { time: Infinity, onProgress: () => own.close() }), own.clear()];
  for (const { reason } of await Promise.allSettled(requests)) assert.match(reason.message, /closed/);
});
