// A person's game against a player on the server, with its board and the card that says how it stands.

import { ask, Latest, pause } from './api.js';
import { Board } from './board.js';
import { button, html, painted } from './dom.js';
import { notify } from './notice.js';
import { other, route } from './variant.js';
import { capital, counted } from './words.js';

/** The least time between two moves, so that the first can be seen. */
const BEAT_MILLISECONDS = 350;

/**
 * @typedef {object} Game
 * @property {Variant} variant
 * @property {Position} position
 * @property {Color} person
 * @property {{player: string, name: string, library?: string}} opponent
 * @property {Map<number, Tally>} remembered the moves that came from a library, by their number
 * @property {boolean} [isUnreported] whether moves have been made that `settled` has yet to hear of
 */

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
   * @param {{changed?(game: Game): void, settled(game: Game): Promise<string | void>}} listener
   *   `settled` is called when the opponent has answered or the game is over, and may have something to say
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
    const {
      person,
      position: { moves, turn },
    } = this.game;
    const mover = (/** @type {number} */ index) => ((moves.length - index) % 2 ? other(turn) : turn);
    return moves.findLastIndex((move, index) => move !== 'pass' && mover(index) === person);
  }

  undo() {
    const [game, length] = [this.game, this.undoPoint];
    if (!game || length < 0) return;
    for (const number of game.remembered.keys()) if (number > length) game.remembered.delete(number);
    return this.#advance(game.position.moves.slice(0, length));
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
    const reach = async (/** @type {string[]} */ moves) => {
      game.position = await call('position', { moves });
      game.isUnreported = true;
    };
    this.#isBusy = this.#retry.hidden = true;
    try {
      if (moves) await reach(moves);
      for (this.#show(game); !game.position.result; this.#show(game)) {
        const { turn, legal, moves } = game.position;
        if (turn === game.person && legal[0] !== 'pass') break;
        // The stone is drawn before the engine takes its share of the processor.
        await painted();
        const { player, library } = game.opponent;
        const choice = turn === game.person ? { move: 'pass' } : call('move', { moves, player, library });
        const [reply] = await Promise.all([choice, pause(BEAT_MILLISECONDS)]);
        await reach([...moves, reply.move]);
        if (reply.library) game.remembered.set(moves.length + 1, reply.library);
      }
      this.#isBusy = false;
      const remark = game.isUnreported && (await this.#listener.settled(game));
      if (signal.aborted) return;
      game.isUnreported = false;
      if (remark) this.#detail.append(` ${remark}`);
    } catch (error) {
      if (signal.aborted) return;
      this.#isBusy = this.#retry.hidden = false;
      this.#status.classList.remove('thinking');
      if (!game.position.result) this.#headline.textContent = 'The game is waiting';
      throw error;
    }
  }

  /** @param {Game} game */
  #show(game) {
    const { variant, position, person, opponent } = game;
    const isWaiting = position.turn !== person && !position.result;
    const names = { [person]: 'You', [other(person)]: opponent.name };
    this.board.show(variant, isWaiting ? { ...position, legal: [] } : position, names);
    this.#status.classList.toggle('thinking', isWaiting);
    this.#headline.textContent = headline(game);
    this.#detail.textContent = detail(game);
    this.#detail.className = game.remembered.has(position.moves.length) ? 'from-library' : '';
    this.#listener.changed?.(game);
  }
}

/** @param {Game} game */
function headline({ position: { result, turn, legal }, person, opponent }) {
  if (result === 'draw') return 'A draw';
  if (result) return result.startsWith(person) ? 'You win' : `${opponent.name} wins`;
  if (turn !== person) return `${opponent.name} is thinking…`;
  return legal[0] === 'pass' ? 'You have to pass' : 'Your move';
}

/** @param {Game} game */
function detail({ variant, position: { moves, turn, result, black, white }, person, remembered }) {
  const [last, mover, tally] = [moves.at(-1), capital(other(turn)), remembered.get(moves.length)];
  if (result) return `${capital(result)}${variant.game === 'othello' ? `, ${black.length}–${white.length}` : ''}.`;
  if (tally)
    return `${mover} played ${last} from the library, where it has won ${tally.wins} of ${counted(tally.games, 'game')}.`;
  if (last) return last === 'pass' ? `${mover} had to pass.` : `${mover} played ${last}.`;
  return `You are ${person}.`;
}
