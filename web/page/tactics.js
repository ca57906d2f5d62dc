// Gomoku's questions beside the best move: which moves survive the threat, and which leave the game level.

import { ask } from './api.js';
import { numbered } from './board.js';
import { scoreText } from './scores.js';
import { other, route } from './variant.js';
import { capital } from './words.js';

/** @import { Mark } from './board.js' */

/**
 * What the card and the board show. `line` is a winning line that can be numbered on the board instead of `marks`.
 * @typedef {{headline: string, caption: string, text: string, marks: Map<string, Mark>, line?: Map<string, Mark>}} Answer
 * @typedef {(variant: Variant, game: object, position: Position, signal: AbortSignal) => Promise<Answer>} Question
 */

const SECONDS = 2;
/** More moves than this are counted, and not named. */
const NAMED = 12;

/** @type {Question} */
async function defend(variant, game, { turn, legal }, signal) {
  /** @type {{threat: string[], moves: string[], unfinished: string[]}} */
  const { threat, moves, unfinished } = await ask(route(variant, 'defend'), { ...game, time: SECONDS }, signal);
  const attacker = other(turn);
  const lost = legal.filter((move) => !moves.includes(move));
  /** @type {(move: string) => [string, Mark]} */
  const survivor = (move) =>
    unfinished.includes(move)
      ? [move, { text: '?', tone: 'plain', label: 'not proved to lose' }]
      : [move, { text: '✓', tone: 'best', label: 'survives' }];
  /** @type {(move: string) => [string, Mark]} */
  const loser = (move) => [move, { text: '×', tone: 'fault', label: 'loses' }];
  const sentences = [
    threat.length ? `${capital(attacker)} threatens ${threat.join(' ')}.` : `No threat by ${attacker} was found.`,
    moves.length === 0 && 'Every move loses.',
    moves.length > 0 && moves.length <= NAMED && `Not proved to lose: ${moves.join(' ')}.`,
  ];
  return {
    headline: `${moves.length}`,
    caption: `of ${turn}’s moves ${moves.length === 1 ? 'is' : 'are'} not proved to lose`,
    text: sentences.filter(Boolean).join(' '),
    // The smaller of the two sets is marked.
    marks: new Map(moves.length <= lost.length ? moves.map(survivor) : lost.map(loser)),
    line: threat.length ? numbered(threat, attacker) : undefined,
  };
}

/** @type {(two: boolean) => Question} */
const balance =
  (two) =>
  async (variant, game, { turn }, signal) => {
    /** @type {Scored & {moves: string[]}} */
    const found = await ask(route(variant, 'balance'), { ...game, time: SECONDS, two }, signal);
    return {
      headline: scoreText(variant, found),
      caption: `for ${turn}, after ${found.moves.join(' ')}`,
      text: '',
      marks: numbered(found.moves, turn),
    };
  };

/** @type {Record<string, Question | undefined>} */
export const QUESTIONS = { defend, balance: balance(false), 'balance-two': balance(true) };
