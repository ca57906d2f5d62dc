// Explore: how each next move has fared in a library, what a book makes of it, and the games themselves.

import { ask, Failure, isAuthorized, Latest, Locked } from './api.js';
import { button, field, find, html, refill } from './dom.js';
import { gameButton } from './moves.js';
import { scoreText } from './scores.js';
import { board, current, go, load, pick } from './study.js';
import { nameOf, other, route } from './variant.js';
import { counted, grouped, percent } from './words.js';

/** @import { Mark } from './board.js' */
/** @import { Panel } from './study.js' */
/** @import { Ply } from './tree.js' */

const LISTED_GAMES = 30;
/** Of the moves that only a book knows. */
const LISTED_UNPLAYED = 4;
const NO_GAMES = { games: 0, wins: 0, draws: 0, losses: 0 };
/** A narrower part of a bar has no room for its figure. */
const LEAST_LABELLED = 0.14;

/** A filter that cannot be used, which is no cause to try again. */
class Slip extends Failure {}

const choices = find('explore-choices', HTMLFormElement);
const filters = find('explore-filters', HTMLFormElement);
const lookup = new Latest();
/** Until the user picks a library, the starter library stands in for an empty one, or one that needs the token. */
let hasPicked = false;

/**
 * @param {Found['moves'][number]} reply
 * @param {Color} turn
 * @param {string} worth its score in the book, if it has one
 */
function replyButton({ move, games, wins, draws, losses }, turn, worth) {
  const part = (/** @type {string} */ tone, /** @type {number} */ count) => {
    const share = count / (wins + draws + losses);
    const element = html('span', { class: tone }, share >= LEAST_LABELLED ? percent(share) : '');
    element.style.setProperty('--games', `${count}`);
    return element;
  };
  const results = games ? `; ${turn} won ${wins}, drew ${draws} and lost ${losses}` : '';
  const tally = `${move}: ${counted(games, 'game')}${results}${worth && `; the book scores it ${worth}`}`;
  const parts = games ? [part(turn, wins), part('draw', draws), part(other(turn), losses)] : [];
  return button(
    () => pick(move),
    { 'aria-label': tally, title: tally },
    html('b', {}, move),
    html('small', {}, grouped(games)),
    html('span', { class: 'results' }, ...parts),
    html('span', { class: 'worth' }, worth),
  );
}

/**
 * @param {Found} found
 * @param {Color} turn
 */
function summary({ games, total, moves, player }, turn) {
  if (total === 0) {
    return field(choices, 'library').value === 'own'
      ? 'Your library has no games of this kind yet. Each game that you finish in Play is added.'
      : 'The starter libraries are for Othello, and for freestyle Gomoku on 15×15.';
  }
  const which = player ? ` with ${player}` : Object.keys(filter()).length ? ' within the filter' : '';
  if (games === 0) return `No game${which} has reached this position, of ${grouped(total)}.`;
  return `${grouped(games)} of ${counted(total, 'game')} reached this${which}.${moves.length ? ` Won, drawn and lost by ${turn}:` : ''}`;
}

/** @param {Found} found */
function shares({ moves, games, choice }) {
  /** @type {Map<string, Mark>} */
  const marks = new Map();
  for (const reply of moves) {
    const [text, label] = [
      `${Math.round((100 * reply.games) / games) || '<1'}`,
      `${percent(reply.games / games)} of the games`,
    ];
    const unit = current()?.tree.variant.game === 'othello' ? '%' : '';
    for (const point of [reply.move, ...reply.same]) {
      marks.set(point, { text: text + unit, tone: reply.move === choice ? 'best' : 'plain', label });
    }
  }
  return marks;
}

/** @param {string} text why there is nothing to show */
function showNothing(text) {
  find('explore-summary').textContent = text;
  find('records-heading').hidden = true;
  for (const id of ['replies', 'records']) refill(find(id), []);
  board.mark(new Map());
}

choices.onchange = () => {
  hasPicked = true;
  go(current());
};

