// The user's work, and its one owner: games, trees and networks, kept in the browser's IndexedDB.
//
//   const shelf = new Shelf('network', { describe: (value) => ({ title: value.name }) });
//   const work = (await shelf.current()) ?? shelf.add({ name: 'dog', text });
//   work.value.text = trained;
//   work.save();
//
// Nothing is written in place. A save adds a revision under a new key, and deletes only this tab's last one. So if
// two tabs change the same work, each keeps its own revision, and `list` shows both.

import { find, say } from './dom.js';

/** The version of the stored format. A change to any shelf's values needs a new one, and an upgrade from this. */
const FORMAT = 1;
/** How many spare works a shelf keeps. Other work stays until the user removes it. */
const MOST_SPARES = 30;

/**
 * @typedef {object} About what a list shows of a work
 * @property {string} title empty for a work that lists leave out
 * @property {string} [detail]
 * @property {string} [group] a tab has one work open in each group, such as one game under each rule
 * @property {boolean} [isUnsaved] whether it is waiting to go to the server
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

/** A write has succeeded, so there may be room again. Each work that is then kept tries the next. */
function retryUnkept() {
  const [next] = unkept;
  if (next) next.save();
  else say(find('unkept'), '');
}

addEventListener('beforeunload', (event) => {
  if ([...unkept].some((work) => !work.entry.isSpare)) event.preventDefault();
});

/**
 * Deletes revisions and writes others, all or nothing. It reads nothing, so it can commit at once and outlast a reload.
 * @param {string[]} keys
 * @param {{entry: Entry, json?: string}[]} revisions
 */
async function replace(keys, revisions = []) {
  const transaction = (await database).transaction(['entries', 'values'], 'readwrite');
  const [entries, values] = [transaction.objectStore('entries'), transaction.objectStore('values')];
  for (const { entry, json } of revisions) {
    if (json) values.put(json, entry.key);
    entries.put(entry);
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

/** @type {Map<string, string>} */
const noted = new Map();

/** Small notes that belong to this tab and outlast a reload, such as which work it has open. */
export const notes = {
  /** @param {string} name */
  get(name) {
    try {
      return noted.get(name) ?? sessionStorage.getItem(name);
    } catch {
      return null;
    }
  },

  /**
   * @param {string} name
   * @param {string} text
   */
  set(name, text) {
    noted.set(name, text);
    try {
      sessionStorage.setItem(name, text);
    } catch {
      // The copy in memory serves until a reload, which then opens the newest work.
    }
  },
};

/** @template T */
export class Work {
  #describe;
  /** The revisions that the next save replaces. There are several only while saves are failing or under way. */
  #keys;
  /** The revision that this began from, if another tab wrote it and may still want it. @type {Entry | undefined} */
  #borrowed;

  /**
   * @param {Entry} entry
   * @param {T} value anything that `JSON.stringify` takes
   * @param {(value: T) => About} describe
   */
  constructor(entry, value, describe) {
    this.entry = entry;
    this.value = value;
    this.#describe = describe;
    const isOwn = !entry.key || notes.get(`saved ${entry.id}`) === entry.key;
    this.#keys = isOwn ? [entry.key] : [];
    this.#borrowed = isOwn ? undefined : entry;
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
    for (const name of [id, `saved ${id}`]) notes.set(name, entry.key);
    const unlisted = this.#borrowed
      ? [{ entry: { ...this.#borrowed, title: '', isSpare: true, isUnsaved: false } }]
      : [];
    try {
      await replace(replaced, [{ entry, json: JSON.stringify(this.value) }, ...unlisted]);
      this.#borrowed = undefined;
      this.#keys = this.#keys.filter((key) => !replaced.includes(key));
      unkept.delete(this);
      retryUnkept();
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
    work.save().then(() => this.#dropSpares());
    this.#hold(work);
    return work;
  }

  /**
   * Makes a work this tab's.
   * @param {Work<T>} work
   */
  choose(work) {
    const { isSpare, group } = work.entry;
    // The spares that were used last are the ones to keep.
    if (isSpare && notes.get(this.#noteOf(group)) !== work.id) work.save();
    this.#hold(work);
  }

  /** @param {Work<T>} work */
  #hold(work) {
    this.#held.set(work.id, work);
    notes.set(work.id, work.entry.key);
    notes.set(this.#noteOf(work.entry.group), work.id);
  }

  /**
   * This tab's work or, in a new tab, the newest.
   * @param {string} [group]
   */
  async current(group) {
    const own = await this.find(notes.get(this.#noteOf(group)));
    if (own) return own;
    const newest = (await this.list()).find((entry) => entry.group === group);
    const work = await this.find(newest?.id);
    if (work) this.#hold(work);
    return work;
  }

  /**
   * The work with this id, as this tab left it or, if another tab has carried on from there, as that one did.
   * @param {string | null | undefined} id
   * @returns {Promise<Work<T> | undefined>}
   */
  async find(id) {
    if (!id) return undefined;
    if (this.#held.has(id)) return this.#held.get(id);
    const revisions = (await this.list()).filter((entry) => entry.id === id);
    const entry = revisions.find(({ key }) => key === notes.get(id)) ?? revisions[0];
    const work = entry && (await this.#load(entry));
    // Another tab may have replaced the revision since it was listed.
    if (entry && !work && !(await this.list()).some(({ key }) => key === entry.key)) return this.find(id);
    if (work && !this.#held.has(id)) {
      this.#held.set(id, work);
      // Another tab has gone its own way from this tab's revision, which is therefore a work to list again.
      if (entry !== revisions[0] && !entry.title) work.save();
    }
    return this.#held.get(id);
  }

  /**
   * The work of an entry from `list`, unless it has been removed since.
   * @param {Entry} entry
   * @returns {Promise<Work<T> | undefined>}
   */
  async open(entry) {
    const own = await this.find(entry.id);
    return own?.entry.key === entry.key ? own : this.#load(entry);
  }

  /**
   * @param {Entry} entry
   * @returns {Promise<Work<T> | undefined>}
   */
  async #load(entry) {
    const json = await read('values', (store) => store.get(entry.key));
    return json && new Work(entry, this.#revive(JSON.parse(json)), this.#describe);
  }

  /** @param {Entry} entry */
  async remove({ id, key }) {
    const work = this.#held.get(id);
    if (work?.entry.key === key) {
      this.#held.delete(id);
      unkept.delete(work);
    }
    await replace([key]).then(retryUnkept, warn);
  }

  #noteOf(group = '') {
    return `${this.#name} ${group}`;
  }

  async #dropSpares() {
    const entries = await this.list();
    const spares = entries.filter(({ id, group, isSpare }) => isSpare && id !== notes.get(this.#noteOf(group)));
    for (const entry of spares.slice(MOST_SPARES)) await this.remove(entry);
  }
}
