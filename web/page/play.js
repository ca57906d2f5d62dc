// Play: a game against a level or an evolved player, which goes into the library when it is finished.

import * as address from './address.js';
import { ask, follow, isAuthorized, Latest } from './api.js';
import { field, find, html } from './dom.js';
import { Duel } from './duel.js';
import { moveLabel } from './moves.js';
import { notify } from './notice.js';
import { chosen, nameOf, other, route } from './variant.js';
import { capital, counted } from './words.js';

/** @import { Game } from './duel.js' */

const USUAL_PLAYER = 'level-3';
const HINT_SECONDS = 0.5;

const choices = find('play-choices', HTMLFormElement);
const opponents = find('opponent', HTMLSelectElement);
const [entry, hint] = [new Latest(), new Latest()];
/** Each variant's game, so that a look at another loses nothing. @type {Map<string, Game>} */
const games = new Map();

const duel = new Duel(find('play-board'), find('play-status'), { changed, settled });

/** The game in hand, as text. */
export const played = () => games.get(nameOf(chosen()))?.position.position ?? '';

/** @param {Game} game */
function changed({ variant, position, person, opponent, remembered }) {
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
  const keys = { position: position.position };
  for (const part of ['analyse', 'review'])
    find(`${part}-game`, HTMLAnchorElement).href = address.link(part, variant, keys);
  address.write('play', variant, {
    ...keys,
    side: person,
    player: opponent.player,
    library: opponent.library ?? 'none',
  });
}

/** @param {Game} game */
async function settled({ variant, position, person, opponent }) {
  if (!position.result) return;
  const game = { position: position.position, [person]: 'person', [other(person)]: opponent.player };
  const { added, total } = await ask(route(variant, 'library/add'), game).catch((error) => {
    error.message = `The game is not saved. ${capital(error.message)}`;
    throw error;
  });
  // The link may have been opened in another tab meanwhile.
  await isAuthorized();
  return `The game ${added ? 'is now' : 'was already'} in your library of ${counted(total, 'game')}.`;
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

/**
 * Plays `game` on with the side and opponent that are chosen now.
 * @param {Omit<Game, 'person' | 'opponent'>} game
 */
function resume(game) {
  const [player, library] = [opponents.value, field(choices, 'library').value || 'own'];
  /** @type {Game} */
  const seated = {
    ...game,
    person: field(choices, 'side').value === 'white' ? 'white' : 'black',
    opponent: { player, name: nameOfPlayer(player), library: library === 'none' ? undefined : library },
  };
  games.set(nameOf(game.variant), seated);
  return duel.take(seated);
}

/**
 * @param {string} text
 * @param {AbortSignal} signal
 */
async function gameFrom(text, signal) {
  const variant = chosen();
  return {
    variant,
    position: await ask(route(variant, 'position'), { position: text }, signal),
    remembered: new Map(),
  };
}

choices.onchange = () => duel.game && resume(duel.game);
find('new-game').onclick = async () => {
  const game = await gameFrom('', entry.next());
  address.keep();
  await resume(game);
};
find('undo').onclick = () => duel.undo();

find('hint').onclick = async () => {
  if (!duel.game || !duel.isPersonsTurn) return;
  const { variant, position } = duel.game;
  const question = { position: position.position, time: HINT_SECONDS };
  let best = '';
  for await ({ best } of follow(route(variant, 'analyze'), question, hint.next()));
  duel.board.mark(new Map([[best, { text: '!', tone: 'best', label: 'hint' }]]));
  notify(`The engine would play ${best}.`);
};

/** @type {Part} */
export const play = {
  async enter(keys) {
    const [variant, signal] = [chosen(), entry.next()];
    const [text, kept] = [keys.get('position'), games.get(nameOf(variant))];
    const [{ players }, hasLibrary] = await Promise.all([
      ask(route(variant, 'players'), undefined, signal),
      isAuthorized(signal),
    ]);
    const wanted = [keys.get('player'), kept?.opponent.player, opponents.value, USUAL_PLAYER];
    offer(players);
    opponents.value = wanted.find((player) => players.includes(player)) ?? '';
    field(choices, 'side').value = keys.get('side') ?? kept?.person ?? field(choices, 'side').value;
    field(choices, 'library').value = keys.get('library') ?? field(choices, 'library').value;
    if (!hasLibrary && field(choices, 'library').value === 'own') field(choices, 'library').value = 'none';

    const goOn = async () => resume(kept ?? (await gameFrom('', signal)));
    if (text === null || text === kept?.position.position) return goOn();
    return gameFrom(text, signal).then(resume, (error) =>
      signal.aborted ? undefined : goOn().then(() => Promise.reject(error)),
    );
  },
  leave() {
    [entry, hint].forEach((work) => work.abort());
    duel.stop();
  },
};
