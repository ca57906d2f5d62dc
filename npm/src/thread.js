// A worker, with one interface in a browser and in Node.

/**
 * @typedef {object} Order
 * @property {string} request
 * @property {WebAssembly.Module} [module] The first order brings the module.
 * @property {Int32Array} [stop] A flag, which ends the search once it is not zero.
 */

/** @typedef {{progress: any} | {answer: any} | {error: string}} Reply */

export class Thread {
  #worker;
  /** @type {((reply: Reply) => void) | undefined} Takes the replies to the order in progress. */
  #listener;
  /** @type {string | undefined} Why the worker has ended. */
  #end;

  constructor() {
    const threads = globalThis.process?.getBuiltinModule?.('node:worker_threads');
    if (threads && !globalThis.Worker) {
      // The flags of the main program, such as `--input-type`, may not suit a worker.
      this.#worker = new threads.Worker(new URL('./worker.js', import.meta.url), { execArgv: [] });
      this.#worker.on('message', (reply) => this.#listener?.(reply));
      this.#worker.on('error', (error) => this.end(`the worker has failed: ${error.message}`));
    } else {
      // Bundlers find a worker's code by this form of the call.
      this.#worker = new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
      this.#worker.onmessage = (event) => this.#listener?.(event.data);
      this.#worker.onerror = (event) => this.end(`the worker has failed: ${event.message ?? 'it cannot be loaded'}`);
    }
  }

  /**
   * The answer to an order. The last order must have had its answer.
   * @param {Order} order
   * @param {(progress: any) => void} [onProgress]
   * @returns {Promise<any>}
   */
  ask(order, onProgress) {
    return new Promise((resolve, reject) => {
      if (this.#end) throw new Error(this.#end);
      const worker = this.#worker;
      this.#listener = (reply) => {
        if ('progress' in reply) return onProgress?.(reply.progress);
        this.#listener = undefined;
        // An idle worker does not keep Node running.
        if ('unref' in worker) worker.unref();
        if ('error' in reply) reject(new Error(reply.error));
        else resolve(reply.answer);
      };
      if ('ref' in worker) worker.ref();
      worker.postMessage(order);
    });
  }

  /**
   * Ends the worker at once. The order in progress, and any later one, fails for this reason.
   * @param {string} reason
   */
  end(reason) {
    this.#end ??= reason;
    this.#worker.terminate();
    this.#listener?.({ error: reason });
  }
}
