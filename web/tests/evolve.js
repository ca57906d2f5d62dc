import assert from 'node:assert/strict';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually, visit } from './visit.js';

const WIPEOUT = 'e6f4e3f6g5d6e7f5c5';

/** A run that waits for the person's first game, and a way to give it a game. */
async function sitting(server) {
  await server.ask('runs', { preset: 'people', seed: 1 });
  const headers = { authorization: `token ${server.token}` };
  await (await fetch(`${server.url}api/runs/people-1/advance`, { method: 'POST', headers })).text();
  const { generations } = await server.ask('runs/people-1');
  return (individual, position) => server.ask('runs/people-1/answer', { position, generations, individual });
}

visit('a run draws its curve and heat map, and its best plays a game of its own', '#play', async (user) => {
  await user.play('d3');
  await user.says(/^White played/);
  await user.follow('Evolve');
  await user.page.getByLabel('Method').selectOption('classic');
  await user.page.getByLabel('Games', { exact: true }).selectOption('200000');
  await user.press('Start a run');
  await user.says('Finished');
  const { generations, curves } = await user.server.ask('runs/classic-1');
  assert.equal(await user.page.locator('#generations').textContent(), `${generations}`);
  const line = await user.page.locator('#curve .line').first().getAttribute('d');
  assert.equal(line.match(/[ML]/g).length, curves.games.highest.length);
  await user.page.waitForFunction(() => document.getElementById('heat-map').naturalWidth > 0);

  await user.follow('Play its best');
  await user.says('You are black.');
  await user.play('f5');
  await user.says(/^White played/);
  await user.hasAddress(/player=best%40classic-1/);
});

visit('a run that cannot be opened is named, and the others are shown', '#networks', async (user) => {
  for (const preset of ['classic', 'people']) await user.server.ask('runs', { preset });
  writeFileSync(join(user.server.library, 'runs/people-2/checkpoint.bin'), 'spoilt');
  await user.follow('Evolve');
  await user.says(/people-2.checkpoint\.bin/);
  await user.hasAddress(/run=classic-1$/);
  await user.says('Resume');

  await user.page.getByLabel('Run', { exact: true }).selectOption('people-2');
  await user.says('Try again');
  assert.equal(await user.page.getByText('Resume').isVisible(), false);
  user.page.once('dialog', (dialog) => dialog.accept());
  await user.press('Delete');
  await user.says('Resume');
  assert.deepEqual((await user.server.ask('runs')).runs, ['classic-1']);
});

visit('a double click makes one run, which is deleted only once that is confirmed', '#evolve', async (user) => {
  await user.page.getByLabel('Method').selectOption('people');
  await user.page.getByRole('button', { name: 'Start a run' }).dblclick();
  await user.says('Your move');
  user.page.once('dialog', (dialog) => dialog.dismiss());
  await user.press('Delete');
  assert.deepEqual((await user.server.ask('runs')).runs, ['people-1']);

  user.page.once('dialog', (dialog) => dialog.accept());
  await user.press('Delete');
  await user.says('Start a run, and watch');
  assert.equal(existsSync(join(user.server.library, 'runs/people-1')), false);
  await user.press('Start a run');
  await user.hasAddress(/run=people-2$/);
});

visit('a run that could not be fetched or advanced can be tried again', '#networks', async (user) => {
  await user.server.ask('runs', { preset: 'people' });
  await user.page.route('**/api/runs', (route) => route.abort(), { times: 1 });
  await user.follow('Evolve');
  await user.says('The server has stopped');
  await user.press('Try again');
  await user.page.route('**/advance', (route) => route.abort(), { times: 1 });
  await user.press('Resume');
  await user.says('The server has stopped');
  await user.says('Resume');
  await user.press('Try again');
  await user.says('individual 1 of 6');
});

visit('a stale tab takes up the game that the run has kept, and overwrites nothing', '#networks', async (user) => {
  const answer = await sitting(user.server);
  await user.follow('Evolve');
  await user.says('Your move');
  await answer(1, 'f5d6c3d3');
  await user.square('c4, empty').click();
  await user.says('This game has gone on elsewhere');
  await user.shows('d3, white, last move');
  assert.equal((await user.server.ask('runs/people-1')).challenge.position, 'f5d6c3d3');
});

visit('after a person’s generation, the page shows each result and who bred', '#networks', async (user) => {
  const answer = await sitting(user.server);
  for (const individual of [1, 2, 3, 4, 5, 6]) await answer(individual, WIPEOUT);
  await user.follow('Evolve');
  await user.press('Resume');
  await user.says('Your games against generation 201');
  await user.page.reload();
  await user.says('1, survives');
  const { breeding } = await user.server.ask('runs/people-1');
  assert.deepEqual(
    await user.page.locator('#standings td').allTextContents(),
    breeding.individuals.flatMap(({ children }) => ['Lost by 64', '0.00', `${children || '–'}`]),
  );
});

visit('a person’s move outlasts a reload before the individual has replied', '#networks', async (user) => {
  await sitting(user.server);
  await user.page.route(/othello\/move/, (route) => route.abort());
  await user.follow('Evolve');
  await user.says('Your move');
  await user.play('f5');
  await user.says('The game is waiting');
  await user.page.reload();
  await user.shows('f5, black, last move');
  await user.says('The game is waiting');
  await user.page.unrouteAll();
  await user.press('Try again');
  await user.says(/^White played/);
});

visit('a game against an individual is kept move by move, and counts as its fitness', '#evolve', async (user) => {
  await user.page.getByLabel('Method').selectOption('people');
  await user.press('Start a run');
  await user.says('individual 1 of 6');
  await user.play('f5');
  await eventually(async () => (await user.server.ask('runs/people-1')).challenge.position.length === 4);
  await user.page.reload();
  await user.says(/^White played/);

  // Most of the game is played behind the page's back, since the page lingers on each move.
  const { generations, challenge } = await user.server.ask('runs/people-1');
  let [game, games] = [await user.server.ask('othello/position', { position: challenge.position }), []];
  while (!game.result) {
    games = [game, ...games];
    game = await user.server.ask('othello/position', { position: game.position, moves: [game.legal[0]] });
  }
  await user.server.ask('runs/people-1/answer', { position: games[2].position, generations, individual: 1 });
  await user.page.reload();
  await user.playOut();
  await user.says('This generation needs 5 more games.');
  await user.press('Next game');
  await user.says('individual 2 of 6');
});
