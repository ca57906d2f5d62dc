import { compile } from './module.js';
import { USUAL_HASH_MEGABYTES, checked, request } from './request.js';
import { Thread } from './thread.js';

/** @import * as T from './types.js' */

/**
 * @typedef {object} Abortable
 * @property {AbortSignal} [signal] Stops the search, whose promise is then fulfilled with what it has found.
 */

const CLOSED = 'the engine is closed';

/**
 * An `Engine` in a worker, so that a search does not block its caller. Requests are served in the order that they are
 * made. Bad input rejects its promise, and changes nothing.
 */
export class WorkerEngine {
  #start;
  /** @type {Thread | undefined} */
  #thread;
  /** @type {Promise<unknown>} Settles when the last request so far has been served. */
  #queue = Promise.resolve();
  #isClosed = false;

  /** @param {T.EngineOptions} [options] */
  static async create({ wasm, hash = USUAL_HASH_MEGABYTES, ...others } = {}) {
    const configure = request('configure', undefined, { hash, ...others });
    const engine = new WorkerEngine({ module: await compile(wasm), request: configure });
    await engine.#readyThread();
    return engine;
  }

  /**
   * @private
   * @param {import('./thread.js').Order} start The first order to each worker.
   */
  constructor(start) {
    if (!start?.module) throw new TypeError('an engine is made by `await WorkerEngine.create()`');
    this.#start = start;
  }

  /**
   * Reads a position, and gives its pieces, legal moves and result.
   * @param {T.Game} game
   * @returns {Promise<T.Position>}
   */
  async position(game) {
    return this.#call(request('position', game));
  }

  /**
   * The position after a move.
   * @param {T.Game} game
   * @param {string} move
   * @returns {Promise<T.Position>}
   */
  async play(game, move) {
    return this.#call(request('play', game, { move }));
  }

  /**
   * The position before the last move.
   * @param {T.Game} game
   * @returns {Promise<T.Position>}
   */
  async undo(game) {
    return this.#call(request('undo', game));
  }

  /**
   * Finds the best moves. If it is stopped, it gives what it has found.
   * @param {T.Game} game
   * @param {T.AnalysisOptions & Abortable} [given]
   * @returns {Promise<T.Analysis>}
   */
  async analyze(game, given = {}) {
    const { onProgress, signal, ...options } = checked(given);
    return this.#call(request('analyze', game, options), signal, onProgress);
  }

  /**
   * Proves Othello's final score, or whether Gomoku's side to move wins by threats (VCT).
   * @param {T.Game} game
   * @param {T.SolveOptions & Abortable} [given]
   * @returns {Promise<T.Solution>}
   */
  async solve(game, given = {}) {
    const { signal, ...options } = checked(given);
    return this.#call(request('solve', game, options), signal);
  }

  /**
   * Plays random games to the end.
   * @param {T.Game} game
   * @param {T.PlayoutOptions} options
   * @returns {Promise<T.Playouts>}
   */
  async playouts(game, options) {
    return this.#call(request('playouts', game, options));
  }

  /** Forgets every earlier search. After this, a search with no time limit repeats exactly. */
  async clear() {
    await this.#call(request('clear'));
  }

  /** Ends the worker and frees its memory. Every request that has no answer yet is rejected. */
  close() {
    this.#isClosed = true;
    this.#endThread();
  }

  #endThread() {
    this.#thread?.end(CLOSED);
    this.#thread = undefined;
  }

  async #readyThread() {
    if (this.#isClosed) throw new Error(CLOSED);
    if (this.#thread) return this.#thread;
    const thread = (this.#thread = new Thread());
    try {
      await thread.ask(this.#start);
    } catch (error) {
      this.#endThread();
      throw error;
    }
    return thread;
  }

  /**
   * @param {string} request
   * @param {AbortSignal} [signal]
   * @param {(progress: any) => void} [onProgress]
   */
  #call(request, signal, onProgress) {
    const answer = this.#queue.then(() => this.#serve(request, signal, onProgress));
    this.#queue = answer.catch(() => {});
    return answer;
  }

  /**
   * A worker reads no message while it searches, so a stop is a flag in shared memory. A page has shared memory only if
   * it is cross-origin isolated. Elsewhere the worker is ended, and its last progress is the answer.
   * @param {string} request
   * @param {AbortSignal} [signal]
   * @param {(progress: any) => void} [onProgress]
   * @returns {Promise<any>}
   */
  async #serve(request, signal, onProgress) {
    const thread = await this.#readyThread();
    const isShared = typeof SharedArrayBuffer === 'function' && globalThis.crossOriginIsolated !== false;
    const stop = new Int32Array(isShared ? new SharedArrayBuffer(4) : new ArrayBuffer(4));
    stop[0] = Number(signal?.aborted ?? false);
    let wasEnded = false;
    let latest;
    /** @type {{error: unknown} | undefined} */
    let failure;

    const abort = () => {
      Atomics.store(stop, 0, 1);
      wasEnded = !isShared;
      if (wasEnded) this.#endThread();
    };
    /** @param {any} progress */
    const report = (progress) => {
      latest = progress;
      try {
        if (!failure) onProgress?.(progress);
      } catch (error) {
        failure = { error };
        abort();
      }
    };

    signal?.addEventListener('abort', abort);
    try {
      latest = await thread.ask({ request, stop }, report);
    } catch (error) {
      if (!wasEnded) throw error;
    } finally {
      signal?.removeEventListener('abort', abort);
    }
    if (failure) throw failure.error;
    // With no progress to give, a new worker is asked, and stops at once.
    return latest === undefined ? this.#serve(request, signal, onProgress) : latest;
  }
}
