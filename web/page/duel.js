// A person's game against a player on the server, with its board and the card that says how it stands.

import { ask, Latest, pause } from './api.js';
import { Board } from './board.js';
import { button, html, painted } from './dom.js';
import { notify } from './notice.js';
import { other, route } from './variant.js';
import { capital, counted } from './words.js';

/** The least time between two moves, so that the first can be seen. */
const BEAT_MILLISECONDS = 350;
const PASS_MILLISECONDS = 1200;

/** @typedef {{player: string, name: string}} Player */

/** @type {Player} */
const PERSON = { player: 'person', name: 'You' };

/**
 * @typedef {object} Game
 * @property {Variant} variant
 * @property {Position} position
 * @property {Color} person
 * @property {Player & {library?: string}} opponent
 * @property {Map<number, Tally>} remembered the moves that came from a library, by their number
 * @property {(Player | null)[]} [movers] who made each move, where the seats can change: null for one that was given
 * @property {boolean} [isUnreported] whether moves have been made that `settled` has yet to hear of
 */

/**
 * @typedef {object} Listener
 * @property {() => void} [moved]
 * @property {(game: Game) => void} [changed]
 * @property {(game: Game) => Promise<unknown>} [waiting] called after a move, before the opponent is asked for its own
 * @property {(game: Game, error: unknown) => Promise<string | void>} [advise]
 *   what to do about a failure that trying again cannot mend
 * @property {(game: Game) => Promise<string | void>} settled
 *   called when the opponent has answered or the game is over, and may have something to say
 */

/**
 * Whose move it was.
 * @param {Position} position
 * @param {number} index
 */
const colorAt = ({ moves, turn }, index) => ((moves.length - index) % 2 ? other(turn) : turn);

/**
 * Who has the colour now.
 * @param {Game} game
 * @param {Color} color
 * @returns {Player}
 */
const seated = ({ person, opponent: { player, name } }, color) => (color === person ? PERSON : { player, name });

/**
 * Those who have made a colour's moves.
 * @param {Game} game
 * @param {Color} color
 */
export function playersOf(game, color) {
  if (!game.movers) return [seated(game, color)];
  /** @type {Map<string, Player>} */
  const players = new Map();
  for (const [index, mover] of game.movers.entries()) {
    if (mover && colorAt(game.position, index) === color) players.set(mover.player, mover);
  }
  return [...players.values()];
}

/**
 * Takes a game one move on, or any number back.
 * @param {Game} game
 * @param {Position} position
 */
export function reach(game, position) {
  const { length } = position.moves;
  game.movers &&= [...game.movers, seated(game, game.position.turn)].slice(0, length);
  for (const number of game.remembered.keys()) if (number > length) game.remembered.delete(number);
  game.position = position;
  game.isUnreported = true;
}

export class Duel {
  /** @type {Game | undefined} */
  game;
  #work = new Latest();
  #isBusy = false;
  #headline = html('strong');
  #detail = html('p');
  #status = html('div', { class: 'status', role: 'status' }, this.#headline, this.#detail);
  #retry = button(() => this.#advance(), { hidden: true }, 'Try again');
  #listener;

