// One instance of the module, with the functions that it imports. `src/wasm` of the Rust crate is the other side.

/**
 * @typedef {object} Watchers
 * @property {(progress: any) => void} [onProgress]
 * @property {() => boolean} [shouldStop] Is asked about once in a thousand nodes.
 */

/** @typedef {Watchers & {bytes: Uint8Array, answer?: any, failure?: {error: unknown}}} Call */

/** @typedef {{memory: WebAssembly.Memory, dawnstone_call(length: number): void, dawnstone_stop(): void}} Exports */

const [ANSWER, ERROR] = [0, 1];
const encoder = new TextEncoder();
const decoder = new TextDecoder();

/**
 * Gives a function that sends a request to a new instance, and returns its answer or throws its error.
 * @param {WebAssembly.Module} module
 * @returns {Promise<(request: string, watchers?: Watchers) => any>}
 */
export async function instantiate(module) {
  /** @type {Call} The innermost call, since a watcher may make another. */
  let call;
  /** @type {unknown} What cut the module's code short, after which its memory cannot be trusted. */
  let trap;

  // An address above 2 GB arrives as a negative number.
  const view = (/** @type {number} */ address, /** @type {number} */ length) =>
    new Uint8Array(exports.memory.buffer, address >>> 0, length);

  /**
   * An exception must not unwind the module's frames, so it stops the search and is thrown after that.
   * @param {() => void} watcher
   */
  function watch(watcher) {
    try {
      if (!call.failure) watcher();
    } catch (error) {
      call.failure = { error };
      exports.dawnstone_stop();
    }
  }

  function stopIfAsked() {
    if (call.shouldStop?.()) exports.dawnstone_stop();
  }

  const dawnstone = {
    now() {
      watch(stopIfAsked);
      return performance.now();
    },
    /** @param {number} address */
    read_request(address) {
      view(address, call.bytes.length).set(call.bytes);
    },
    /** @type {(kind: number, address: number, length: number) => void} */
    receive(kind, address, length) {
      const contents = JSON.parse(decoder.decode(view(address, length)));
      if (kind === ANSWER) call.answer = contents;
      else if (kind === ERROR) call.failure = { error: new Error(contents) };
      else watch(() => call.onProgress?.(contents));
    },
  };
  const exports = /** @type {Exports} */ ((await WebAssembly.instantiate(module, { dawnstone })).exports);

  return (request, watchers = {}) => {
    if (trap) throw new Error('the engine has failed, and a new one must be created', { cause: trap });
    const outer = call;
    /** @type {Call} */
    const own = { ...watchers, bytes: encoder.encode(request) };
    call = own;
    try {
      exports.dawnstone_call(own.bytes.length);
    } catch (error) {
      trap = error;
      throw error;
    } finally {
      call = outer;
    }
    if (own.failure) throw own.failure.error;
    return own.answer;
  };
}
