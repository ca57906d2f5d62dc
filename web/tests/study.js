import assert from 'node:assert/strict';
import { eventually, visit } from './visit.js';

const WIPEOUT = 'e6f4e3f6g5d6e7f5c5';

visit('scores appear on every legal square, and the search ends when the user leaves', '#analyse', async (user) => {
  await user.play('f5');
  for (const point of ['d6', 'f4', 'f6']) await user.shows(`${point}, empty, legal move, scores`);
  await user.says(/Depth ([6-9]|\d\d) /);
  await user.follow('Networks');
  await eventually(async () => (await user.server.ask('status')).searches === 0);
});

visit('arrow keys step, variations branch, and the address keeps the place', '#analyse', async (user) => {
  await user.stopEngine();
  await user.play('f5', 'd6', 'c3');
  await user.page.keyboard.press('ArrowLeft');
  await user.page.keyboard.press('ArrowLeft');
  await user.hasAddress(/position=f5d6c3&ply=1$/);
  await user.play('f6', 'e6');
  await user.page.locator('.variation').getByRole('button', { name: 'Move 2, f6' }).waitFor();
  await user.page.keyboard.press('ArrowUp');
  await user.hasAddress(/position=f5d6c3&ply=2$/);

  await user.page.reload();
  await user.shows('d6, white, last move');
  await user.press('Next move');
  await user.shows('c3, black, last move');
});

visit('a proven win is drawn as numbered stones', '#analyse?game=gomoku&position=h8a1i8a2j8o1', async (user) => {
  await user.says('Black wins in 3 plies');
  assert.deepEqual((await user.page.locator('#study-board .mark:visible').allTextContents()).sort(), ['1', '2', '3']);
  assert.equal(await user.page.locator('#study-board [data-tone=black]').count(), 2);
});

const OPEN_THREE = '#analyse?game=gomoku&position=h8h9i8i10j8';

visit('the engine shows the defences to a threat, and the move that balances', OPEN_THREE, async (user) => {
  const question = user.page.getByRole('combobox', { name: 'What the engine shows' });
  await question.selectOption('Defences');
  await user.says(/Black threatens [gk]8/);
  await user.shows('g8, empty, ');
  await user.page.getByRole('checkbox', { name: 'Number the winning line' }).check();
  await eventually(async () => (await user.page.locator('#study-board [data-tone=black]').count()) === 2);

  await question.selectOption('Balancing move');
  await user.says(/for white, after [gk]8/);
});

visit('only the moves that are typed are judged', '#analyse?game=gomoku&position=h8', async (user) => {
  const among = user.page.getByRole('searchbox', { name: 'Judge only these moves' });
  await among.fill('a1, h8');
  await among.press('Enter');
  await user.says('h8 is illegal');
  await among.fill('a1, B2');
  await among.press('Enter');
  for (const point of ['a1', 'b2']) await user.shows(`${point}, empty, scores`);
  assert.equal(await user.page.locator('#lines button:visible').count(), 2);
});

