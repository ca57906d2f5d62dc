import assert from 'node:assert/strict';
import { visit } from './visit.js';

const ONE_MOVE_FROM_A_WIN = '#play?position=e6f4e3f6g5d6e7f5';

const savedGames = async ({ server }) => (await server.ask('othello/library/query', {})).records;

visit(
  'a finished game keeps its players and date, and is saved once the server takes it',
  '#play?position=e6f4e3f6g5d6',
  async (user) => {
    await user.page.route(/api\/othello\/move/, (route) => route.fulfill({ json: { move: 'f5', library: null } }));
    await user.page.route(/library\/add/, (route) => route.abort());
    await user.play('e7');
    await user.says('White played f5.');
    await user.play('c5');
    await user.says('The game is not saved.');
    await user.page.getByRole('radio', { name: 'White' }).check();
    await user.page.getByLabel('Player').selectOption('level-1');
    await user.page.reload();
    await user.says('The game is not saved.');
    await user.says('You win');
    await user.page.locator('#play-board').getByText('Level 3').waitFor();
    await user.press('New game');
    await user.says(/black wins, not saved/);

    await user.page.unrouteAll();
    await user.page.reload();
    await user.says(/9 moves · black wins$/);
    const [{ black, white, date }] = await savedGames(user);
    assert.deepEqual([black, white, date], ['person', 'level-3', new Date().toLocaleDateString('sv')]);
  },
);

visit('nobody is credited with moves that came with a link', `${ONE_MOVE_FROM_A_WIN}c5`, async (user) => {
  await user.page.getByText('Black wins', { exact: true }).waitFor();
  await user.says('Black has 13 discs, and white has 0.');
  await user.press('Undo');
  await user.play('c5');
  await user.says('is now in your library of 1 game');
  await user.page.getByRole('radio', { name: 'White' }).check();
  await user.says('You win');
  const [{ black, white, event }] = await savedGames(user);
  assert.deepEqual([black, white, event], ['person', null, 'Played from move 9']);
});

visit(
  'a change of game while the server is down shows neither game, until it is back',
  '#play?position=f5d6',
  async (user) => {
    await user.shows('d6, white, last move');
    await user.page.route(/\/api\//, (route) => route.abort());
    await user.page.getByRole('radio', { name: 'Gomoku' }).check();
    await user.says('The server has stopped');
    assert.equal(await user.page.locator('[role=grid]:visible').count(), 0);
    await user.page.unrouteAll();
    await user.press('Try again');
    await user.shows('o15, empty');
    await user.page.getByRole('radio', { name: 'Othello' }).check();
    await user.shows('d6, white, last move');
  },
);

visit('a review, an analysis or a look-up that fails says so, and can be tried again', '#play', async (user) => {
  const parts = [
    ['review', /othello\/review/, 'Stopped after 0 of 2 moves', 'No mistakes'],
    ['analyse', /othello\/analyze/, 'The engine has not answered', /Depth \d/],
    ['explore', /library\/query/, 'The library has not answered', 'reached this'],
  ];
  for (const [part, route, failed, answered] of parts) {
    await user.page.route(route, (route) => route.abort());
    await user.page.goto(`${user.server.url}#${part}?position=f5d6`);
    await user.says(failed);
    await user.page.unrouteAll();
    await user.press('Try again');
    await user.says(answered);
  }
});

visit('a forced pass stays in sight until the person moves', '#play?position=d3c3b3b2f5a3a1c1', async (user) => {
  await user.says(/^You had to pass.*White played/);
  await user.says('Your move');
  await user.says(/^You had to pass/);
});

visit(
  'a move that the server did not answer is neither on the board nor in the tree, until it is tried again',
  '#analyse?position=f5',
  async (user) => {
    await user.move('Move 1, f5').waitFor();
    await user.page.route(/\/api\//, (route) => route.abort());
    await user.square('d6, empty').click();
    await user.says('The server has stopped');
    assert.equal(await user.move('Move 2, d6').count(), 0);
    await user.page.unrouteAll();
    await user.press('Try again');
    await user.shows('d6, white, last move');
    await user.move('Move 2, d6').waitFor();
  },
  { isEngineOff: true },
);

visit('a game whose opponent was deleted asks for another, and goes on with it', '#networks', async (user) => {
  await user.server.ask('runs', { preset: 'classic' });
  await user.page.goto(`${user.server.url}#play?player=best@classic-1`);
  await user.says('Your move');
  await user.server.ask('runs/classic-1/delete', {});
  await user.play('f5');
  await user.says('Best of classic-1 is no longer here. Choose another opponent');
  assert.equal(await user.page.getByRole('button', { name: 'Try again' }).count(), 0);
  await user.page.getByLabel('Player').selectOption('level-1');
  await user.says(/^White played/);
});

visit('a game that two tabs have saved is listed once', ONE_MOVE_FROM_A_WIN, async (user) => {
  await user.page.route(/library\/add/, (route) => route.abort());
  await user.play('c5');
  await user.says('The game is not saved.');
  const other = await user.openTab('#play');
  await other.says('in your library of 1 game');
  await user.page.unrouteAll();
  await user.says('in your library of 1 game');
  await user.press('New game');
  await user.says('You are black.');
  await user.page.reload();
  await user.says(/9 moves · black wins$/);
  assert.equal(await user.page.getByText(/9 moves · black wins$/).count(), 1);
});
