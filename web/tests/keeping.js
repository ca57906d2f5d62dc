import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { visit } from './visit.js';

const STUDY = { isEngineOff: true };

visit(
  'a tree outlasts Back, a change of rule and of game, and a shared link',
  '#analyse?game=gomoku',
  async (user) => {
    const isWhole = async () => {
      await user.page.locator('#study-board').getByText('Ann').waitFor();
      await user.move('Move 2, h9, commented').waitFor();
    };
    await user.drop('game.sgf', '(;GM[4]SZ[15]PB[Ann];B[hh];W[ig])');
    await user.press('Move 1, h8');
    await user.play('h9');
    await user.comment('Mine');
    await user.follow('Explore');
    await user.hasAddress(/#explore.*position=h8h9$/);
    await user.press('Main line');
    await user.hasAddress(/position=h8i9/);
    await user.page.goBack();
    await user.hasComment('Mine');
    await isWhole();

    await user.page.getByLabel('Rule').selectOption('renju');
    await user.hasAddress(/rule=renju.*position=h8h9$/);
    await isWhole();
    await user.page.getByRole('radio', { name: 'Othello' }).check();
    await user.shows('f5, empty, legal move');
    await user.page.goBack();
    await isWhole();

    await user.page.goto(`${user.server.url}#analyse?game=gomoku&rule=renju&size=15&position=a1b2c3&ply=2`);
    await user.shows('b2, white, last move');
    await user.page.reload();
    await user.page.getByRole('button', { name: /^Ann – \?.*Freestyle/ }).click();
    await isWhole();
  },
  STUDY,
);

visit(
  'two tabs that change one tree both keep their work',
  '#analyse?position=f5',
  async (user) => {
    await user.comment('Shared');
    const other = await user.openTab('#review');
    await other.hasComment('Shared');
    await other.comment('From the second');
    await user.page.reload();
    await user.hasComment('Shared');
    await user.comment('From the first');
    await user.page.reload();
    await user.hasComment('From the first');
    await other.page.reload();
    await other.hasComment('From the second');
    await other.page.close();
    await user.page.reload();
    await user.page.getByRole('region', { name: 'Your other trees' }).getByRole('button', { name: /^f5/ }).click();
    await user.hasComment('From the second');
  },
  STUDY,
);

visit('each game in progress outlasts a reload, a restart and a link to an opponent', '', async (user) => {
  await user.play('f5');
  await user.says(/^White played/);
  await user.page.getByRole('radio', { name: 'Gomoku' }).check();
  await user.play('h8');
  await user.server.restart();
  await user.page.reload();
  await user.shows('h8, black');

  await user.page.goto(`${user.server.url}#play?game=othello&player=evolved&library=none`);
  await user.says('You are black.');
  await user.page.getByRole('button', { name: /^As black against Level 3.*Othello/ }).click();
  await user.says(/^White played/);
  await user.hasAddress(/position=f5..&side=black&player=level-3/);
});

visit('the tree of a game in Play keeps its comments as the game goes on', '#play?position=f5d6', async (user) => {
  await user.shows('d6, white');
  await user.follow('Explore');
  await user.play('c5');
  await user.comment('Tried');
  await user.follow('Play');
  await user.says('White played d6.');
  await user.play('c3');
  await user.says(/^White played (?!d6)/);
  await user.follow('Explore');
  await user.hasAddress(/#explore.*position=f5d6c3..$/);
  await user.page.locator('.variation').getByRole('button', { name: 'Move 3, c5, commented' }).waitFor();
  await user.page.locator('#study-board').getByText('level-3').waitFor();
});

visit('what the first format stored still opens', '#networks', async (user) => {
  const revisions = JSON.parse(readFileSync(join(import.meta.dirname, 'store-1.json'), 'utf8'));
  // By then the page has kept the token.
  await user.says('A dog that learns');
  await user.page.goto(`${user.server.url}icon.svg`);
  await user.page.evaluate(async (revisions) => {
    indexedDB.deleteDatabase('dawnstone');
    const request = indexedDB.open('dawnstone', 1);
    request.onupgradeneeded = () => {
      const entries = request.result.createObjectStore('entries', { keyPath: 'key' });
      const values = request.result.createObjectStore('values');
      for (const { entry, value } of revisions) {
        entries.put(entry);
        values.put(JSON.stringify(value), entry.key);
      }
    };
    await new Promise((resolve) => (request.onsuccess = resolve));
    request.result.close();
  }, revisions);

  await user.page.goto(`${user.server.url}#play`);
  await user.says('You win');
  await user.says('in your library of 1 game');
  const { records } = await user.server.ask('othello/library/query', {});
  assert.deepEqual([records[0].black, records[0].date], ['person', '2026-12-30']);
  await user.follow('Review');
  await user.hasComment('The usual start');
  await user.press('Undo');
  await user.move('Move 2, f6').waitFor();
  await user.page.locator('#study-board').getByText('Ann').waitFor();
});

visit('a full or forbidden storage is told of, and the work lasts while the page does', '#review', async (user) => {
  await user.shows('f5');
  await user.page.evaluate(() => {
    window.put = IDBObjectStore.prototype.put;
    IDBObjectStore.prototype.put = () => {
      throw new DOMException('', 'QuotaExceededError');
    };
  });
  await user.comment('Mine');
  await user.says('The browser’s storage is full');
  await user.paste('c4');
  await user.page.getByRole('button', { name: /1 comment/ }).click();
  await user.hasComment('Mine');
  await user.page.evaluate(() => (IDBObjectStore.prototype.put = window.put));
  await user.comment('Mine, kept');
  await user.page.locator('#unkept').waitFor({ state: 'hidden' });

  const other = await user.openTab('#play', () => {
    const refuse = () => {
      throw new DOMException('', 'SecurityError');
    };
    for (const name of ['localStorage', 'sessionStorage']) Object.defineProperty(window, name, { get: refuse });
    IDBFactory.prototype.open = refuse;
  });
  await other.says('The browser does not let this page store data');
  await other.play('f5');
  await other.follow('Review');
  await other.shows('f5, black');
});
