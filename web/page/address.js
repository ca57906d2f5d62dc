// The address: `#part?key=value`. It holds what is on the board, so that it can be shared and reloaded.

import { keysOf } from './variant.js';

export function read() {
  const [part, ...query] = location.hash.slice(1).split('?');
  return { part: part.toLowerCase().replace('analyze', 'analyse'), keys: new URLSearchParams(query.join('?')) };
}

/**
 * @param {string} part
 * @param {Variant | null} variant
 * @param {Record<string, string | undefined>} keys
 */
export function link(part, variant, keys) {
  const query = new URLSearchParams(variant ? { game: variant.game, ...keysOf(variant) } : {});
  for (const [key, value] of Object.entries(keys)) if (value !== undefined) query.set(key, value);
  return `#${part}?${query}`;
}

/**
 * Changes the address without adding to the history, unless the user has gone on to another part.
 * @param {Parameters<typeof link>} address
 */
export function write(...address) {
  if (document.body.dataset.part === address[0]) history.replaceState(null, '', link(...address));
}

/** To be called before a game is replaced, so that the browser's Back returns to it. */
export function keep() {
  if (read().keys.get('position')) history.pushState(null, '', location.href);
}
