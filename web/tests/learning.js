import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { visit } from './visit.js';

visit('a run draws its curve and heat map, and its best can be played', '#evolve', async (user) => {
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
});

visit('a game against an individual is kept move by move, and counts as its fitness', '#evolve', async (user) => {
  await user.page.getByLabel('Method').selectOption('people');
  await user.press('Start a run');
  await user.says('individual 1 of 6');
  await Promise.all([user.page.waitForResponse(/answer$/), user.play('f5')]);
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

/** The events so far, the oldest first. */
const events = async (page) =>
  (await page.locator('#events li').allTextContents()).map((row) => row.replace(/^.* s/, '')).reverse();

visit('a click fires a node, and its activation spreads and fades', '#networks', async (user) => {
  await user.page.getByRole('radio', { name: 'Fast' }).check();
  await user.press('bark, at rest');
  await user.page.locator('#events li', { hasText: 'tiredfades' }).waitFor();
  assert.deepEqual(await events(user.page), ['barkfires', 'tiredfires', 'barkfades', 'tiredfades']);
  await user.page.getByRole('button', { name: 'tired, at rest' }).waitFor();
});

visit('the trained dog barks when its three senses fire together', '#networks', async (user) => {
  // Training is random, so it goes on until the dog has learned.
  for (let episodes = 50, told = ''; !told.includes('earns 100%'); episodes += 50) {
    assert.ok(episodes <= 1000, told);
    await user.press('Train 50 episodes');
    await user.says(`After ${episodes} episodes`);
    told = await user.page.locator('#trained').textContent();
  }
  await user.press('Pause');
  for (const sense of ['hungry', 'no_food', 'owner']) await user.press(`${sense}, at rest`);
  await user.press('Fire together');
  await user.page.locator('#events li', { hasText: 'barkfires' }).waitFor();
});
