import assert from 'node:assert/strict';
import { eventually, visit } from './visit.js';

visit(
  'an analysis is kept in the book, and Explore shows its scores',
  '#analyse?game=gomoku&position=h8h9i9',
  async (user) => {
    await user.says('Opening: Kagetsu');
    await user.says(/Depth ([3-9]|\d\d) /);
    await user.stopEngine();
    const kept = () => user.server.ask('gomoku/book/query', { position: 'h8h9i9' });
    await eventually(async () => (await kept()).depth >= 3);
    const [{ move }] = (await kept()).moves;
    await user.follow('Explore');
    await user.page.getByRole('button', { name: new RegExp(`^${move}: .*the book scores it \\d+%`) }).waitFor();
  },
);

visit('Explore counts only the games that pass its filter', '', async (user) => {
  const add = (black, white, date) =>
    user.server.ask('othello/library/add', { position: 'e6f4e3f6g5d6e7f5c5', black, white, date });
  await add('Ann Lee', 'Bo Lee', '2001');
  await add('Cy', 'Ann Lee', '2005');
  await user.follow('Explore');
  await user.says('2 of 2 games reached this.');
  await user.page.getByText('Only some games').click();
  const type = async (name, text) => {
    await user.page.getByRole('searchbox', { name }).fill(text);
    await user.page.getByRole('searchbox', { name }).blur();
  };
  await type('Games of this person', 'lee');
  await user.says('could be 2 players');
  await type('Games of this person', 'ann');
  await user.says('2 of 2 games reached this with Ann Lee.');
  await user.page.getByLabel('Their colour').selectOption('white');
  await user.says('1 of 2 games reached this with Ann Lee.');
  await type('Last year', '2004');
  await user.says('No game with Ann Lee has reached this position');
});

visit('a game begins from a named opening, or from a random one', '#play?side=white', async (user) => {
  await user.says(/^Black played/);
  await user.page.getByLabel('New games from').selectOption('Tiger');
  await user.press('New game');
  await user.hasAddress(/position=f5d6c3d3c4&/);
  await user.page.getByLabel('New games from').selectOption('random');
  await user.press('New game');
  await user.hasAddress(/position=([a-h]\d){9}&/);
  assert.equal(await user.page.locator('#play-board [data-stone]').count(), 13);
});
