// Setting up a position by hand. The server says whether it is one.

import { Failure } from './api.js';
import { Board, rowsOf } from './board.js';
import { field, find, say } from './dom.js';
import { current, open } from './study.js';
import { parse } from './trees.js';
import { chosen } from './variant.js';

const dialog = find('editor', HTMLDialogElement);
const choices = find('editor-choices', HTMLFormElement);
/** Each point that has a stone, and its colour. @type {Map<string, string>} */
const stones = new Map();

const board = new Board(find('editor-board'), (point) => {
  const color = field(choices, 'stone').value;
  if (color === 'none' || stones.get(point) === color) stones.delete(point);
  else stones.set(point, color);
  show();
});

/** @param {Color} color */
const pointsOf = (color) => [...stones.keys()].filter((point) => stones.get(point) === color);

function show() {
  say(find('editor-fault'), '');
  board.show(chosen(), { black: pointsOf('black'), white: pointsOf('white'), turn: 'black' });
}

/** The position, as it would be typed. */
function spell() {
  const [variant, turn] = [chosen(), field(choices, 'turn').value];
  if (variant.game === 'gomoku') return `black:${pointsOf('black')} white:${pointsOf('white')} turn:${turn}`;
  const letter = (/** @type {string} */ point) => ({ black: 'X', white: 'O' })[stones.get(point) ?? ''] ?? '-';
  return `${rowsOf(variant).flat().map(letter).join('')} ${turn}`;
}

find('set-up').onclick = async () => {
  const position = await current()?.position();
  if (!position) return;
  stones.clear();
  for (const point of position.black) stones.set(point, 'black');
  for (const point of position.white) stones.set(point, 'white');
  field(choices, 'turn').value = position.turn;
  show();
  dialog.showModal();
};

find('editor-empty').onclick = () => {
  stones.clear();
  show();
};

find('editor-cancel').onclick = () => dialog.close();
addEventListener('popstate', () => dialog.close());

choices.addEventListener('submit', async (event) => {
  event.preventDefault();
  try {
    const tree = await parse(chosen(), spell());
    tree.isEdited = true;
    await open(tree.root);
    dialog.close();
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    say(find('editor-fault'), error.message);
  }
});
