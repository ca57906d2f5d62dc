// Small pieces of English.

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {number} number */
export const grouped = (number) => number.toLocaleString('en');

/** @param {number} number */
export const compact = (number) => number.toLocaleString('en', { notation: 'compact', maximumFractionDigits: 1 });

/** @param {number} share */
export const percent = (share) => `${Math.round(100 * share)}%`;

/**
 * @param {number} number
 * @param {string} noun
 */
export const counted = (number, noun) => `${grouped(number)} ${noun}${number === 1 ? '' : 's'}`;

/**
 * With a true minus sign, and no sign on zero.
 * @param {number} number
 * @param {number} decimals
 */
export function signed(number, decimals) {
  const size = Math.abs(number).toFixed(decimals);
  return Number(size) === 0 ? size : (number < 0 ? '−' : '+') + size;
}

/**
 * How many moves there are, without the passes.
 * @param {string[]} moves
 */
export const countedMoves = (moves) => counted(moves.filter((move) => move !== 'pass').length, 'move');
