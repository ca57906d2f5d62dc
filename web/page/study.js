// The board that Analyse, Review and Explore share: its game, stepping through it, and its address.

import * as address from './address.js';
import { ask } from './api.js';
import { Board } from './board.js';
import { find, painted, say } from './dom.js';
import { occasionText, showTree } from './moves.js';
import { notify } from './notice.js';
import { Tree } from './tree.js';
import { chosen, nameOf, route } from './variant.js';

/** @import { Ply } from './tree.js' */

/**
 * A card beside the board. It is told of each position that is shown, and `interrupt`ed as soon as another is wanted.
 * @typedef {{name: string, show(ply: Ply, position: Position): unknown, interrupt?(): void, hide(): void}} Panel
 */

export const board = new Board(find('study-board'), pick);

/** Where each variant was left. @type {Map<string, Ply>} */
const places = new Map();
/** @type {Panel | undefined} */
let panel;
/** The ply that the user has asked for. The board follows as soon as the server has answered. @type {Ply | undefined} */
let wanted;
/** How many games have been asked for. Only the last is shown. */
let loads = 0;

/** The ply on the board. */
export const current = () => places.get(nameOf(chosen()));

/** @param {Ply | undefined} ply */
export async function go(ply) {
  if (!ply) return;
  wanted = ply;
  panel?.interrupt?.();
  const position = await ply.position().catch((error) => {
    wanted = current();
    throw error;
  });
  if (wanted !== ply) return;
  const { variant, occasion } = ply.tree;
  ply.visit();
  places.set(nameOf(variant), ply);
  board.show(variant, position, occasion);
  // The stone is drawn before the cards and the engine take their share of the processor.
  await painted();
  if (wanted !== ply) return;
  showMoves();
  say(find('occasion'), [occasionText(occasion), occasion.result].filter(Boolean).join(' · '));
  for (const id of ['first', 'back', 'prune']) find(id, HTMLButtonElement).disabled = !ply.parent;
  for (const id of ['forward', 'last']) find(id, HTMLButtonElement).disabled = !ply.next;
  find('pass').hidden = !position.legal.includes('pass');
  find('study-said').textContent = `${ply.move || 'The start'}. ${position.result ?? `${position.turn} to move`}.`;
  find('play-on', HTMLAnchorElement).href = address.link('play', variant, {
    position: position.position,
    side: position.turn,
  });
  panel?.show(ply, position);

  const line = await ply.end.position();
  const keys = { position: line.position, ply: ply.next && `${ply.number}` };
  if (panel && wanted === ply) address.write(panel.name, variant, keys);
}

export function showMoves() {
  const ply = current();
  if (ply) showTree(find('study-moves'), ply, go);
}

/**
 * Puts a game on the board, at its end unless a ply is given. A bad one leaves the board as it is.
 * @param {string} text
 * @param {{ply?: number, occasion?: Occasion, isArriving?: boolean}} options
 *   a game that comes with the address replaces nothing, and so adds nothing to the history
 */
export async function load(text, { ply, occasion = {}, isArriving = false } = {}) {
  const [variant, number] = [chosen(), ++loads];
  const tree = new Tree(variant, await ask(route(variant, 'position'), { position: text }), occasion);
  if (number !== loads || nameOf(variant) !== nameOf(chosen())) return tree;
  if (!isArriving) address.keep();
  await go(tree.at(ply));
  return tree;
}

/** @param {string} move */
export async function pick(move) {
  const from = wanted;
  const position = await from?.position();
  if (!from || from !== wanted) return;
  if (position?.forbidden.includes(move) && !position.legal.includes(move))
    notify(`Renju forbids black to play ${move}.`);
  if (position?.legal.includes(move)) await go(from.after([move]));
}

/**
 * Another move at the last place where the line on the board branches.
 * @param {number} step
 */
function turnAside(step) {
  const taken = wanted?.path.findLast(({ parent }) => parent && parent.children.length > 1);
  const others = taken?.parent?.children;
  return taken && others?.[others.indexOf(taken) + step];
}

/** @type {Record<string, () => Ply | undefined>} */
const KEYS = {
  Home: () => wanted?.tree.root,
  ArrowLeft: () => wanted?.parent,
  ArrowRight: () => wanted?.next,
  End: () => wanted?.end,
  ArrowUp: () => turnAside(-1),
  ArrowDown: () => turnAside(1),
};

for (const [id, key] of Object.entries({ first: 'Home', back: 'ArrowLeft', forward: 'ArrowRight', last: 'End' })) {
  find(id).onclick = () => go(KEYS[key]());
}

addEventListener('keydown', (event) => {
  const isTyping = event.target instanceof Element && event.target.closest('textarea, select, [type=radio], dialog');
  if (!panel || isTyping || event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey) return;
  const ply = KEYS[event.key]?.();
  if (ply) event.preventDefault();
  go(ply);
});

find('pass').onclick = () => pick('pass');
find('clear').onclick = () => load('');
find('prune').onclick = () => {
  wanted?.remove();
  go(wanted?.parent);
};

/** The game in Play that each tree began as. @type {WeakMap<Tree, string>} */
const takenUp = new WeakMap();

/**
 * Shows the game that was left here, unless the board is empty or holds an older state of Play's.
 * @param {string} played
 */
async function resume(played) {
  const kept = current();
  const isOutdated = kept && played && (takenUp.get(kept.tree) ?? played) !== played;
  if (kept && !isOutdated && (kept.tree.start || kept.tree.root.next)) return go(kept);
  const tree = await load(played, { isArriving: true });
  if (played) takenUp.set(tree, played);
}

/**
 * The part of the page that has `own` beside the board.
 * @param {Panel} own
 * @param {() => string} played the game in Play
 * @returns {Part}
 */
export const partWith = (own, played) => ({
  async enter(keys) {
    panel = own;
    find(own.name).hidden = false;
    const [text, kept] = [keys.get('position'), current()];
    if (text === null) return resume(played());
    const ply = keys.has('ply') ? Number(keys.get('ply')) : undefined;
    // Coming back to the same line keeps its variations.
    if (kept && text === (await kept.end.position()).position) return go(kept.tree.at(ply));
    try {
      const tree = await load(text, { ply, isArriving: true });
      if (text && text === played()) takenUp.set(tree, text);
    } catch (error) {
      await resume(played());
      throw error;
    }
  },
  leave() {
    own.hide();
    find(own.name).hidden = true;
    panel = wanted = undefined;
  },
});
