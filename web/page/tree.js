// A game with its variations, comments and edits. The server judges every position; a ply only remembers what it said.
//
// A ply keeps its place in `Tree.plies` for good, even once it is deleted. So an edit is plain data, which is stored
// with the tree, and can be undone after a reload. Nothing here recurses.

import { ask } from './api.js';
import { route } from './variant.js';

const MOST_EDITS = 500;

/**
 * A change to one key of one ply. Undoing and redoing both swap `value` with the ply's own.
 * @typedef {object} Edit
 * @property {number} ply
 * @property {'children' | 'comment' | 'mark'} key
 * @property {any} value
 * @property {number} [last] the game's end, which is swapped too if the edit carries the game on
 * @property {number} before the ply to show once it is undone
 * @property {number} after the ply to show once it is done
 */

/**
 * Where a tree came from.
 * @typedef {object} Origin
 * @property {string} [game] the id of a game in Play
 * @property {string} [position] how far that game was
 * @property {string} [copied] the id of the same tree under another rule
 * @property {string} [file] the name of its file
 */

/**
 * A tree as it is stored.
 * @typedef {object} Stored
 * @property {Variant} variant
 * @property {string} start
 * @property {Occasion} occasion
 * @property {(TreeNode & {children?: number[]})[]} nodes with no `children`, they are in the order of the nodes
 * @property {number} [last]
 * @property {number} [place]
 * @property {Edit[]} [done]
 * @property {Edit[]} [undone]
 * @property {boolean} [isEdited]
 * @property {Origin} [origin]
 */

export class Ply {
  /** The first is the main line. @type {Ply[]} */
  children = [];
  /** The child that was last visited. @type {Ply | undefined} */
  visited;
  /** @type {{name: string, sign: string} | undefined} */
  grade;
  /** @type {Promise<Position> | undefined} */
  #position;

  /**
   * @param {Tree} tree
   * @param {Stored['nodes'][number]} node
   */
  constructor(tree, { parent, move = '', ...notes }) {
    delete notes.children;
    this.tree = tree;
    /** @type {Ply | undefined} */
    this.parent = parent === undefined ? undefined : tree.plies[parent];
    this.move = move;
    /** Its comment, mark and labels, and whatever else its file had. */
    this.notes = notes;
    /** @type {number} */
    this.number = this.parent ? this.parent.number + 1 : 0;
    this.index = tree.plies.push(this) - 1;
  }

  /** The plies from the first move to this one. */
  get path() {
    /** @type {Ply[]} */
    const path = [];
    for (let ply = /** @type {Ply} */ (this); ply.parent; ply = ply.parent) path.push(ply);
    return path.reverse();
  }

  /**
   * The child that carries on this ply's own line. What is tried after the end of a game is only a variation.
   * @returns {Ply | undefined}
   */
  get main() {
    return this === this.tree.last && this.tree.isGame ? undefined : this.children[0];
  }

  /**
   * The child on the line that was last visited.
   * @returns {Ply | undefined}
   */
  get next() {
    return this.visited && this.children.includes(this.visited) ? this.visited : this.main;
  }

  /** The end of this ply's own line. */
  get mainEnd() {
    let ply = /** @type {Ply} */ (this);
    while (ply.main) ply = ply.main;
    return ply;
  }

  /** The end of the line that was last visited. */
  get end() {
    let ply = /** @type {Ply} */ (this);
    while (ply.next) ply = ply.next;
    return ply;
  }

  /**
   * The last move on the way to this ply that is not its parent's first child.
   * @returns {Ply | undefined}
   */
  get branch() {
    return this.path.findLast((ply) => ply.parent?.children[0] !== ply);
  }

  /** The keys that give the game so far to the server. */
  get game() {
    return { position: this.tree.start, moves: this.path.map((ply) => ply.move) };
  }

  position() {
    this.#position ??= ask(route(this.tree.variant, 'position'), this.game).catch((error) => {
      this.#position = undefined;
      throw error;
    });
    return this.#position;
  }

  /** Makes the way to this ply the one that stepping forward takes. */
  visit() {
    for (const ply of this.path) if (ply.parent) ply.parent.visited = ply;
  }
}

export class Tree {
  /** @type {Ply[]} */
  plies = [];
  /** The end of the game that `occasion` tells of, if it names a player or a result. @type {Ply | undefined} */
  last;
  /** Called after each edit. @type {() => void} */
  onEdit = () => {};

  /** The plies that have been proposed, and are not yet their parents' children. @type {Set<Ply>} */
  #proposed = new Set();

  /** @param {Stored} stored */
  constructor({ variant, start, occasion, nodes, last, place = 0, done = [], undone = [], isEdited = false, origin }) {
    this.variant = { game: variant.game, rule: variant.rule ?? '', size: variant.size ?? 8 };
    this.start = start;
    const { black, white, event, date, result } = occasion;
    /** @type {Occasion} */
    this.occasion = { black, white, event, date, result };
    this.done = done;
    this.undone = undone;
    this.isEdited = isEdited;
    this.origin = origin ?? {};

    for (const node of nodes) {
      const ply = new Ply(this, node);
      ply.parent?.children.push(ply);
    }
    for (const [index, { children }] of nodes.entries()) {
      if (children) this.plies[index].children = children.map((child) => this.plies[child]);
    }
    this.root = this.plies[0];
    /** The ply that was last on the board. */
    this.place = this.plies[place];
    if (black || white || result) this.last = last === undefined ? this.mainEnd : this.plies[last];
  }

