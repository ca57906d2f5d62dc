// The board that Analyse, Review and Explore share: its tree, stepping through it, and its address.

import * as address from './address.js';
import { Failure, Latest, Unreachable } from './api.js';
import { Board } from './board.js';
import { find, painted, say } from './dom.js';
import { Shelved } from './lists.js';
import { notify } from './notice.js';
import { addressed, adopt, carried, parse, resumed, treeOf, trees } from './trees.js';
import { choose, chosen } from './variant.js';

/** @import { Ply } from './tree.js' */

/**
 * A card beside the board. It is told of each position that is shown, and `interrupt`ed as soon as another is wanted.
 * If `show` fails, the study says why, and offers to call it again.
 * @typedef {{name: string, show(ply: Ply, position: Position): unknown, interrupt?(): void, hide(): void}} Panel
 */

export const board = new Board(find('study-board'), pick);

const opening = new Latest();
const shelved = new Shelved(trees, find('trees'), (work) => open(treeOf(work)?.place));
/** @type {((ply: Ply) => void)[]} */
const listeners = [];
/** @type {Panel | undefined} */
let panel;
/** @type {Ply | undefined} */
let shown;
/** The ply that the user has asked for. The board follows as soon as the server has answered. @type {Ply | undefined} */
let wanted;

/** The ply on the board. */
export const current = () => shown;

/** @param {(ply: Ply) => void} listener */
export const whenShown = (listener) => listeners.push(listener);

/** Tells the listeners of the ply on the board, or of a change to its tree. */
export function refresh() {
  for (const listener of listeners) if (shown) listener(shown);
}

/**
 * Shows a ply. If a request fails, the board stays true to the ply that it shows, and a card offers to try again.
 * @param {Ply | undefined} ply
 */
export async function go(ply) {
  if (!ply || !panel) return;
  wanted = ply;
  panel.interrupt?.();
  try {
    const position = await ply.position();
    // A new move waits for the server's answer, so that the tree never has one that the board could not show.
    ply.tree.accept(ply);
    await show(ply, position);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    if (wanted?.tree !== ply.tree) return;
    const asked = wanted;
    wanted = shown;
    refresh();
    // The panel was interrupted for a ply that never came. Its own failure would only repeat this one.
    if (shown && shown !== ply) Promise.allSettled([panel?.show(shown, await shown.position())]);
    find('study-failed').hidden = false;
    find('study-fault').textContent = error.message;
    find('study-retry').onclick = () => go(asked);
  }
}

/**
 * @param {Ply} ply
 * @param {Position} position
 */
async function show(ply, position) {
  if (wanted !== ply) return;
  const { tree } = ply;
  ply.visit();
  shown = tree.place = ply;
  find('study-failed').hidden = true;
  board.show(tree.variant, position, tree.credits());
  board.label(ply.notes.labels ?? {});
  // The stone is drawn before the cards and the engine take their share of the processor.
  await painted();
  if (wanted !== ply) return;
  refresh();
  for (const id of ['first', 'back']) find(id, HTMLButtonElement).disabled = !ply.parent;
  find('forward', HTMLButtonElement).disabled = ply.children.length === 0;
  find('last', HTMLButtonElement).disabled = !ply.next;
  say(find('opening'), position.opening ? `Opening: ${position.opening}` : '');
  find('pass').hidden = !position.legal.includes('pass');
  find('study-said').textContent = `${ply.move || 'The start'}. ${position.result ?? `${position.turn} to move`}.`;
  find('play-on', HTMLAnchorElement).href = address.link('play', tree.variant, {
    position: position.position,
    side: position.turn,
  });
  await Promise.all([writeAddress(ply), panel?.show(ply, position)]);
}

/** @param {Ply} ply */
async function writeAddress(ply) {
  const { tree, end } = ply;
  const keys = { position: (await end.position()).position, ply: ply.next && `${ply.number}` };
  if (panel && wanted === ply)
    address.write(panel.name, tree.variant, keys, { work: adopt(tree).id, line: end.game.moves });
}

/**
 * Turns to a ply's tree. The one that was on the board stays on the shelf.
 * @param {Ply | Promise<Ply> | undefined} coming
 * @param {boolean} [isArriving] whether it comes with the address, which then has its entry in the history already
 */
export async function open(coming, isArriving = false) {
  const signal = opening.next();
  const ply = await coming;
  await ply?.position();
  signal.throwIfAborted();
  if (!ply || !panel) return;
  if (!isArriving) address.advance();
  choose(ply.tree.variant);
  ply.tree.place = ply;
  shelved.show(adopt(ply.tree));
  go(ply);
}

/**
 * Puts a game on the board, at its end unless a ply is given. A bad one leaves the board as it is.
 * @param {string} text
 * @param {{ply?: number, occasion?: Occasion}} options
 */
export const load = (text, { ply, occasion } = {}) =>
  open(parse(chosen(), text, occasion).then((tree) => tree.at(ply)));

/** @param {string} move */
export async function pick(move) {
  const from = wanted;
  const position = await from?.position();
  if (!from || from !== wanted) return;
  if (position?.legal.includes(move)) await go(from.tree.propose(from, move));
  else if (position?.forbidden.includes(move)) notify(`Renju forbids black to play ${move}.`);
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
  ArrowRight: () => wanted?.next ?? wanted?.children[0],
  End: () => wanted?.end,
  ArrowUp: () => turnAside(-1),
  ArrowDown: () => turnAside(1),
};

for (const [id, key] of Object.entries({ first: 'Home', back: 'ArrowLeft', forward: 'ArrowRight', last: 'End' })) {
  find(id).onclick = () => go(KEYS[key]());
}

/**
 * Whether a key is meant for the study, and not for a field or another part.
 * @param {KeyboardEvent} event
 */
export function isOurs({ target, defaultPrevented, altKey, ctrlKey, metaKey }) {
  const choices = ctrlKey || metaKey ? '' : ', select, [type=radio]';
  const isTyping = target instanceof Element && target.closest(`textarea, [type=search], dialog${choices}`);
  return panel !== undefined && !isTyping && !defaultPrevented && !altKey;
}

addEventListener('keydown', (event) => {
  if (!isOurs(event) || event.ctrlKey || event.metaKey) return;
  const ply = KEYS[event.key]?.();
  if (ply) event.preventDefault();
  go(ply);
});

find('pass').onclick = () => pick('pass');
find('clear').onclick = () => load('');

/**
 * The part of the page that has `own` beside the board.
 * @param {Panel} own
 * @returns {Part}
 */
export const partWith = (own) => ({
  async enter(keys, isNewVariant) {
    panel = own;
    find(own.name).hidden = false;
    const variant = chosen();
    const left = shown?.tree;
    const isSameBoard = left?.variant.game === variant.game && left.variant.size === variant.size;
    const staying = isNewVariant && isSameBoard && !left.isEmpty;
    try {
      await open(staying ? carried(left, variant) : addressed(variant, keys), true);
    } catch (error) {
      const isBadLink = error instanceof Failure && !(error instanceof Unreachable);
      if (isBadLink && panel === own) await open(resumed(variant), true);
      throw error;
    }
  },
  leave() {
    opening.abort();
    own.hide();
    find(own.name).hidden = true;
    panel = wanted = undefined;
  },
});