visit('an export keeps a resignation, and says what its format cannot hold', '#review', async (user) => {
  const { exported } = user;
  await user.shows('f5');
  await user.drop('game.sgf', '(;GM[2]PB[Zoë [club\\]]RE[B+R];B[f5];W[d6])');
  await user.shows('d6, white, last move');
  assert.match(await exported('sgf'), /RE\[B\+/);
  await exported('ggf');
  await user.says('the name "Zoë [club]" is written as "Zoë (club)"');

  await user.play('c3');
  assert.match(await exported('sgf'), /RE\[B\+/);
});

visit('a position is pasted, set up and exported', '#analyse', async (user) => {
  await user.stopEngine();
  await user.paste('1. F5 D6\r\n2. C3');
  await user.shows('c3, black, last move');
  assert.match(await user.exported('ggf'), /B\[f5.*W\[d6.*B\[c3/i);

  await user.press('Set up');
  await user.press('Empty the board');
  await user.square('a1, empty').click();
  await user.page.getByRole('radio', { name: 'White' }).first().check();
  await user.square('b1, empty').click();
  await user.page.getByRole('group', { name: 'To move' }).getByRole('radio', { name: 'Black' }).check();
  await user.press('Use this position');
  await user.page.getByRole('switch').check();
  await user.shows('c1, empty, legal move, scores +64');
  await user.hasAddress(/position=XO-{62}\+X/);
});

visit('a dropped file is read in its encoding, and brings its own game and rule', '', async (user) => {
  await user.shows('f5');
  await user.drop('GAMES.TXT', Buffer.from('\ufeffF5D6\r\nF5F6E6\r\n', 'utf16le'));
  await user.says('GAMES.TXT: 2 games');
  await user.stopEngine();
  await user.page.getByRole('group', { name: 'Games in the file' }).getByRole('button').last().click();
  await user.shows('e6, black, last move');

  await user.drop('game.sgf', '(;GM[4]SZ[15]RU[renju]PB[Ann];B[hh];W[ig])');
  await user.shows('i9, white, last move');
  await user.hasAddress(/game=gomoku&rule=renju&size=15&position=h8i9/);
});

visit('a review marks the blunder, one click from the better line', `#review?position=${WIPEOUT}`, async (user) => {
  const blunder = user.page.getByRole('group', { name: 'Mistakes' }).getByRole('button', { name: /8\. f5/ });
  await blunder.waitFor();
  await user.page.locator('#review-chart .dot.blunder').last().waitFor();
  const [better] = /[a-h]\d(?= is better)/.exec(await blunder.textContent());
  await blunder.click();
  await user.shows(`${better}, empty, legal move, white 1 of the line`);
  await user.page.keyboard.press('ArrowRight');
  await user.shows(`${better}, white, last move`);
});

visit('an export holds the review’s marks, except where a move has its own', '#review', async (user) => {
  const sgf = (mark) => `(;GM[2];B[e6];W[f4];B[e3];W[f6];B[g5];W[d6];B[e7];W[f5]${mark};B[c5])`;
  await user.shows('f5');
  await user.drop('bare.sgf', sgf(''));
  await user.move('Move 8, f5, blunder').waitFor();
  assert.match(await user.exported('pgn'), /f5 \$4/);

  await user.drop('marked.sgf', sgf('IT[]'));
  await user.move('Move 8, f5, !?, blunder').waitFor();
  assert.match(await user.exported('pgn'), /f5 \$5/);
});

// White misses a five, which is a blunder however deep the review has time to search.
visit('a game of Gomoku is reviewed', '#review?game=gomoku&position=h8a1i8a2j8a3o15a4k8o1l8', async (user) => {
  await user.says('Click a mistake for the better line');
  await user.page
    .getByRole('group', { name: 'Mistakes' })
    .getByRole('button', { name: /^white/ })
    .first()
    .click();
  await user.page.locator('#study-board [aria-label$="white 1 of the line"]').waitFor();
});

visit('the library shows each move with its results, and its games', '#explore?position=f5', async (user) => {
  const found = await user.server.ask('othello/library/query', { position: 'f5', library: 'starter' });
  const { move, games, wins, draws, losses } = found.moves[0];
  const tally = `${move}: ${games.toLocaleString('en')} games; white won ${wins}, drew ${draws} and lost ${losses}`;
  await user.page.getByRole('button', { name: `${tally}; the book scores it` }).click();
  await user.says(`${games.toLocaleString('en')} of`);
  await user.page.getByRole('group', { name: 'Newest games' }).getByRole('button').first().click();
  await user.hasAddress(new RegExp(`position=f5${move}[a-h1-8]{14,}&ply=2$`));

  await user.page.getByRole('radio', { name: 'Your library' }).check();
  await user.says('Your library has no games of this kind yet.');
});

visit(
  'the study takes up the game from Play, and keeps it through a look at Gomoku',
  '#play?position=f5d6',
  async (user) => {
    await user.shows('d6, white, last move');
    await user.follow('Explore');
    await user.hasAddress(/#explore\?game=othello&position=f5d6$/);
    await user.page.getByRole('radio', { name: 'Gomoku' }).check();
    await user.shows('o15, empty');
    await user.page.getByRole('radio', { name: 'Othello' }).check();
    await user.play('c3');
    await user.follow('Play from here');
    await user.hasAddress(/#play\?game=othello&position=f5d6c3&side=white&player/);
  },
);

visit(
  'a game stays on the board when the rule changes',
  '#explore?game=gomoku&position=f8a1g8a3h9a5h10o1',
  async (user) => {
    await user.hasAddress(/rule=freestyle/);
    await user.page.getByLabel('Rule').selectOption('renju');
    await user.shows('h8, empty, forbidden');
  },
);

visit('games without players are told apart by their number and moves', '#review', async (user) => {
  await user.shows('f5');
  await user.drop('games.sgf', '(;GM[2]DT[2023];B[f5])'.repeat(300) + '(;GM[2]DT[2023];B[c4])');
  await user.press('More: 1 game');
  await user.page.getByRole('button', { name: /^Game 301 ?2023 · c4$/ }).click();
  await user.shows('c4, black, last move');
});