  /**
   * A tree of one line.
   * @param {Variant} variant
   * @param {Position} game
   * @param {Occasion} occasion
   */
  static of(variant, { start, moves }, occasion = {}) {
    return new Tree({ variant, start, occasion, nodes: [{}, ...moves.map((move, parent) => ({ parent, move }))] });
  }

  /**
   * A file's tree. What follows a bare second copy of the game's last move was tried after the end: see `export`.
   * @param {Pick<Stored, 'variant' | 'start' | 'occasion' | 'nodes'>} file
   */
  static read(file) {
    const asWritten = new Tree(file);
    const { last } = asWritten;
    if (!last?.parent) return asWritten;
    const isCopy = (/** @type {Ply} */ ply) =>
      ply !== last && ply.move === last.move && Object.keys(ply.notes).length === 0;
    const copies = new Set(last.parent.children.filter(isCopy).map(({ index }) => index));
    if (copies.size === 0) return asWritten;

    const nodes = file.nodes.map((node) => (copies.has(node.parent ?? -1) ? { ...node, parent: last.index } : node));
    const tree = new Tree({ ...file, nodes, last: last.index });
    const fork = tree.plies[last.parent.index];
    fork.children = fork.children.filter(({ index }) => !copies.has(index));
    return tree;
  }

  /** @returns {Stored} */
  toJSON() {
    const { variant, start, occasion, done, undone, isEdited, origin } = this;
    const nodes = this.plies.map(({ notes, parent, move, children }) => ({
      ...notes,
      parent: parent?.index,
      move,
      children: children.map(({ index }) => index),
    }));
    const places = { last: this.last?.index, place: this.place.index };
    return { variant, start, occasion, nodes, ...places, done, undone, isEdited, origin };
  }

  /** Whether the main line is still the game that was played. A deletion or a promotion can end that. */
  get isGame() {
    return this.last !== undefined && this.last.branch === undefined;
  }

  /** Whether the game has no result, and may be carried on here. A game from Play goes on only there. */
  get isAdjourned() {
    return this.isGame && !this.occasion.result && !this.origin.game;
  }

  get isEmpty() {
    return !this.start && this.root.children.length === 0 && !this.root.notes.comment;
  }

  get mainEnd() {
    return this.root.mainEnd;
  }

  /** The plies that are not deleted, each after its parent. */
  get living() {
    const plies = [this.root];
    for (const ply of plies) plies.push(...ply.children);
    return plies;
  }

  /**
   * What may be said of the main line: the players and the result only if it is their game.
   * @param {boolean} [isGame]
   * @returns {Occasion}
   */
  credits(isGame = this.isGame) {
    const { black, white, event, date } = this.occasion;
    if (isGame || !this.last) return this.occasion;
    if (!black && !white) return { event, date };
    return { event: [`Analysis of ${black ?? '?'} - ${white ?? '?'}`, event, date].filter(Boolean).join(', ') };
  }

  /**
   * The keys that give the whole tree to the server. In a file, a first child always carries on the main line. So
   * what was tried after the end of the game hangs from a second copy of the game's last move. A move with no mark of
   * its own takes the review's.
   */
  export() {
    const last = this.isGame && this.last?.children.length ? this.last : undefined;
    /** @type {TreeNode[]} */
    const nodes = [];
    /** @type {Map<Ply | undefined, number>} */
    const indexes = new Map();
    for (const ply of this.living) {
      const link = ply.parent && { parent: indexes.get(ply.parent), move: ply.move };
      nodes.push({ ...ply.notes, mark: ply.notes.mark ?? ply.grade?.sign, ...link });
      if (link && ply === last) nodes.push(link);
      indexes.set(ply, nodes.length - 1);
    }
    return { position: this.start, nodes, ...this.credits(this.isGame && last !== this.root) };
  }

  /**
   * The ply with this number in the line that was last visited, or else that line's end.
   * @param {number} [number]
   */
  at(number = -1) {
    return [this.root, ...this.root.end.path][number] ?? this.root.end;
  }

  /**
   * Visits as much of a line as the tree has. A file may have the same move twice, so every match is followed.
   * @param {string[]} moves
   */
  visit(moves) {
    let reached = [this.root];
    for (const move of moves) {
      const further = reached.flatMap(({ children }) => children.filter((child) => child.move === move));
      if (further.length === 0) break;
      reached = further;
    }
    reached[0].visit();
  }