filters.onchange = () => go(current());
find('explore-filters').onsubmit = (event) => event.preventDefault();

/** The filter's fields that are filled in. */
function filter() {
  const hasPlayer = field(filters, 'player').value.trim() !== '';
  const entries = ['player', 'color', 'event', 'from', 'to'].flatMap((name) => {
    const text = field(filters, name).value.trim();
    const isYear = ['from', 'to'].includes(name);
    if (isYear && !/^\d{0,4}$/.test(text)) throw new Slip(`“${text.slice(0, 20)}” is not a year.`);
    return text && (name !== 'color' || hasPlayer) ? [[name, isYear ? Number(text) : text]] : [];
  });
  return Object.fromEntries(entries);
}

/**
 * Each move's score as text, the best first: from the user's book, or else from the built-in one.
 * @param {Ply} ply
 * @param {AbortSignal} signal
 */
async function bookScores({ tree: { variant }, game }, signal) {
  /** @type {Map<string, string>} */
  const scores = new Map();
  const isGuest = document.body.classList.contains('guest');
  for (const book of isGuest ? ['starter'] : ['own', 'starter']) {
    /** @type {BookPage} */
    const { moves } = await ask(route(variant, 'book/query'), { ...game, book }, signal).catch((error) => {
      if (error instanceof Locked) return { moves: [] };
      throw error;
    });
    for (const { move, score, at_most: atMost, ...rest } of moves) {
      if (score === null || scores.has(move)) continue;
      scores.set(move, (atMost ? '≤ ' : '') + scoreText(variant, { score, ...rest }));
    }
  }
  return scores;
}

/** The variant for which the library was last picked on the user's behalf. */
let pickedFor = '';

/**
 * @param {Ply} ply
 * @param {AbortSignal} signal
 */
async function lookUp({ tree: { variant }, game }, signal) {
  /** @type {(library: string) => Promise<Found>} */
  const query = (library) => {
    const question = { ...game, library, match: field(choices, 'match').value, games: LISTED_GAMES, ...filter() };
    return ask(route(variant, 'library/query'), question, signal);
  };
  if (!hasPicked && pickedFor !== nameOf(variant)) {
    const standsIn = !(await isAuthorized(signal)) || (!(await query('own')).total && (await query('starter')).total);
    field(choices, 'library').value = standsIn ? 'starter' : 'own';
    pickedFor = nameOf(variant);
  }
  return query(field(choices, 'library').value);
}

/** @type {Panel} */
export const explore = {
  name: 'explore',
  async show(ply, { turn }) {
    const signal = lookup.next();
    let found, scores;
    try {
      found = await lookUp(ply, signal);
      scores = await bookScores(ply, signal);
    } catch (error) {
      if (error instanceof Locked)
        return showNothing('To see your library, open the link that “dawnstone serve” printed.');
      if (error instanceof Slip || (error instanceof Failure && error.message.startsWith('player: ')))
        return showNothing(error.message.replace('player: ', ''));
      if (error instanceof Failure) showNothing('The library has not answered.');
      throw error;
    }
    const byGames = found.moves.toSorted((a, b) => b.games - a.games);
    const played = new Set(found.moves.flatMap(({ move, same }) => [move, ...same]));
    const unplayed = [...scores.keys()].filter((move) => !played.has(move)).slice(0, LISTED_UNPLAYED);
    const replies = [...byGames, ...unplayed.map((move) => ({ ...NO_GAMES, move, same: [] }))];
    const games = found.records.map((game) =>
      gameButton(game, game.game, () => load(game.game, { ply: game.ply, occasion: game })),
    );
    find('explore-summary').textContent = summary(found, turn);
    find('records-heading').hidden = games.length === 0;
    refill(
      find('replies'),
      replies.map((reply) => replyButton(reply, turn, scores.get(reply.move) ?? '')),
    );
    refill(find('records'), games);
    board.mark(shares(found));
  },
  interrupt: () => lookup.abort(),
  hide() {
    lookup.abort();
    pickedFor = '';
  },
};
