// Lists of games: those of a file, and those that the browser keeps.

import { button, find, html, refill, say } from './dom.js';
import { gameButton } from './moves.js';
import { counted, grouped } from './words.js';

/** @import { Entry, Shelf, Work } from './store.js' */

/** Thousands of rows would slow every move. */
const PAGE_OF_GAMES = 300;

/**
 * Without case and accents, which names are often typed without.
 * @param {string} text
 */
const plain = (text) => text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();

/**
 * Lists a file's games, under a search.
 * @param {FileGame[]} games
 * @param {(game: FileGame) => unknown} open
 */
export function listFile(games, open) {
  const search = find('search', HTMLInputElement);
  const list = find('file-games');
  const rows = games.map((game, index) => {
    const { black, white, event, date, result } = game;
    return { game, name: `Game ${grouped(index + 1)}`, text: plain([black, white, event, date, result].join(' ')) };
  });

  /** @param {typeof rows} found */
  function append(found) {
    const rest = found.slice(PAGE_OF_GAMES);
    const more = button(() => append(rest), { class: 'more' }, html('b', {}, `More: ${counted(rest.length, 'game')}`));
    list.querySelector('.more')?.remove();
    for (const { game, name } of found.slice(0, PAGE_OF_GAMES))
      list.append(gameButton(game, game.position, () => open(game), name));
    if (rest.length) list.append(more);
  }

  function show() {
    const words = plain(search.value).split(/\s+/).filter(Boolean);
    const found = rows.filter(({ game, text }) =>
      words.every((word) => text.includes(word) || game.position.startsWith(word)),
    );
    say(find('matches'), words.length ? `${grouped(found.length)} of ${counted(games.length, 'game')}` : '');
    list.replaceChildren();
    append(found);
  }

  search.hidden = games.length < 2;
  search.value = '';
  search.oninput = show;
  show();
}

/**
 * Whether two revisions need only one row, as when two tabs have each saved the same finished game.
 * @param {Entry} one
 * @param {Entry} [other]
 */
const areTwins = (one, other) =>
  one.isSpare && other?.isSpare && one.id === other.id && one.title === other.title && one.detail === other.detail;

/**
 * A card with a shelf's other works, each to be opened or removed. A work with no title holds nothing to list.
 * @template T
 */
export class Shelved {
  #shelf;
  #card;
  #open;
  #list = html('div', { class: 'list games shelved' });
  /** @type {Work<T> | undefined} */
  #current;

  /**
   * @param {Shelf<T>} shelf
   * @param {HTMLElement} card
   * @param {(work: Work<T>) => unknown} open
   */
  constructor(shelf, card, open) {
    this.#shelf = shelf;
    this.#card = card;
    this.#open = open;
    card.append(this.#list);
    // Another tab may have added to the shelf.
    addEventListener('focus', () => this.#current && this.show());
  }

  /** @param {Work<T>} [current] the one that is on the board */
  async show(current = this.#current) {
    this.#current = current;
    const key = current?.entry.key;
    const entries = await this.#shelf.list();
    const others = entries
      .filter((entry) => entry.title && entry.key !== key && entry.key !== current?.entry.key)
      .filter((entry, index, all) => ![current?.entry, ...all.slice(0, index)].some((seen) => areTwins(entry, seen)));
    // A click that brings the focus to the window must find its row still there.
    const keys = `${others.map((entry) => entry.key)}`;
    if (this.#current !== current || this.#list.dataset.keys === keys) return;
    this.#list.dataset.keys = keys;
    this.#card.hidden = others.length === 0;
    refill(
      this.#list,
      others.map((entry) => this.#row(entry)),
    );
  }

  /** @param {Entry} entry */
  #row(entry) {
    const { title, detail = '', time, isSpare } = entry;
    const when = new Date(time).toLocaleString(undefined, { dateStyle: 'short', timeStyle: 'short' });
    const open = async () => {
      const work = await this.#shelf.open(entry);
      await (work ? this.#open(work) : this.show());
    };
    const remove = async () => {
      if (!isSpare && !confirm(`Remove “${title}” from this browser? This cannot be undone.`)) return;
      await this.#shelf.remove(entry);
      for (const other of await this.#shelf.list()) if (areTwins(entry, other)) await this.#shelf.remove(other);
      await this.show();
    };
    return html(
      'div',
      {},
      button(open, {}, html('span', {}, title), html('time', {}, when), html('small', {}, detail)),
      button(remove, { 'aria-label': `Remove ${title}`, title: 'Remove' }, '×'),
    );
  }
}