  /**
   * The ply after `moves`, which become a variation where they are new.
   * @param {Ply} from
   * @param {string[]} moves
   */
  add(from, moves) {
    let ply = from;
    /** @type {Ply | undefined} */
    let first;
    for (const move of moves) {
      const known = ply.children.find((child) => child.move === move);
      const child = known ?? new Ply(this, { parent: ply.index, move });
      if (first) ply.children.push(child);
      else if (!known) first = child;
      ply = child;
    }
    if (first?.parent) this.#setChildren(first.parent, [...first.parent.children, first], first.parent, first);
    return ply;
  }

  /**
   * The ply after a move. A new one joins the tree only once it is accepted.
   * @param {Ply} from
   * @param {string} move
   */
  propose(from, move) {
    const known = [...from.children, ...this.#proposed].find((ply) => ply.parent === from && ply.move === move);
    if (known) return known;
    const ply = new Ply(this, { parent: from.index, move });
    this.#proposed.add(ply);
    return ply;
  }

  /**
   * Makes a proposed ply a variation. Any other stays as it is.
   * @param {Ply} ply
   */
  accept(ply) {
    const { parent } = ply;
    if (parent && this.#proposed.delete(ply)) this.#setChildren(parent, [...parent.children, ply], parent, ply);
  }

  /**
   * Deletes a move and all after it.
   * @param {Ply} ply
   */
  remove(ply) {
    const { parent } = ply;
    const others = parent?.children.filter((child) => child !== ply) ?? [];
    if (parent) this.#setChildren(parent, others, ply, parent);
  }

  /**
   * The first move of the variation that promoting a ply would move up.
   * @param {Ply} ply
   * @returns {Ply | undefined}
   */
  promotable(ply) {
    return ply.branch ?? (this.last && this.isAdjourned ? ply.path[this.last.number] : undefined);
  }

  /**
   * Puts a ply's variation in the place of the line that it branches from, or carries an adjourned game on with it.
   * @param {Ply} ply
   */
  promote(ply) {
    const branch = this.promotable(ply);
    if (!branch?.parent) return;
    const others = branch.parent.children.filter((child) => child !== branch);
    const last = this.isAdjourned && branch.parent === this.last ? branch.mainEnd : undefined;
    this.#setChildren(branch.parent, [branch, ...others], ply, ply, last);
  }

  /**
   * Makes the main line a game that has gone on since, and keeps all else.
   * @param {string[]} moves
   * @param {Occasion} occasion
   */
  catchUp(moves, occasion) {
    const { isEdited } = this;
    const end = this.add(this.root, moves);
    while (end.branch) this.promote(end);
    this.occasion = occasion;
    this.last = occasion.black || occasion.white ? end : undefined;
    this.isEdited = isEdited;
    if (!isEdited) this.done = [];
    this.place = end;
    this.onEdit();
  }

  /**
   * @param {Ply} ply
   * @param {'comment' | 'mark'} key
   * @param {string} text
   * @param {boolean} [goesOn] whether this is more of the same typing, to be undone with it
   */
  annotate({ index }, key, text, goesOn = false) {
    const previous = this.done.at(-1);
    const edit = { ply: index, key, value: text || undefined, before: index, after: index };
    this.#do(edit, goesOn && previous?.ply === index && previous.key === key);
  }

  /** @returns {Ply | undefined} the ply to show */
  undo() {
    const edit = this.#pass(this.done, this.undone);
    return edit && this.plies[edit.before];
  }

  /** @returns {Ply | undefined} the ply to show */
  redo() {
    const edit = this.#pass(this.undone, this.done);
    return edit && this.plies[edit.after];
  }

  /**
   * @param {Ply} ply
   * @param {Ply[]} children
   * @param {Ply} before
   * @param {Ply} after
   * @param {Ply} [last] the game's new end
   */
  #setChildren(ply, children, before, after, last) {
    const value = children.map(({ index }) => index);
    this.#do({ ply: ply.index, key: 'children', value, last: last?.index, before: before.index, after: after.index });
  }

  /** @param {Edit} edit */
  #do(edit, joinsPrevious = false) {
    this.#swap(edit);
    if (!joinsPrevious) this.done = [...this.done, edit].slice(-MOST_EDITS);
    this.undone = [];
    this.#settle(edit.after);
  }

  /**
   * @param {Edit[]} from
   * @param {Edit[]} to
   */
  #pass(from, to) {
    const edit = from.pop();
    if (!edit) return;
    this.#swap(edit);
    to.push(edit);
    this.#settle(to === this.done ? edit.after : edit.before);
    return edit;
  }

  /** @param {Edit} edit */
  #swap(edit) {
    const ply = this.plies[edit.ply];
    const { key, value, last } = edit;
    if (last !== undefined && this.last) {
      edit.last = this.last.index;
      this.last = this.plies[last];
    }
    if (key === 'children') {
      edit.value = ply.children.map(({ index }) => index);
      ply.children = value.map((/** @type {number} */ index) => this.plies[index]);
    } else {
      edit.value = ply.notes[key];
      ply.notes[key] = value;
    }
  }

  /** @param {number} place */
  #settle(place) {
    this.place = this.plies[place];
    this.isEdited = true;
    this.onEdit();
  }
}
