// The user's work, and its one owner: games, trees and networks, kept in the browser's IndexedDB.
//
//   const shelf = new Shelf('network', { describe: (value) => ({ title: value.name }) });
//   const work = (await shelf.current()) ?? shelf.add({ name: 'dog', text });
//   work.value.text = trained;
//   work.save();
//
// Nothing is written in place. A save adds a revision under a new key, and deletes only the revision that it began
// from. So if two tabs change the same work, both revisions stay, and `list` shows both.

import { find, say } from './dom.js';

/** The version of the stored format. A change to any shelf's values needs a new one, and an upgrade from this. */
const FORMAT = 1;
/** How many spare works a shelf keeps. Other work stays until the user removes it. */
const MOST_SPARES = 12;

/**
 * @typedef {object} About what a list shows of a work
 * @property {string} title
 * @property {string} [detail]
 * @property {boolean} [isSpare] whether it holds nothing that the user made, or is safe somewhere else
 */

/**
 * A revision, without its value. `id` names the work through all its revisions.
 * @typedef {About & {key: string, id: string, shelf: string, time: number}} Entry
 */

/** `randomUUID` is missing from a page that is neither on loopback nor encrypted. */
const newKey = () => crypto.getRandomValues(new Uint32Array(3)).join('-');

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

async function connect() {
  const request = indexedDB.open('dawnstone', FORMAT);
  request.onupgradeneeded = () => {
    request.result.createObjectStore('entries', { keyPath: 'key' });
    request.result.createObjectStore('values');
  };
  const connection = await resultOf(request);
  connection.onversionchange = () => connection.close();
  return connection;
}

const database = connect();
database.catch(warn);

/** The works whose last change is only in memory. @type {Set<Work<any>>} */
const unkept = new Set();

/** @param {unknown} error */
function warn(error) {
  const causes = new Map([
    ['QuotaExceededError', 'The browser’s storage is full'],
    ['VersionError', 'The browser’s storage was written by a newer Dawnstone'],
  ]);
  const cause = causes.get(error instanceof Error ? error.name : '') ?? 'The browser does not let this page store data';
  say(find('unkept'), `${cause}, so your work lasts only until this page is closed. Export what you want to keep.`);
}

addEventListener('beforeunload', (event) => {
  if ([...unkept].some((work) => !work.entry.isSpare)) event.preventDefault();
});

/**
 * Deletes revisions and adds one, all or nothing. It reads nothing, so it can commit at once and outlast a reload.
 * @param {string[]} keys
 * @param {{entry: Entry, json: string}} [revision]
 */
async function replace(keys, revision) {
  const transaction = (await database).transaction(['entries', 'values'], 'readwrite');
  const [entries, values] = [transaction.objectStore('entries'), transaction.objectStore('values')];
  if (revision) {
    values.put(revision.json, revision.entry.key);
    entries.put(revision.entry);
  }
  for (const key of keys) {
    entries.delete(key);
    values.delete(key);
  }
  transaction.commit();
  await new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
}

/**
 * @param {'entries' | 'values'} name
 * @param {(store: IDBObjectStore) => IDBRequest} ask
 */
async function read(name, ask) {
  try {
    return await resultOf(ask((await database).transaction(name).objectStore(name)));
  } catch (error) {
    warn(error);
  }
}

/** Small notes that belong to this tab and outlast a reload, such as which work it has open. */
export const notes = {
  /** @type {Map<string, string>} */
  copies: new Map(),

  /** @param {string} name */
  get(name) {
    try {
      return this.copies.get(name) ?? sessionStorage.getItem(name);
    } catch {
      return null;
    }
  },

  /**
   * @param {string} name
   * @param {string} text
   */
  set(name, text) {
    this.copies.set(name, text);
    try {
      sessionStorage.setItem(name, text);
    } catch {
      // The copy serves until a reload, which then opens the newest work.
    }
  },
};

/** @template T */
export class Work {
  #describe;
  /** The revisions that the next save replaces. There are several only while saves are failing or under way. */
  #keys;

  /**
   * @param {Entry} entry
   * @param {T} value anything that `JSON.stringify` takes
   * @param {(value: T) => About} describe
   */
  constructor(entry, value, describe) {
    this.entry = entry;
    this.value = value;
    this.#describe = describe;
    this.#keys = [entry.key];
  }

