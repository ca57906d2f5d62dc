// A request to the module, as the JSON that it reads.

export const USUAL_HASH_MEGABYTES = 16;

/**
 * @param {string} method
 * @param {unknown} [game]
 * @param {object} [options]
 */
export function request(method, game, options = {}) {
  return JSON.stringify({ method, game, options }, (key, value) => {
    if (key === 'time' && value === Infinity) return 2 ** 32;
    // JSON would turn these into `null`, which means that the option is not given.
    if (typeof value === 'number' && !Number.isFinite(value)) throw new Error(`${key} is ${value}: expected a number`);
    return value;
  });
}
