// Lists of moves, and of games.

import { button, html, refill } from './dom.js';
import { capital } from './words.js';

/** @import { Ply } from './tree.js' */

/**
 * @param {number} number
 * @param {string} move
 */
export const moveLabel = (number, move) => [html('small', {}, `${number}`), move];

/** A larger tree shows only the line on the board, as all of it could be neither read nor drawn at each step. */
const MOST_DRAWN = 400;
const MOST_INDENTS = 5;
const OPENING_MOVES = 8;

/**
 * @param {Ply} ply
 * @param {(ply: Ply) => unknown} go
 * @param {Ply} [current]
 */
function moveButton(ply, go, current) {
  const { number, move, grade, notes, parent } = ply;
  const facts = [`Move ${number}`, move, notes.mark, grade?.name, notes.comment && 'commented'];
  const classes = ['move', grade?.name, notes.comment && 'commented', (parent?.children.length ?? 0) > 1 && 'forked'];
  const attributes = {
    class: classes.filter(Boolean).join(' '),
    tabindex: ply === current || (!current?.parent && ply === current?.next) ? 0 : -1,
    'aria-current': ply === current,
    'aria-label': facts.filter(Boolean).join(', '),
  };
  return button(() => go(ply), attributes, ...moveLabel(number, move + (notes.mark ?? grade?.sign ?? '')));
}

/**
 * A whole tree as rows of moves. Each variation has its own, under the move that it replaces.
 * @param {Ply} root
 */
function rowsOfTree(root) {
  /** @type {{depth: number, plies: Ply[]}[]} */
  const rows = [];
  /** The lines still to be drawn: each goes on after `ply`, which is drawn first if the line begins with it. */
  const waiting = [{ ply: root, depth: 0, begins: false }];
  for (let line; (line = waiting.pop());) {
    const { depth } = line;
    const plies = line.begins ? [line.ply] : [];
    for (let ply = /** @type {Ply | undefined} */ (line.ply); ply; ply = ply.main) {
      const { main } = ply;
      const others = ply.children.filter((child) => child !== main);
      if (main) plies.push(main);
      if (others.length === 0) continue;
      if (main) waiting.push({ ply: main, depth, begins: false });
      waiting.push(...others.reverse().map((first) => ({ ply: first, depth: depth + 1, begins: true })));
      break;
    }
    if (plies.length) rows.push({ depth, plies });
  }
  return rows;
}

/**
 * One line as rows of moves: a new one begins wherever it turns into a variation.
 * @param {Ply} end
 */
function rowsOfLine(end) {
  const rows = [{ depth: 0, plies: /** @type {Ply[]} */ ([]) }];
  for (const ply of end.path) {
    if (ply.parent?.main !== ply) rows.push({ depth: rows.length, plies: [] });
    rows.at(-1)?.plies.push(ply);
  }
  return rows;
}

/**
 * The moves that can follow a ply, if there is a choice, each with the start of its comment or of its line.
 * @param {HTMLElement} list
 * @param {Ply} ply
 * @param {(ply: Ply) => unknown} go
 */
export function showBranches(list, { children, main }, go) {
  const choices = children.some((child) => child !== main) ? children : [];
  const row = (/** @type {Ply} */ child) => {
    const { move, notes } = child;
    const sequel = [];
    for (let ply = child.main; ply && sequel.length <= OPENING_MOVES; ply = ply.main) sequel.push(ply.move);
    const text = notes.comment?.slice(0, 200) ?? openingText(sequel);
    return button(() => go(child), {}, html('b', {}, move + (notes.mark ?? '')), html('small', {}, text));
  };
  refill(list, choices.map(row));
}

/**
 * @param {HTMLElement} list
 * @param {Ply} current
 * @param {(ply: Ply) => unknown} go
 */
export function showTree(list, current, go) {
  const { root, plies } = current.tree;
  const rows = plies.length > MOST_DRAWN ? rowsOfLine(current.end) : rowsOfTree(root);
  const elements = rows.flatMap(({ depth, plies }) => {
    const buttons = plies.map((ply) => moveButton(ply, go, current));
    if (depth === 0) return /** @type {HTMLElement[]} */ (buttons);
    const row = html('div', { class: 'variation' }, ...buttons);
    row.style.setProperty('--depth', `${Math.min(depth, MOST_INDENTS)}`);
    return row;
  });
  refill(list, elements);

  // Only the list scrolls: the page must stay where it is.
  const [box, shown] = [list.getBoundingClientRect(), list.querySelector('[aria-current]')?.getBoundingClientRect()];
  if (shown) list.scrollTop += Math.min(shown.top - box.top, 0) + Math.max(shown.bottom - box.bottom, 0);
}

/** @param {string[]} moves */
export const openingText = (moves) => moves.slice(0, OPENING_MOVES).join(' ') + (moves[OPENING_MOVES] ? ' …' : '');

/** @param {Occasion} occasion */
export const playersText = ({ black, white }) => (black || white ? `${black ?? '?'} – ${white ?? '?'}` : '');

/** @param {Occasion} occasion */
export const occasionText = ({ event, date }) => [event, date].filter(Boolean).join(', ');

/**
 * @param {Occasion} game
 * @param {string} moves
 * @param {() => unknown} open
 * @param {string} unnamed what to call a game that names no player
 */
export function gameButton(game, moves, open, unnamed = 'Unnamed game') {
  const players = playersText(game);
  const [occasion, opening] = [occasionText(game), moves.slice(0, 100)];
  return button(
    open,
    {},
    html('span', {}, players || unnamed),
    html('b', {}, capital(game.result ?? '')),
    html('small', {}, players ? occasion || opening : [occasion, opening].filter(Boolean).join(' · ')),
  );
}
