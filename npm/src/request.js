// A request to the module, as the JSON that it reads.

export const USUAL_HASH_MEGABYTES = 16;

/**
 * A position that the engine has given is cut down to the keys that make it. Any other key is an error.
 * @param {any} given
 */
function identity(given) {
  if (typeof given?.position !== 'string' || !Array.isArray(given.legal)) return given;
  const { game, rule, size, position } = given;
  return { game, rule, size, position };
}

/**
 * `options`, which destructuring would take for none if they were a number or text.
 * @template T
 * @param {T} options
 */
export function checked(options) {
  if (typeof options === 'object' && options !== null) return options;
  throw new TypeError(`the options are ${options}: expected an object`);
}

/**
 * @param {string} method
 * @param {unknown} [game]
 * @param {object} [options]
 */
export function request(method, game, options = {}) {
  return JSON.stringify({ method, game: identity(game), options }, (key, value) => {
    // JSON would leave these out.
    if (typeof value === 'function') throw new Error(`${key} is a function, but this method takes no such callback`);
    if (key === 'time' && value === Infinity) return 2 ** 32;
    // JSON would turn these into `null`, which means that the option is not given.
    if (typeof value === 'number' && !Number.isFinite(value)) throw new Error(`${key} is ${value}: expected a number`);
    return value;
  });
}
