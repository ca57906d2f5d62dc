// Explore: how each next move has fared in a library, and the games themselves.

import { ask, Failure, isAuthorized, Latest, Locked } from './api.js';
import { button, field, find, html, refill } from './dom.js';
import { gameButton } from './moves.js';
import { board, current, go, load, pick } from './study.js';
import { nameOf, other, route } from './variant.js';
import { counted, grouped, percent } from './words.js';

/** @import { Mark } from './board.js' */
/** @import { Panel } from './study.js' */
/** @import { Ply } from './tree.js' */

const LISTED_GAMES = 30;
/** A narrower part of a bar has no room for its figure. */
const LEAST_LABELLED = 0.14;

const choices = find('explore-choices', HTMLFormElement);
const lookup = new Latest();
/** Until the user picks a library, the starter book stands in for an empty one, or one that needs the token. */
let hasPicked = false;

/**
 * @param {Found['moves'][number]} reply
 * @param {Color} turn
 */
function replyButton({ move, games, wins, draws, losses }, turn) {
  const part = (/** @type {string} */ tone, /** @type {number} */ count) => {
    const share = count / (wins + draws + losses);
    const element = html('span', { class: tone }, share >= LEAST_LABELLED ? percent(share) : '');
    element.style.setProperty('--games', `${count}`);
    return element;
  };
  const tally = `${move}: ${counted(games, 'game')}; ${turn} won ${wins}, drew ${draws} and lost ${losses}`;
  return button(
    () => pick(move),
    { 'aria-label': tally, title: tally },
    html('b', {}, move),
    html('small', {}, grouped(games)),
    html('span', { class: 'results' }, part(turn, wins), part('draw', draws), part(other(turn), losses)),
  );
}

/**
 * @param {Found} found
 * @param {Color} turn
 */
function summary({ games, total, moves }, turn) {
  if (total === 0) {
    return field(choices, 'library').value === 'own'
      ? 'Your library has no games of this kind yet. Each game that you finish in Play is added.'
      : 'The starter books are for Othello, and for freestyle Gomoku on 15×15.';
  }
  if (games === 0) return `No game has reached this position, of ${grouped(total)}.`;
  return `${grouped(games)} of ${counted(total, 'game')} reached this.${moves.length ? ` Won, drawn and lost by ${turn}:` : ''}`;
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

/** The variant for which the library was last picked on the user's behalf. */
let pickedFor = '';

/**
 * @param {Ply} ply
 * @param {AbortSignal} signal
 */
async function lookUp({ tree: { variant }, game }, signal) {
  /** @type {(library: string) => Promise<Found>} */
  const query = (library) => {
    const question = { ...game, library, match: field(choices, 'match').value, games: LISTED_GAMES };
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
    let found;
    try {
      found = await lookUp(ply, lookup.next());
    } catch (error) {
      if (error instanceof Locked)
        return showNothing('To see your library, open the link that “dawnstone serve” printed.');
      if (error instanceof Failure) showNothing('The library has not answered.');
      throw error;
    }
    const byGames = found.moves.toSorted((a, b) => b.games - a.games);
    const games = found.records.map((game) =>
      gameButton(game, game.game, () => load(game.game, { ply: game.ply, occasion: game })),
    );
    find('explore-summary').textContent = summary(found, turn);
    find('records-heading').hidden = games.length === 0;
    refill(
      find('replies'),
      byGames.map((reply) => replyButton(reply, turn)),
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
