import assert from 'node:assert/strict';
import { visit } from './visit.js';

const GAME = '(;GM[2]PB[Ann]PW[Bob]RE[W+R];B[f5]C[The usual start];W[d6](;B[c3];W[d3])(;B[c5]C[A side line];W[f4]))';
const WIPEOUT = '(;GM[2]PB[Ann]PW[Bob];B[e6];W[f4];B[e3];W[f6];B[g5];W[d6];B[e7];W[f5];B[c5])';
const RESIGNED = '(;GM[4]SZ[15]PB[Cy]PW[Di]RE[B+R];B[hh];W[ii];B[gg])';
const STUDY = { isEngineOff: true };

/** The brackets of an SGF file of Othello, and its moves as squares. */
const shapeOf = (sgf) =>
  sgf
    .match(/[()]|(?<=;[BW]\[)\w\w/g)
    .map((part) => part.replace(/(?<=\w)[a-h]/, (row) => parseInt(row, 36) - 9))
    .join('');

visit(
  'a tree shows its variations and comments, and every edit can be undone, also after a reload',
  '#analyse',
  async (user) => {
    await user.drop('game.sgf', GAME);
    await user.press('Move 3, c5, commented');
    await user.hasComment('A side line');
    await user.page.getByLabel('Comment', { exact: true }).pressSequentially('<b>!');
    await user.page.getByLabel('Mark of the move').selectOption('!?');
    await user.press('Move 2, d6');
    await user.page.getByRole('group', { name: 'Variations from here' }).getByText('<b>!').waitFor();
    await user.page.keyboard.press('Delete');
    await user.says('Deleted 5 moves.');
    await user.hasAddress(/position=f5$/);

    await user.page.reload();
    await user.press('Undo');
    await user.press('Move 3, c5, !?, commented');
    await user.hasComment(/<b>!/);
    await user.press('Undo');
    await user.move('Move 3, c5, commented').waitFor();
    await user.page.keyboard.press('Control+z');
    await user.hasComment('A side line');
    await user.page.keyboard.press('Control+y');
    await user.hasComment(/<b>!/);
    assert.match(await user.exported('sgf'), /C\[[^\]]*<b>!/);
  },
  STUDY,
);

visit(
  'only the game that was played is exported under its players’ names',
  '#analyse',
  async (user) => {
    await user.drop('game.sgf', GAME);
    await user.shows('d3, white, last move');
    await user.play('c4');
    await user.page.locator('.variation').getByRole('button', { name: 'Move 5, c4' }).waitFor();
    const tree = await user.exported('sgf');
    assert.equal(shapeOf(tree), '(f5d6(c3(d3)(d3c4))(c5f4))');
    assert.match(tree, /PB\[Ann\].*RE\[W\+/s);
    assert.match(await user.exported('txt'), /^f5d6c3d3\b/);
    await user.says(/exported, but .*variation/);
    assert.match(await user.exported('pgn'), /\[Black "Ann"\].*A side line/s);

    await user.press('Move 4, f4');
    await user.press('Promote');
    await user.says('no longer the game Ann – Bob');
    const promoted = await user.exported('sgf');
    assert.match(shapeOf(promoted), /^\(f5d6\(c5f4\)/);
    assert.doesNotMatch(promoted, /PB\[|PW\[|RE\[[BW]/);
    await user.press('Undo');
    await user.page.locator('#study-board').getByText('Ann').waitFor();
    assert.equal(await user.exported('sgf'), tree);
  },
  STUDY,
);

visit(
  'a game keeps its players under another rule only if it ends there as it did',
  '#analyse?game=gomoku',
  async (user) => {
    const six = ';B[aa];W[ao];B[ba];W[bo];B[ca];W[co];B[ea];W[eo];B[fa];W[go];B[da]';
    await user.paste(`(;GM[4]SZ[15]RU[freestyle]PB[Ann]PW[Bob]RE[B+]${six})`);
    await user.move('Move 11, d15').waitFor();
    await user.page.getByLabel('Rule').selectOption('standard');
    await user.page.locator('#occasion').getByText('Analysis of Ann - Bob').waitFor();
    assert.doesNotMatch(await user.exported('sgf'), /PB\[|PW\[|RE\[[BW]/);
    await user.page.getByLabel('Rule').selectOption('freestyle');
    await user.page.locator('#study-board').getByText('Ann').waitFor();

    await user.paste(RESIGNED);
    await user.hasAddress(/position=h8i7g9$/);
    await user.page.getByLabel('Rule').selectOption('standard');
    await user.hasAddress(/rule=standard.*position=h8i7g9$/);
    assert.match(await user.exported('sgf'), /PB\[Cy\].*RE\[B\+/s);
  },
  STUDY,
);

visit(
  'moves after the end of a game come back from its file as they were',
  '#analyse?game=gomoku',
  async (user) => {
    await user.paste(RESIGNED);
    await user.shows('g9, black, last move');
    await user.play('a1');
    await user.move('Move 4, a1').waitFor();
    assert.ok(await user.page.getByRole('button', { name: 'Promote' }).isDisabled());
    await user.comment('idea');
    const file = await user.exported('sgf');
    await user.paste(file);
    await user.hasAddress(/position=h8i7g9$/);
    await user.play('a1');
    await user.hasComment('idea');
    assert.deepEqual(await user.page.locator('#study-moves button').allTextContents(), ['1h8', '2i7', '3g9', '4a1']);
    assert.equal(await user.exported('sgf'), file);
  },
  STUDY,
);

visit(
  'an adjourned game goes on with the moves that are promoted, until that is undone',
  '#analyse?game=gomoku',
  async (user) => {
    const tried = user.page.locator('.variation').getByRole('button', { name: 'Move 4, a1' });
    await user.paste('(;GM[4]SZ[15]PB[Ann]PW[Bob];B[hh];W[ii];B[gg])');
    await user.shows('g9, black, last move');
    await user.play('a1', 'b1');
    await user.hasAddress(/a1b1$/);
    const adjourned = await user.exported('sgf');
    await user.press('Promote');
    await tried.waitFor({ state: 'detached' });
    assert.match(await user.exported('sgf'), /PB\[Ann\][^(]*;B\[gg\]\s*;W\[ao\]\s*;B\[bo\]\s*\)/);
    await user.page.reload();
    await user.move('Move 5, b1').waitFor();
    await user.press('Undo');
    await tried.waitFor();
    assert.equal(await user.exported('sgf'), adjourned);
  },
  STUDY,
);

visit(
  'a better line is a variation, and the game is still the one reviewed after a reload',
  '#review',
  async (user) => {
    const blunder = user.page.getByRole('group', { name: 'Mistakes' }).getByRole('button', { name: /8\. f5/ });
    await user.shows('f5');
    await user.drop('game.sgf', WIPEOUT);
    await blunder.click();
    await user.hasAddress(/ply=7$/);
    await user.page.reload();
    await user.page.locator('#study-board').getByText('Bob').waitFor();
    await blunder.waitFor();
    assert.match(shapeOf(await user.exported('sgf')), /^\(e6f4e3f6g5d6e7\(f5c5\)\(/);
    await user.press('Main line');
    await user.hasAddress(/position=e6f4e3f6g5d6e7f5c5&ply=7$/);
  },
);

visit(
  'a tree of Gomoku shows its labels, and goes to RenLib and back',
  '#analyse?game=gomoku',
  async (user) => {
    await user.drop('book.sgf', '(;GM[4]SZ[15];B[hh]LB[ig:A](;W[ig]C[Indirect])(;W[hg]))');
    await user.press('Move 1, h8');
    await user.square('i9').getByText('A', { exact: true }).waitFor();
    const library = await user.exported('lib', null);
    await user.press('New board');
    await user.hasAddress(/position=$/);
    await user.drop('book.lib', library);
    await user.press('Move 2, i9, commented');
    await user.hasComment('Indirect');
    await user.move('Move 2, h9').waitFor();
  },
  STUDY,
);

visit(
  'a large tree shows the line on the board, and the choices from there',
  '#analyse?game=gomoku',
  async (user) => {
    const points = [...'abcdefghijklmno'].flatMap((x) => [...'abc'].map((y) => x + y));
    const replies = (first) => points.flatMap((point) => (point === first ? [] : `(;W[${point}])`)).join('');
    await user.drop('book.sgf', `(;GM[4]SZ[15]${points.map((point) => `(;B[${point}]${replies(point)})`).join('')})`);
    const choices = user.page.getByRole('group', { name: 'Variations from here' }).getByRole('button');
    await choices.last().click();
    await user.shows('o13, black, last move');
    await choices.last().click();
    await user.shows('o14, white, last move');
    await user.page.keyboard.press('ArrowUp');
    await user.move('Move 2, o15').waitFor();
    assert.equal(await user.page.locator('#study-moves button').count(), 2);
  },
  STUDY,
);

/** A WTHOR file: a header with the number of records, as games or as names, and then the records. */
function wthor(countAt, records) {
  const header = Buffer.from([20, 24, 1, 1, 0, 0, 0, 0, 0, 0, 0xe8, 0x07, 8, 0, 0, 0]);
  header[countAt] = records.length;
  return Buffer.concat([header, ...records]);
}

visit(
  'WTHOR’s games have their names, and are searched by them',
  '#analyse',
  async (user) => {
    const padded = (bytes, length) => Buffer.concat([Buffer.from(bytes, 'latin1')], length);
    const game = (black, white, ...moves) => padded([0, 0, black, 0, white, 0, 40, 40, ...moves], 68);
    const players = ['Ann', 'Bob', 'Zoë'].map((name) => padded(name, 20));
    const files = {
      'WTHOR.JOU': wthor(8, players),
      'WTH_2024.wtb': wthor(4, [game(0, 1, 56, 64), game(1, 2, 56, 66)]),
      'WTHOR.TRN': wthor(8, [padded('Paris Open', 26)]),
    };
    const chosen = Object.entries(files).map(([name, buffer]) => ({ name, buffer, mimeType: 'text/plain' }));
    await user.page.getByLabel('Open file').setInputFiles(chosen);
    await user.page.getByLabel('Search the games').fill('paris zoe');
    await user.says('1 of 2 games');
    await user.page.getByRole('button', { name: /^Bob – Zoë/ }).click();
    await user.shows('f6, white, last move');
  },
  STUDY,
);

visit(
  'Othello moves that are pasted under Gomoku open as Othello',
  '#analyse?game=gomoku',
  async (user) => {
    await user.paste(
      'f5f6e6f4g5e7f7g7g6h4h5c6h3d6d7h6f8g8h8h7g4c8e8h2d8f3c4b4c5b5b3c3h1a2a3a4c7b6b8b7e2f2a5a7g2f1a8a6',
    );
    await user.says('Switched to Othello.');
    await user.hasAddress(/game=othello&position=f5f6/);
  },
  STUDY,
);
