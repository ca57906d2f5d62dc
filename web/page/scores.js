// Scores, as people are shown them: discs in Othello, and the chance of winning in Gomoku.

import { percent, signed } from './words.js';

/** On Gomoku's scale, this much is about e to 1 on winning. */
const GOMOKU_SCALE = 200;
/** The lead in discs that is drawn as that much. */
const OTHELLO_SCALE = 12;

/**
 * From 0 for a sure loss to 1 for a sure win.
 * @param {Variant} variant
 * @param {number} score
 */
export const outlook = ({ game }, score) =>
  1 / (1 + Math.exp(-score / (game === 'othello' ? OTHELLO_SCALE : GOMOKU_SCALE)));

/**
 * @param {Variant} variant
 * @param {Scored} scored
 */
export function scoreText(variant, { score, exact, mate }) {
  if (variant.game === 'othello') return signed(score, exact ? 0 : 1);
  return mate == null ? percent(outlook(variant, score)) : `${score > 0 ? 'W' : 'L'}${Math.abs(mate)}`;
}

/** @param {Scored} scored */
export const isProven = ({ exact, mate }) => exact || mate != null;

/**
 * What a move gave away: discs, or points of the chance of winning.
 * @param {Variant} variant
 * @param {Reviewed} reviewed
 */
export const cost = (variant, { score, loss }) =>
  variant.game === 'othello' ? loss : 100 * (outlook(variant, score) - outlook(variant, score - loss));

export const GRADES = [
  { name: 'inaccuracy', plural: 'Inaccuracies', sign: '?!' },
  { name: 'mistake', plural: 'Mistakes', sign: '?' },
  { name: 'blunder', plural: 'Blunders', sign: '??' },
];

/** @param {Reviewed} reviewed */
export const gradeOf = ({ mark }) => GRADES.find(({ sign }) => sign === mark);