  get id() {
    return this.entry.id;
  }

  /** Keeps `value` as it is now. It never throws: if the browser refuses, the page says so. */
  async save() {
    const { id, shelf } = this.entry;
    const entry = { ...this.#describe(this.value), key: newKey(), id, shelf, time: Date.now() };
    const replaced = this.#keys;
    this.entry = entry;
    this.#keys = [...replaced, entry.key];
    notes.set(id, entry.key);
    try {
      await replace(replaced, { entry, json: JSON.stringify(this.value) });
      this.#keys = this.#keys.filter((key) => !replaced.includes(key));
      if (unkept.delete(this) && unkept.size === 0) say(find('unkept'), '');
    } catch (error) {
      unkept.add(this);
      warn(error);
    }
  }
}

/**
 * The works of one kind, of which each tab has one open.
 * @template T
 */
export class Shelf {
  #name;
  #describe;
  #revive;
  /** The works that this page has in memory, by their id. @type {Map<string, Work<T>>} */
  #held = new Map();

  /**
   * @param {string} name
   * @param {{describe(value: T): About, revive?(json: any): T}} kind `revive` undoes a value's `toJSON`
   */
  constructor(name, { describe, revive = (json) => json }) {
    this.#name = name;
    this.#describe = describe;
    this.#revive = revive;
  }

  /**
   * Every revision, the newest first.
   * @returns {Promise<Entry[]>}
   */
  async list() {
    /** @type {Entry[]} */
    const stored = (await read('entries', (store) => store.getAll())) ?? [];
    const inMemory = [...unkept].map((work) => work.entry);
    const entries = [...inMemory, ...stored.filter(({ id }) => !inMemory.some((entry) => entry.id === id))];
    return entries.filter(({ shelf }) => shelf === this.#name).sort((a, b) => b.time - a.time);
  }

  /**
   * Saves a new work, and makes it this tab's. The one that was open stays on the shelf.
   * @param {T} value
   */
  add(value) {
    const work = new Work({ title: '', key: '', id: newKey(), shelf: this.#name, time: 0 }, value, this.#describe);
    this.#held.set(work.id, work);
    this.choose(work);
    work.save().then(() => this.#dropSpares());
    return work;
  }

  /**
   * Makes a work this tab's.
   * @param {Work<T>} work
   */
  choose(work) {
    notes.set(this.#name, work.id);
  }

  /** This tab's work or, in a new tab, the newest. */
  async current() {
    const own = await this.find(notes.get(this.#name));
    if (own) return own;
    const [newest] = await this.list();
    const work = newest && (await this.open(newest));
    if (work) this.choose(work);
    return work;
  }

  /**
   * The work with this id, as this tab left it or, if another tab has carried on from there, as that one did.
   * @param {string | null | undefined} id
   */
  async find(id) {
    if (!id) return undefined;
    if (this.#held.has(id)) return this.#held.get(id);
    const revisions = (await this.list()).filter((entry) => entry.id === id);
    const entry = revisions.find(({ key }) => key === notes.get(id)) ?? revisions[0];
    return entry && this.open(entry);
  }

  /**
   * The work of an entry from `list`, unless it has been removed since.
   * @param {Entry} entry
   * @returns {Promise<Work<T> | undefined>}
   */
  async open(entry) {
    const isHeld = () => this.#held.get(entry.id)?.entry.key === entry.key;
    const json = isHeld() ? undefined : await read('values', (store) => store.get(entry.key));
    if (json && !isHeld()) {
      this.#held.set(entry.id, new Work(entry, this.#revive(JSON.parse(json)), this.#describe));
      notes.set(entry.id, entry.key);
    }
    return this.#held.get(entry.id);
  }

  /** @param {Entry} entry */
  async remove({ id, key }) {
    const work = this.#held.get(id);
    if (work?.entry.key === key) {
      this.#held.delete(id);
      unkept.delete(work);
    }
    await replace([key]).catch(warn);
  }

  async #dropSpares() {
    const spares = (await this.list()).filter(({ id, isSpare }) => isSpare && id !== notes.get(this.#name));
    for (const entry of spares.slice(MOST_SPARES)) await this.remove(entry);
  }
}
