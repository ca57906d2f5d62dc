// Play: a game against a level or an evolved player, which goes into the library when it is finished.

import * as address from './address.js';
import { ask, Failure, follow, isAuthorized, Latest, Locked, Unreachable } from './api.js';
import { field, find, html, say } from './dom.js';
import { Duel, reach } from './duel.js';
import { games, Played, saveFinished } from './games.js';
import { Shelved } from './lists.js';
import { moveLabel } from './moves.js';
import { notify } from './notice.js';
import { chosen, nameOf, route } from './variant.js';
import { capital } from './words.js';

/** @import { Game } from './duel.js' */
/** @import { Work } from './store.js' */

const USUAL_PLAYER = 'level-3';
const RANDOM_OPENING = 'random';
const HINT_SECONDS = 0.5;

const choices = find('play-choices', HTMLFormElement);
const opponents = find('opponent', HTMLSelectElement);
const openings = find('play-opening', HTMLSelectElement);
const [entry, hint] = [new Latest(), new Latest()];
const duel = new Duel(find('play-board'), find('play-status'), { moved, changed, settled, advise });
const shelved = new Shelved(games, find('games-kept'), reopen);

/** The game on the board. @type {Work<Played> | undefined} */
let work;

function moved() {
  work?.value.touch();
  work?.save();
}

function changed() {
  if (!work) return;
  const { variant, position, person, opponent, remembered } = work.value;
  hint.abort();
  const moves = position.moves.map((move, index) => {
    const attributes = remembered.has(index + 1)
      ? { class: 'move from-library', title: 'From the library' }
      : { class: 'move' };
    return html('span', attributes, ...moveLabel(index + 1, move));
  });
  find('play-moves').replaceChildren(...moves);
  find('play-moves').scrollTop = find('play-moves').scrollHeight;
  find('undo', HTMLButtonElement).disabled = duel.undoPoint < 0;
  find('hint', HTMLButtonElement).disabled = position.turn !== person || position.result !== null;
  find('choices-title').textContent = position.result ? 'Next game' : 'Opponent';
  showSaving();
  const keys = { position: position.position };
  for (const part of ['analyse', 'review'])
    find(`${part}-game`, HTMLAnchorElement).href = address.link(part, variant, keys);
  const seats = { side: person, player: opponent.player, library: opponent.library ?? 'none' };
  address.write('play', variant, { ...keys, ...seats }, { work: work.id });
}

function showSaving() {
  const { isUnsaved, fault, saved = '' } = work?.value ?? {};
  const unsaved = fault ? `The game is not saved. It waits in this browser. ${fault}` : 'Saving the game…';
  say(find('saving'), isUnsaved ? unsaved : saved);
  find('save-again').hidden = !isUnsaved || !fault;
}

function save() {
  const report = () => {
    showSaving();
    shelved.show();
  };
  return saveFinished(() => work, report);
}

async function settled() {
  if (work?.value.isUnsaved) await save();
}

/**
 * An opponent goes when its run is deleted.
 * @param {Game} game
 * @param {unknown} error
 */
async function advise({ variant, opponent }, error) {
  if (!(error instanceof Failure) || error instanceof Unreachable || error instanceof Locked) return;
  const offered = await ask(route(variant, 'players')).catch(() => undefined);
  if (offered && !offered.players.includes(opponent.player))
    return `${opponent.name} is no longer here. Choose another opponent to go on.`;
}

/** @param {string} player */
function nameOfPlayer(player) {
  const [who, run] = player.split('@');
  return run ? `Best of ${run}` : who === 'swh' ? 'Standard weights' : capital(who.replace('-', ' '));
}

/** @param {string} player */
const groupOf = (player) => (player.startsWith('level-') ? 'Engine' : /^evolved|@/.test(player) ? 'Evolved' : 'Simple');

/** @param {string[]} players */
function offer(players) {
  const group = (/** @type {string} */ label) => {
    const options = players
      .filter((player) => groupOf(player) === label)
      .map((value) => html('option', { value }, nameOfPlayer(value)));
    return options.length ? html('optgroup', { label }, ...options) : [];
  };
  opponents.replaceChildren(...['Engine', 'Evolved', 'Simple'].flatMap(group));
}

/** @param {{name: string}[]} named */
function offerOpenings(named) {
  const picked = openings.value;
  const options = named.map(({ name }) => name).toSorted();
  openings.replaceChildren(
    html('option', { value: '' }, 'The start'),
    html('option', { value: RANDOM_OPENING }, 'A random balanced opening'),
    ...options.map((name) => html('option', { value: name }, name)),
  );
  openings.value = picked === RANDOM_OPENING || options.includes(picked) ? picked : '';
}

/**
 * The position that a new game begins in. The server takes an opening's name for one.
 * @param {AbortSignal} signal
 * @returns {Promise<string>}
 */
async function firstPosition(signal) {
  if (openings.value !== RANDOM_OPENING) return openings.value;
  return (await ask(route(chosen(), 'openings/random'), {}, signal)).position;
}

/**
 * The sides of a game, as a link or the form gives them.
 * @param {(key: 'side' | 'player' | 'library') => string} choice
 * @returns {Pick<Played, 'person' | 'opponent'>}
 */
