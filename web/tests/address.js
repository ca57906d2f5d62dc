import assert from 'node:assert/strict';
import { visit } from './visit.js';

visit('Back returns to a game that was replaced', '#play?position=f5d6', async (user) => {
  await user.shows('d6, white, last move');
  await user.press('New game');
  await user.hasAddress(/position=&/);
  await user.page.goBack();
  await user.shows('d6, white, last move');

  await user.follow('Review');
  await user.hasAddress(/#review.*position=f5d6$/);
  await user.paste('c4e3');
  await user.hasAddress(/position=c4e3$/);
  await user.press('New board');
  await user.hasAddress(/position=$/);
  await user.page.goBack();
  await user.shows('e3, white, last move');
  await user.page.goBack();
  await user.shows('d6, white, last move');
});

visit('a new address closes the last one’s message and dialog', '#review?position=z9', async (user) => {
  await user.says('"z9" is not a move');
  await user.page.goto(`${user.server.url}#review?position=f5`);
  await user.page.getByText('"z9" is not a move').waitFor({ state: 'hidden' });
  await user.shows('f5, black');
  await user.press('Set up');
  await user.page.getByRole('dialog').waitFor();
  await user.page.goBack();
  await user.page.getByRole('dialog').waitFor({ state: 'hidden' });
});

visit('the address names the network after a look at another part', '#networks?network=twice', async (user) => {
  await user.page.locator('#graph [role=button]').first().waitFor();
  await user.follow('Evolve');
  await user.follow('Networks');
  await user.hasAddress(/#networks\?network=twice$/);
});

visit('a link from another server is pasted', '#review', async (user) => {
  await user.shows('f5');
  await user.paste(' http://127.0.0.1:8064/#explore?game=gomoku&rule=renju&size=15&position=h8i9&ply=1 ');
  await user.shows('h8, black, last move');
  assert.ok(user.page.url().startsWith(`${user.server.url}#explore?game=gomoku&rule=renju`));
});
