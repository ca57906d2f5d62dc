// Talking to the server.

import { authorization } from './token.js';

/** What the user is told, as opposed to a bug. */
export class Failure extends Error {}

/** The server wants its token. */
export class Locked extends Failure {}

/** The server does not answer. */
export class Unreachable extends Failure {}

const LOCKED = 'This needs the link that “dawnstone serve” printed. Open it in another tab, and then try again here.';
const STOPPED = 'The server has stopped, or cannot be reached. Start “dawnstone serve” again to go on.';

/**
 * `fetch` gives a TypeError for every fault of the connection.
 * @param {unknown} error
 * @returns {never}
 */
function explain(error) {
  throw error instanceof TypeError ? new Unreachable(STOPPED) : error;
}

/**
 * Posts `body`, or gets if there is none.
 * @param {string} route
 * @param {object} [body] a file's bytes, or anything else as JSON
 * @param {AbortSignal} [signal]
 */
export async function send(route, body, signal) {
  const post = body && { method: 'POST', body: body instanceof Blob ? body : JSON.stringify(body) };
  const response = await fetch(`api/${route}`, { ...post, headers: await authorization(), signal }).catch(explain);
  if (response.status === 401) throw new Locked(LOCKED);
  if (response.ok) return response;
  // A proxy answers for a server that has stopped, in words of its own.
  const refusal = await response.json().catch(() => undefined);
  throw refusal?.error ? new Failure(refusal.error) : new Unreachable(STOPPED);
}

/**
 * @param {Parameters<typeof send>} request
 * @returns {Promise<any>}
 */
export async function ask(...request) {
  const answer = await (await send(...request)).json().catch(explain);
  request[2]?.throwIfAborted();
  return answer;
}

/**
 * Whether the server accepts the page's token. If it does not, the page says what to do.
 * @param {AbortSignal} [signal]
 * @returns {Promise<boolean>}
 */
export async function isAuthorized(signal) {
  const { authorized } = await ask('status', undefined, signal);
  document.body.classList.toggle('guest', !authorized);
  return authorized;
}

/**
 * Each line of an answer, as it comes.
 * @param {string} route
 * @param {object} body
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<any>}
 */
export async function* follow(route, body, signal) {
  const reader = (await send(route, body, signal)).body?.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = '', piece; (piece = await reader?.read().catch(explain))?.value;) {
    const lines = (rest + piece.value).split('\n');
    rest = lines.pop() ?? '';
    for (const line of lines.map((text) => JSON.parse(text))) {
      signal.throwIfAborted();
      if (line.error) throw new Failure(line.error);
      yield line;
    }
  }
  signal.throwIfAborted();
}

/**
 * Sends a file. Its size is checked first, since a browser drops a refusal that comes while it is still sending.
 * @param {string} route
 * @param {Blob} file
 * @param {'file_bytes' | 'body_bytes'} limit
 */
export async function upload(route, file, limit) {
  const most = (await ask('status')).limits[limit];
  if (file.size > most) throw new Failure(`this is larger than the limit of ${most / 2 ** 20} MiB`);
  const bytes = await file.arrayBuffer().catch(() => Promise.reject(new Failure('this cannot be read as a file')));
  return ask(route, new Blob([bytes]));
}

/** Work of which only the newest is wanted. Aborting a request also stops its search on the server. */
export class Latest {
  #controller = new AbortController();

  /** Aborts the last piece of work, and gives the signal for the next. */
  next() {
    this.abort();
    this.#controller = new AbortController();
    return this.#controller.signal;
  }

  abort() {
    this.#controller.abort();
  }
}

/** @param {number} milliseconds */
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