function seatsOf(choice = (key) => field(choices, key).value) {
  const [player, library] = [choice('player'), choice('library')];
  return {
    person: choice('side') === 'white' ? 'white' : 'black',
    opponent: { player, name: nameOfPlayer(player), library: ['own', 'starter'].find((name) => name === library) },
  };
}

/**
 * Puts a game on the board, with its own players in the form.
 * @param {Work<Played>} taken
 */
function take(taken) {
  const { person, opponent } = taken.value;
  work = taken;
  games.choose(taken);
  shelved.show(taken);
  field(choices, 'side').value = person;
  field(choices, 'library').value = opponent.library ?? 'none';
  opponents.value = opponent.player;
  if (taken.value.isUnsaved) save();
  return duel.take(taken.value);
}

/** @param {Work<Played>} other */
function reopen(other) {
  const { variant } = other.value;
  games.choose(other);
  location.hash = address.link('play', variant, {});
}

/**
 * A new game. The one that was on the board stays on the shelf.
 * @param {Variant} variant
 * @param {string} text
 * @param {ReturnType<typeof seatsOf>} seats
 * @param {AbortSignal} signal
 */
async function begin(variant, text, seats, signal) {
  const position = await ask(route(variant, 'position'), { position: text }, signal);
  return games.add(new Played({ variant, position, ...seats }));
}

find('play-choices').onchange = ({ target }) => {
  // A game that has not begun gives way to the opening at once.
  if (target === openings) return work?.value.position.moves.length ? undefined : newGame();
  // Once a game is over, the choices are for the next.
  if (!work || work.value.position.result) return;
  Object.assign(work.value, seatsOf());
  work.save();
  return take(work);
};

async function newGame() {
  const signal = entry.next();
  const game = await begin(chosen(), await firstPosition(signal), seatsOf(), signal);
  address.advance();
  await take(game);
}

find('new-game').onclick = newGame;

find('undo').onclick = async () => {
  if (!work?.value.position.result) return duel.undo();
  // A finished game stays as it ended, and play goes on in a copy.
  const game = new Played({ ...work.value.toJSON(), saved: undefined });
  const keys = { position: game.position.start, moves: game.position.moves.slice(0, duel.undoPoint) };
  reach(game, await ask(route(game.variant, 'position'), keys, entry.next()));
  address.advance();
  await take(games.add(game));
};

find('hint').onclick = async () => {
  if (!duel.game || !duel.isPersonsTurn) return;
  const { variant, position } = duel.game;
  const question = { position: position.position, time: HINT_SECONDS };
  let best = '';
  for await ({ best } of follow(route(variant, 'analyze'), question, hint.next()));
  duel.board.mark(new Map([[best, { text: '!', tone: 'best', label: 'hint' }]]));
  notify(`The engine would play ${best}.`);
};

find('play-status').append(find('saving'), find('save-again'));
find('save-again').onclick = save;
// The token comes through the storage, from the tab in which the link is opened.
for (const event of ['storage', 'focus']) addEventListener(event, save);
save();

/**
 * Whether a link asks for another game than this one.
 * @param {URLSearchParams} keys
 * @param {Played} game
 */
function isAnother(keys, { position, person, opponent }) {
  if (!keys.has('position')) return keys.has('player') || keys.has('side');
  const own = { position: position.position, side: person, player: opponent.player };
  return Object.entries(own).some(([key, value]) => (keys.get(key) ?? value) !== value);
}

/** @type {Part} */
export const play = {
  async enter(keys) {
    const [variant, signal] = [chosen(), entry.next()];
    const marked = await games.find(address.bookmark()?.work);
    const kept = marked ?? (await games.current(nameOf(variant)));
    const [{ players }, hasLibrary, { openings: named }] = await Promise.all([
      ask(route(variant, 'players'), undefined, signal),
      isAuthorized(signal),
      ask(route(variant, 'openings'), undefined, signal),
    ]);
    offerOpenings(named);

    const wanted = [keys.get('player'), kept?.value.opponent.player, opponents.value, USUAL_PLAYER];
    const player = wanted.find((player) => players.includes(player)) ?? players[0];
    const seats = seatsOf((key) => (key === 'player' ? player : (keys.get(key) ?? field(choices, key).value)));
    const goOn = (/** @type {Work<Played>} */ game) => {
      const { opponent } = game.value;
      // A game keeps its opponent even if that is gone, until the user picks another.
      offer([...new Set([...players, opponent.player])]);
      if (!hasLibrary && opponent.library === 'own') opponent.library = undefined;
      take(game);
    };
    if (kept && (marked || !isAnother(keys, kept.value))) return goOn(kept);

    try {
      goOn(await begin(variant, keys.get('position') ?? '', seats, signal));
    } catch (error) {
      if (error instanceof Failure && !(error instanceof Unreachable))
        goOn(kept ?? (await begin(variant, '', seats, signal)));
      throw error;
    }
    if (wanted[0] && wanted[0] !== player)
      notify(`There is no player “${wanted[0].slice(0, 40)}” here. ${nameOfPlayer(player)} plays instead.`, true);
  },
  leave() {
    [entry, hint].forEach((work) => work.abort());
    duel.stop();
    work = duel.game = undefined;
  },
};