  /**
   * @param {HTMLElement} root
   * @param {HTMLElement} card
   * @param {Listener} listener
   */
  constructor(root, card, listener) {
    this.board = new Board(root, (point) => this.#pick(point));
    this.#listener = listener;
    card.append(this.#status, this.#retry);
  }

  /** @param {Game} game */
  take(game) {
    this.game = game;
    return this.#advance();
  }

  stop() {
    this.#work.abort();
  }

  get isPersonsTurn() {
    return !this.#isBusy && this.game?.position.turn === this.game?.person && !this.game?.position.result;
  }

  /** How many moves there were before the last that the person chose; -1 if there is none. */
  get undoPoint() {
    if (!this.game) return -1;
    const { person, position } = this.game;
    return position.moves.findLastIndex((move, index) => move !== 'pass' && colorAt(position, index) === person);
  }

  undo() {
    if (this.game && this.undoPoint >= 0) return this.#advance(this.game.position.moves.slice(0, this.undoPoint));
  }

  /** @param {string} point */
  #pick(point) {
    if (!this.game || !this.isPersonsTurn) return;
    const { legal, forbidden, moves } = this.game.position;
    if (legal.includes(point)) return this.#advance([...moves, point]);
    if (forbidden.includes(point)) notify(`Renju forbids black to play ${point}.`);
  }

  /**
   * Makes these the game's moves, and plays on until the person has a choice or the game is over.
   * @param {string[]} [moves]
   */
  async #advance(moves) {
    const [game, signal] = [this.game, this.#work.next()];
    if (!game) return;
    const call = (/** @type {string} */ verb, /** @type {object} */ keys) =>
      ask(route(game.variant, verb), { position: game.position.start, ...keys }, signal);
    const play = async (/** @type {string[]} */ moves, /** @type {Tally | null} */ tally = null) => {
      reach(game, await call('position', { moves }));
      if (tally) game.remembered.set(moves.length, tally);
      this.#listener.moved?.();
    };
    this.#isBusy = this.#retry.hidden = true;
    try {
      if (moves) await play(moves);
      for (this.#show(game); !game.position.result; this.#show(game)) {
        const { turn, legal, moves } = game.position;
        if (turn === game.person && legal[0] !== 'pass') break;
        // The stone is drawn before the engine takes its share of the processor.
        await painted();
        if (game.isUnreported && turn !== game.person) await this.#listener.waiting?.(game);
        const { player, library } = game.opponent;
        const choice = turn === game.person ? { move: 'pass' } : call('move', { moves, player, library });
        const [reply] = await Promise.all([choice, pause(legal[0] === 'pass' ? PASS_MILLISECONDS : BEAT_MILLISECONDS)]);
        await play([...moves, reply.move], reply.library);
      }
      this.#isBusy = false;
      const remark = game.isUnreported && (await this.#listener.settled(game));
      if (signal.aborted) return;
      game.isUnreported = false;
      if (remark) this.#detail.append(` ${remark}`);
    } catch (error) {
      const advice = !signal.aborted && (await this.#listener.advise?.(game, error));
      if (signal.aborted) return;
      this.#isBusy = false;
      this.#retry.hidden = Boolean(advice);
      this.#status.classList.remove('thinking');
      if (!game.position.result) this.#headline.textContent = 'The game is waiting';
      if (!advice) throw error;
      this.#detail.textContent = advice;
    }
  }

  /** @param {Game} game */
  #show(game) {
    const { variant, position, person } = game;
    const isWaiting = position.turn !== person && !position.result;
    const nameOf = (/** @type {Color} */ color) =>
      (position.result ? playersOf(game, color) : [seated(game, color)]).map(({ name }) => name).join(' + ');
    const names = { black: nameOf('black'), white: nameOf('white') };
    this.board.show(variant, isWaiting ? { ...position, legal: [] } : position, names);
    this.#status.classList.toggle('thinking', isWaiting);
    this.#headline.textContent = headline(game);
    this.#detail.textContent = detail(game);
    this.#detail.className = game.remembered.has(position.moves.length) ? 'from-library' : '';
    this.#listener.changed?.(game);
  }
}

/** @param {Game} game */
function headline(game) {
  const { result, turn, legal } = game.position;
  const { person, opponent } = game;
  if (result === 'draw') return 'A draw';
  if (result) {
    const winners = playersOf(game, result.startsWith('black') ? 'black' : 'white');
    if (winners.length !== 1) return capital(result);
    return winners[0].player === PERSON.player ? 'You win' : `${winners[0].name} wins`;
  }
  if (turn !== person) return `${opponent.name} ${legal[0] === 'pass' ? 'has to pass' : 'is thinking…'}`;
  return legal[0] === 'pass' ? 'You have to pass' : 'Your move';
}

/**
 * The person's forced passes since their last choice, with the opponent's moves around them. It stays in sight until
 * they move again.
 * @param {Game} game
 */
function passes({ position, person }) {
  const { moves } = position;
  const isOwn = (/** @type {number} */ index) => colorAt(position, index) === person;
  const since = moves.findLastIndex((move, index) => move !== 'pass' && isOwn(index));
  const count = moves.filter((_, index) => index > since && isOwn(index)).length;
  const replies = moves.filter((_, index) => index > since && !isOwn(index));
  const times = count > 1 ? ` ${count} times` : '';
  return count ? `You had to pass${times}. ${capital(other(person))} played ${replies.join(', then ')}.` : '';
}

/** @param {Game} game */
function detail(game) {
  const { variant, person, remembered } = game;
  const { moves, turn, result, black, white } = game.position;
  const [last, mover, tally] = [moves.at(-1), capital(other(turn)), remembered.get(moves.length)];
  const isOthello = variant.game === 'othello';
  if (result && headline(game) !== capital(result))
    return `${capital(result)}${isOthello ? `, ${black.length}–${white.length}` : ''}.`;
  if (result && isOthello) return `Black has ${counted(black.length, 'disc')}, and white has ${white.length}.`;
  if (passes(game)) return passes(game);
  if (tally)
    return `${mover} played ${last} from the library, where it has won ${tally.wins} of ${counted(tally.games, 'game')}.`;
  if (last) return last === 'pass' ? `${mover} had to pass.` : `${mover} played ${last}.`;
  return `You are ${person}.`;
}
