// Lists of moves, and of games.

import { button, html, refill } from './dom.js';
import { capital } from './words.js';

/** @import { Ply } from './tree.js' */

/**
 * @param {number} number
 * @param {string} move
 */
export const moveLabel = (number, move) => [html('small', {}, `${number}`), move];

/**
 * A game's moves, with each variation under the move that it replaces.
 * @param {HTMLElement} list
 * @param {Ply} current
 * @param {(ply: Ply) => unknown} go
 */
export function showTree(list, current, go) {
  /** @param {Ply} ply */
  const move = (ply) =>
    button(
      () => go(ply),
      {
        class: `move ${ply.grade?.name ?? ''}`,
        tabindex: ply === current ? 0 : -1,
        'aria-current': ply === current,
        'aria-label': `Move ${ply.number}, ${ply.move}${ply.grade ? `, ${ply.grade.name}` : ''}`,
      },
      ...moveLabel(ply.number, ply.move + (ply.grade?.sign ?? '')),
    );
  /** @type {(ply: Ply) => HTMLElement[]} */
  const after = ({ children: [main, ...others] }) => {
    const variations = others.map((first) => html('div', { class: 'variation' }, move(first), ...after(first)));
    return main ? [move(main), ...variations, ...after(main)] : [];
  };
  refill(list, after(current.tree.root));

  // Only the list scrolls: the page must stay where it is.
  const [box, shown] = [list.getBoundingClientRect(), list.querySelector('[aria-current]')?.getBoundingClientRect()];
  if (shown) list.scrollTop += Math.min(shown.top - box.top, 0) + Math.max(shown.bottom - box.bottom, 0);
}

/** @param {Occasion} occasion */
export const occasionText = ({ event, date }) => [event, date].filter(Boolean).join(', ');

/**
 * @param {Occasion} game
 * @param {string} moves
 * @param {() => unknown} open
 * @param {string} unnamed what to call a game that names no player
 */
export function gameButton(game, moves, open, unnamed = 'Unnamed game') {
  const players = (game.black || game.white) && `${game.black ?? '?'} – ${game.white ?? '?'}`;
  const [occasion, opening] = [occasionText(game), moves.slice(0, 100)];
  return button(
    open,
    {},
    html('span', {}, players || unnamed),
    html('b', {}, capital(game.result ?? '')),
    html('small', {}, players ? occasion || opening : [occasion, opening].filter(Boolean).join(' · ')),
  );
}
