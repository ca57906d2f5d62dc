// Finding and compiling the WebAssembly module.

/** @import { EngineOptions } from './types.js' */

/** @type {Promise<WebAssembly.Module> | undefined} */
let packaged;

/**
 * The module from `source`, or else the package's own, which is compiled once for all engines.
 * @param {EngineOptions['wasm']} source
 * @returns {Promise<WebAssembly.Module>}
 */
export async function compile(source) {
  if (source === undefined) {
    packaged ??= compile(new URL('./dawnstone.wasm', import.meta.url));
    // A download that failed is tried again for the next engine.
    packaged.catch(() => (packaged = undefined));
    return packaged;
  }
  if (source instanceof WebAssembly.Module) return source;
  if (typeof source !== 'string' && !(source instanceof URL)) {
    return WebAssembly.compile(/** @type {BufferSource} */ (source));
  }

  // Node's modules are not imported, since a bundler would then look for them.
  const files = globalThis.process?.getBuiltinModule?.('node:fs/promises');
  if (files && !/^https?:/.test(`${source}`)) {
    return WebAssembly.compile(await files.readFile(/^file:/.test(`${source}`) ? new URL(source) : source));
  }
  const response = await fetch(source);
  if (!response.ok) throw new Error(`cannot load ${source}: the status is ${response.status}`);
  // A browser caches the machine code of a module that is streamed, but streams only one with this type.
  if (response.headers.get('content-type') === 'application/wasm') return WebAssembly.compileStreaming(response);
  return WebAssembly.compile(await response.arrayBuffer());
}
