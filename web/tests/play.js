import assert from 'node:assert/strict';
import { visit } from './visit.js';

const RENJU_DOUBLE_THREE = 'f8a1g8a3h9a5h10o1';

visit('the engine answers a click, and undo takes back both moves', '', async (user) => {
  await user.shows('f5, empty, legal move');
  await user.square('a1').click();
  await user.play('f5');
  await user.says(/^White played [a-h]\d\.$/);
  assert.equal(await user.page.locator('#play-board [data-stone]').count(), 6);
  assert.equal(await user.page.locator('#play-board [data-last][data-stone=white]').count(), 1);

  await user.page.reload();
  await user.says(/^White played/);
  await user.press('Undo');
  await user.shows('f5, empty, legal move');
  await user.press('Hint');
  await user.page.locator('#play-board [data-legal][aria-label$=hint]').waitFor();
});

visit('as white, the engine moves first', '', async (user) => {
  await user.page.getByLabel('Player').selectOption('evolved');
  await user.page.getByRole('radio', { name: 'White' }).check();
  await user.says(/^Black played/);
  await user.hasAddress(/side=white&player=evolved/);
});

visit(
  'a finished game goes into the library, and its moves come back',
  '#play?position=e6f4e3f6g5d6e7f5',
  async (user) => {
    await user.play('c5');
    await user.says('You win');
    await user.says('The game is now in your library of 1 game.');

    await user.press('New game');
    await user.says('You are black.');
    await user.page.getByRole('radio', { name: 'White' }).check();
    await user.says(/from the library, where it has won 1 of 1 game/);
  },
);

visit(
  'Renju marks forbidden points, and refuses them',
  `#play?game=gomoku&rule=renju&position=${RENJU_DOUBLE_THREE}`,
  async (user) => {
    await user.square('h8, empty, forbidden').click();
    await user.says('Renju forbids black to play h8.');
    await user.play('e8');
    await user.says(/^White played/);

    await user.page.getByLabel('Rule').selectOption('standard');
    await user.page.getByLabel('Board size').selectOption('9');
    await user.hasAddress(/rule=standard&size=9&position=/);
    assert.equal(await user.page.locator('#play-board [role=gridcell]').count(), 81);
  },
);

visit('the board is played by keyboard', '', async (user) => {
  await user.shows('f5, empty, legal move');
  await user.page.getByRole('button', { name: 'Switch between light and dark' }).focus();
  for (const key of ['Tab', 'ArrowRight', 'Enter']) await user.page.keyboard.press(key);
  await user.says(/^White played/);
  await user.hasAddress(/position=f5/);
});
