// A game with its variations. The server judges every position; a node only remembers what it said.

import { ask } from './api.js';
import { route } from './variant.js';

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
   * @param {Ply} [parent]
   */
  constructor(tree, parent, move = '') {
    this.tree = tree;
    this.parent = parent;
    this.move = move;
    /** @type {number} */
    this.number = parent ? parent.number + 1 : 0;
  }

  /**
   * The plies from the first move to this one.
   * @returns {Ply[]}
   */
  get path() {
    return this.parent ? [...this.parent.path, this] : [];
  }

  /** @returns {Ply | undefined} */
  get next() {
    return this.visited ?? this.children[0];
  }

  /** @returns {Ply} */
  get end() {
    return this.next?.end ?? this;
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

  /**
   * The ply after `moves`, which become a variation if they are new.
   * @param {string[]} moves
   * @returns {Ply}
   */
  after([move, ...rest]) {
    if (!move) return this;
    const child = this.children.find((each) => each.move === move) ?? new Ply(this.tree, this, move);
    if (!this.children.includes(child)) this.children.push(child);
    return child.after(rest);
  }

  /** Makes the way to this ply the one that stepping forward takes. */
  visit() {
    for (const ply of this.path) if (ply.parent) ply.parent.visited = ply;
  }

  remove() {
    if (!this.parent) return;
    this.parent.children = this.parent.children.filter((child) => child !== this);
    this.parent.visited = undefined;
  }
}

export class Tree {
  /**
   * @param {Variant} variant
   * @param {Position} game
   * @param {Occasion} occasion
   */
  constructor(variant, game, occasion) {
    this.variant = variant;
    this.start = game.start;
    this.occasion = occasion;
    this.root = new Ply(this);
    /** The end of the game as it was loaded. Only that line has the result of its occasion. */
    this.last = this.root.after(game.moves);
  }

  /**
   * The ply with this number in the line that was last visited, or else that line's end.
   * @param {number} [number]
   */
  at(number = -1) {
    return [this.root, ...this.root.end.path][number] ?? this.root.end;
  }
}
