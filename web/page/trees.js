// The trees that the user has studied, and which of them an address, a tab or a change of rule means.

import { bookmark } from './address.js';
import { ask, Failure, send, Unreachable } from './api.js';
import { games } from './games.js';
import { openingText, playersText } from './moves.js';
import { notify } from './notice.js';
import { Shelf } from './store.js';
import { Tree } from './tree.js';
import { nameOf, route, titleOf } from './variant.js';
import { counted, countedMoves } from './words.js';

/** @import { Played } from './games.js' */
/** @import { Work } from './store.js' */
/** @import { Ply } from './tree.js' */

/** @param {Tree} tree */
function describe(tree) {
  const { variant, occasion, origin, living } = tree;
  const comments = living.filter(({ notes }) => notes.comment).length;
  const name =
    playersText(occasion) || occasion.event || origin.file || openingText(tree.mainEnd.game.moves) || 'A position';
  const moves = living.slice(1).map(({ move }) => move);
  const counts = [countedMoves(moves), comments && counted(comments, 'comment')];
  return {
    group: nameOf(variant),
    title: tree.isEmpty && !tree.isEdited ? '' : name,
    detail: [titleOf(variant), ...counts].filter(Boolean).join(' · '),
    isSpare: !tree.isEdited,
  };
}

/** @type {Shelf<Tree>} */
export const trees = new Shelf('trees', { describe, revive: (stored) => new Tree(stored) });

/** @type {WeakMap<Tree, Work<Tree>>} */
const works = new WeakMap();

/**
 * The tree of a work, which from now on is saved at each edit.
 * @param {Work<Tree> | undefined} work
 */
export function treeOf(work) {
  if (!work) return undefined;
  works.set(work.value, work);
  work.value.onEdit = () => work.save();
  return work.value;
}

/**
 * Makes a tree the one that this tab studies under its variant, and gives its work. A new one goes on the shelf.
 * @param {Tree} tree
 */
export function adopt(tree) {
  const work = works.get(tree) ?? trees.add(tree);
  treeOf(work);
  trees.choose(work);
  return work;
}

/**
 * @param {Variant} variant
 * @param {string} text
 * @param {Occasion} [occasion]
 */
export async function parse(variant, text, occasion) {
  return Tree.of(variant, await ask(route(variant, 'position'), { position: text }), occasion);
}

/**
 * The tree of the game in Play: the one under study if that began as this game, and otherwise a new one.
 * @param {Work<Played>} played
 * @param {Tree} [kept]
 */
function takeUp({ id, value: { variant, position, occasion } }, kept) {
  const tree = kept?.origin.game === id ? kept : Tree.of(variant, position, occasion);
  if (tree.origin.position === position.position) return tree;
  tree.origin = { game: id, position: position.position };
  tree.catchUp(position.moves, occasion);
  return tree;
}

/**
 * Where the study was left. It follows Play if it is empty, holds that game, or holds an older one with no comment.
 * @param {Variant} variant
 */
export async function resumed(variant) {
  const kept = treeOf(await trees.current(nameOf(variant)));
  const played = await games.current(nameOf(variant));
  const follows =
    !kept ||
    kept.isEmpty ||
    kept.origin.game === played?.id ||
    (kept.origin.game && !kept.living.some(({ notes }) => notes.comment));
  if (follows && played?.value.position.position) return takeUp(played, kept).place;
  return kept?.place ?? (await parse(variant, '')).root;
}

/**
 * The ply that an address means: in the tree that it was made from, if that is here, and otherwise in a new one.
 * @param {Variant} variant
 * @param {URLSearchParams} keys
 * @returns {Promise<Ply>}
 */
export async function addressed(variant, keys) {
  const text = keys.get('position');
  const number = keys.has('ply') ? Number(keys.get('ply')) : undefined;
  const mark = bookmark();
  if (text === null) return resumed(variant);

  const marked = treeOf(await trees.find(mark?.work));
  if (marked && mark?.line) {
    marked.visit(mark.line);
    return marked.at(number ?? mark.line.length);
  }

  const linked = await parse(variant, text);
  const { moves } = linked.mainEnd.game;
  const kept = treeOf(await trees.current(nameOf(variant)));
  const played = await games.current(nameOf(variant));
  const isKept = kept?.start === linked.start && `${kept.root.end.game.moves}` === `${moves}`;
  const isPlayed = text && text === played?.value.position.position;
  const tree = isPlayed ? takeUp(played, kept) : isKept ? kept : linked;
  tree.visit(moves);
  return tree.at(number ?? moves.length);
}

/**
 * Whether a tree's game ends under another rule as it did when it was played.
 * @param {Tree} tree
 * @param {Variant} variant
 */
async function endsAlike({ last, occasion }, variant) {
  if (!last) return true;
  const { result: before } = await last.position();
  try {
    const { result: after } = await ask(route(variant, 'position'), last.game);
    if (before) return after === before;
    return !after || !occasion.result || after === occasion.result;
  } catch (error) {
    if (!(error instanceof Failure) || error instanceof Unreachable) throw error;
    // The rule refuses moves of the game that have been deleted from the tree.
    return false;
  }
}

/**
 * The same tree under another rule, since most files and pastes name none. It also stays under its own.
 * @param {Tree} tree
 * @param {Variant} variant
 * @returns {Promise<Ply>}
 */
export async function carried(tree, variant) {
  if (nameOf(tree.variant) === nameOf(variant)) return tree.place;
  const source = tree.isEdited ? undefined : treeOf(await trees.find(tree.origin.copied));
  if (source && nameOf(source.variant) === nameOf(variant)) return source.place;
  try {
    // Writing a tree checks every move of it.
    await send(route(variant, 'write', { format: 'sgf' }), tree.export());
  } catch (error) {
    if (!(error instanceof Failure) || error instanceof Unreachable) throw error;
    notify(`Your tree stays under ${titleOf(tree.variant)}, as this rule refuses it: ${error.message}`, true);
    return resumed(variant);
  }
  const origin = { copied: works.get(tree)?.id, file: tree.origin.file };
  const occasion = tree.credits(await endsAlike(tree, variant));
  const copy = new Tree({ ...JSON.parse(JSON.stringify(tree)), variant, occasion, isEdited: false, origin });
  copy.visit(tree.root.end.game.moves);
  return copy.place;
}
