// The games of Play, and the saving of finished ones to the library, which is tried until it succeeds.

import { ask, Failure, isAuthorized, Locked } from './api.js';
import { playersOf } from './duel.js';
import { Shelf } from './store.js';
import { nameOf, route, titleOf } from './variant.js';
import { capital, counted, countedMoves } from './words.js';

/** @import { Game } from './duel.js' */
/** @import { Work } from './store.js' */

const RETRY_MILLISECONDS = 3000;

/** Today where the user is, as in 2026-12-31. */
function today() {
  const now = new Date();
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

/** @implements {Game} */
export class Played {
  /** Why the last try to save it failed. */
  fault = '';

  /** @param {Omit<Game, 'remembered'> & {remembered?: Iterable<[number, Tally]>, date?: string, saved?: string}} game */
  constructor({ variant, position, person, opponent, remembered, movers, date, saved }) {
    this.variant = variant;
    this.position = position;
    this.person = person;
    this.opponent = opponent;
    this.remembered = new Map(remembered);
    this.movers = movers ?? position.moves.map(() => null);
    /** The day of the last move. */
    this.date = date;
    /** What the library said of it. */
    this.saved = saved;
  }

  toJSON() {
    const { variant, position, person, opponent, remembered, movers, date, saved } = this;
    return { variant, position, person, opponent, remembered: [...remembered], movers, date, saved };
  }

  /** Notes that a move has been made or taken back. */
  touch() {
    this.date = today();
  }

  /** Whether any of its moves were made here, and did not come with a link. */
  get isPlayed() {
    return this.movers.some(Boolean);
  }

  get isUnsaved() {
    return this.position.result !== null && this.isPlayed && !this.saved;
  }

  /**
   * Those who made each side's moves, and when.
   * @returns {Occasion}
   */
  get occasion() {
    if (!this.isPlayed) return {};
    const [black, white] = /** @type {Color[]} */ (['black', 'white']).map(
      (color) =>
        playersOf(this, color)
          .map(({ player }) => player)
          .join(' + ') || undefined,
    );
    const given = this.movers.findIndex(Boolean);
    return { black, white, date: this.date, event: given ? `Played from move ${given + 1}` : undefined };
  }
}

/** @param {Played} game */
function describe({ variant, position, opponent, person, movers, isUnsaved, isPlayed }) {
  const state = [position.result ?? 'in progress', isUnsaved && 'not saved'].filter(Boolean).join(', ');
  const isOwn = movers.some((mover) => mover?.player === 'person');
  return {
    group: nameOf(variant),
    title: isPlayed || position.position ? `As ${person} against ${opponent.name}` : '',
    detail: `${titleOf(variant)} · ${countedMoves(position.moves)} · ${state}`,
    isSpare: !isUnsaved && (position.result !== null || !isOwn),
    isUnsaved,
  };
}

/** @type {Shelf<Played>} */
export const games = new Shelf('games', { describe, revive: (stored) => new Played(stored) });

/** @param {Work<Played>} work */
async function addToLibrary(work) {
  const game = work.value;
  const keys = { position: game.position.position, ...game.occasion };
  const { added, total } = await ask(route(game.variant, 'library/add'), keys);
  game.saved = `The game ${added ? 'is now' : 'was already'} in your library of ${counted(total, 'game')}.`;
  await work.save();
  // The link may have been opened in another tab meanwhile.
  await isAuthorized();
}

let saving = Promise.resolve();
let retry = 0;

/**
 * Saves every finished game that is not in the library, one call after another.
 * @param {() => Work<Played> | undefined} shown the game on the board, which another tab may have saved
 * @param {() => void} report
 */
export function saveFinished(shown, report) {
  const save = async () => {
    clearTimeout(retry);
    const entries = (await games.list()).filter(({ isUnsaved }) => isUnsaved);
    const works = new Set([shown(), ...(await Promise.all(entries.map((entry) => games.open(entry))))]);
    let mayPass = false;
    for (const work of works) {
      if (!work?.value.isUnsaved) continue;
      try {
        await addToLibrary(work);
      } catch (error) {
        if (!(error instanceof Failure)) throw error;
        work.value.fault = capital(error.message);
        mayPass ||= !(error instanceof Locked);
      }
    }
    if (mayPass) retry = setTimeout(saveFinished, RETRY_MILLISECONDS, shown, report);
    report();
  };
  saving = saving.then(save, save);
  return saving;
}
