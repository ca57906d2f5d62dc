// The address: `#part?key=value`. It holds what is on the board, so that it can be shared. Its entry in the history
// also names the user's work, for a reload and for Back.

import { keysOf } from './variant.js';

/** @typedef {{work: string, line?: string[]}} Bookmark */

/** Browsers refuse changes of the address that come as fast as a held key repeats. */
const RETRY_MILLISECONDS = 500;
let retry = 0;

export function read() {
  const [part, ...query] = location.hash.slice(1).split('?');
  return { part: part.toLowerCase().replace('analyze', 'analyse'), keys: new URLSearchParams(query.join('?')) };
}

/**
 * The work that this entry of the history showed. A link that has just been followed has none.
 * @returns {Bookmark | null}
 */
export const bookmark = () => history.state;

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
 * @param {string} part
 * @param {Variant | null} variant
 * @param {Record<string, string | undefined>} keys
 * @param {Bookmark} [mark]
 */
export function write(part, variant, keys, mark) {
  if (document.body.dataset.part !== part) return;
  const wanted = new URL(link(part, variant, keys), location.href);
  clearTimeout(retry);
  try {
    history.replaceState(mark, '', wanted);
  } catch {
    // Some browsers throw, and others do nothing.
  }
  if (location.hash !== wanted.hash) retry = setTimeout(write, RETRY_MILLISECONDS, part, variant, keys, mark);
}

/**
 * Adds an entry to the history, so that Back returns to the work that is about to be replaced.
 * @param {string} [hash]
 */
export function advance(hash = location.hash) {
  clearTimeout(retry);
  history.pushState(null, '', hash);
}

addEventListener('popstate', () => clearTimeout(retry));
