import { instantiate } from './instance.js';
import { compile } from './module.js';
import { USUAL_HASH_MEGABYTES, checked, request } from './request.js';

/** @import * as T from './types.js' */

/**
 * @typedef {object} Stopping
 * @property {() => boolean} [shouldStop] Is called about every thousand nodes. Return true to end the search.
 */

/**
 * An engine for both games, which searches on the caller's thread. A page should leave its searches to a
 * `WorkerEngine`. Bad input throws an `Error`, and changes nothing.
 */
export class Engine {
  #call;

  /** @param {T.EngineOptions} [options] */
  static async create({ wasm, hash = USUAL_HASH_MEGABYTES, ...others } = {}) {
    const call = await instantiate(await compile(wasm));
    call(request('configure', undefined, { hash, ...others }));
    return new Engine(call);
  }

  /**
   * @private
   * @param {Awaited<ReturnType<typeof instantiate>>} call
   */
  constructor(call) {
    if (typeof call !== 'function') throw new TypeError('an engine is made by `await Engine.create()`');
    this.#call = call;
  }

  /**
   * Reads a position, and gives its pieces, legal moves and result.
   * @param {T.Game} game
   * @returns {T.Position}
   */
  position(game) {
    return this.#call(request('position', game));
  }

  /**
   * The position after a move.
   * @param {T.Game} game
   * @param {string} move
   * @returns {T.Position}
   */
  play(game, move) {
    return this.#call(request('play', game, { move }));
  }

  /**
   * The position before the last move.
   * @param {T.Game} game
   * @returns {T.Position}
   */
  undo(game) {
    return this.#call(request('undo', game));
  }

  /**
   * Finds the best moves. If it is stopped, it gives what it has found.
   * @param {T.Game} game
   * @param {T.AnalysisOptions & Stopping} [given]
   * @returns {T.Analysis}
   */
  analyze(game, given = {}) {
    const { onProgress, shouldStop, ...options } = checked(given);
    return this.#call(request('analyze', game, options), { onProgress, shouldStop });
  }

  /**
   * Proves Othello's final score, or whether Gomoku's side to move wins by threats (VCT).
   * @param {T.Game} game
   * @param {T.SolveOptions & Stopping} [given]
   * @returns {T.Solution}
   */
  solve(game, given = {}) {
    const { shouldStop, ...options } = checked(given);
    return this.#call(request('solve', game, options), { shouldStop });
  }

  /**
   * Plays random games to the end.
   * @param {T.Game} game
   * @param {T.PlayoutOptions} options
   * @returns {T.Playouts}
   */
  playouts(game, options) {
    return this.#call(request('playouts', game, options));
  }

  /** Forgets every earlier search. After this, a search with no time limit repeats exactly. */
  clear() {
    this.#call(request('clear'));
  }

  /**
   * The node counts of some fixed searches, which are those of `dawnstone bench --signature` on any platform.
   * @returns {T.NodeCount[]}
   */
  signature() {
    return this.#call(request('signature'));
  }
}
