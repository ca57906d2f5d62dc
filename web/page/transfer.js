// Games into the study and out of it: pastes, files and links.

import { Failure, send, upload } from './api.js';
import { button, download, find, html, say, whenChosen } from './dom.js';
import { gameButton } from './moves.js';
import { notify } from './notice.js';
import { current, load } from './study.js';
import { choose, chosen, nameOf, route } from './variant.js';
import { counted, grouped } from './words.js';

const SHOWN_FAULTS = 5;
const PAGE_OF_GAMES = 300;
const FORMATS = {
  othello: { txt: 'Move list', ggf: 'GGF', sgf: 'SGF' },
  gomoku: { txt: 'Move list', sgf: 'SGF', psq: 'PSQ', xml: 'RIF XML', csv: 'Step grid' },
};

const pasted = find('pasted', HTMLTextAreaElement);
const format = find('format', HTMLSelectElement);

/** @param {string} text */
function showFault(text) {
  if (find('study').hidden) return notify(text, true);
  say(find('fault'), text);
  find('fault').scrollIntoView({ block: 'nearest' });
}

/**
 * Adds games to the list, a page at a time, as thousands of them would slow every move.
 * @param {GameFile['games']} games
 * @param {(game: GameFile['games'][number]) => unknown} show
 * @param {number} listed how many are in the list already
 */
function list(games, show, listed = 0) {
  const end = listed + PAGE_OF_GAMES;
  const rest = games.slice(end);
  const turnPage = () => {
    more.remove();
    list(games, show, end);
  };
  const more = button(turnPage, {}, html('b', {}, `More: ${counted(rest.length, 'game')}`));
  const rows = games
    .slice(listed, end)
    .map((game, index) => gameButton(game, game.position, () => show(game), `Game ${grouped(listed + index + 1)}`));
  find('file-games').append(...rows, ...(rest.length ? [more] : []));
}

/**
 * Lists a file's games. The first goes on the board, unless something is wrong with the file.
 * @param {Blob} file
 * @param {string} [name] none for a paste
 * @param {() => unknown} [arrive] goes to the study, once there is something to show there
 */
export async function open(file, name, arrive) {
  const from = name ? `${name}: ` : '';
  const extension = name && (/\.([a-z\d]{1,16})$/i.exec(name)?.[1] ?? 'txt');
  for (const id of ['fault', 'found']) say(find(id), '');
  /** @type {GameFile} */
  let read;
  try {
    read = await upload(route(chosen(), 'read', extension ? { format: extension } : {}), file, 'file_bytes');
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    showFault(from + error.message);
    return false;
  }

  await arrive?.();
  const { games, faults, more } = read;
  const show = (/** @type {GameFile['games'][number]} */ game) => {
    choose(read);
    offerFormats();
    return load(game.position, { occasion: game });
  };
  const listed = games.length > 1 || faults.length > 0 ? games : [];
  find('file-games').replaceChildren();
  list(listed, show);
  const notes = [];
  if (listed.length) notes.push(`${more ? 'the first ' : ''}${counted(games.length, 'game')}. Click one to open it.`);
  if (read.left_out.text) notes.push(`Left out: ${read.left_out.text}.`);
  if (notes.length) say(find('found'), from + notes.join(' '));
  const unshown = faults.length > SHOWN_FAULTS ? [`and ${grouped(faults.length - SHOWN_FAULTS)} more`] : [];
  if (faults.length) showFault(from + [...faults.slice(0, SHOWN_FAULTS), ...unshown].join('\n'));
  else await show(games[0]);
  return faults.length === 0;
}

/**
 * A link to a game is followed on this server, whichever one it names. A bad paste stays in its box, to be mended.
 * @param {string} text
 * @param {() => unknown} [arrive] as for `open`
 */
export async function paste(text, arrive) {
  const linked = /^https?:\S*?(#(?:play|analyse|review|explore)\?\S+)$/.exec(text.trim())?.[1];
  pasted.value = linked ? '' : text;
  if (linked) location.hash = linked;
  else if (await open(new Blob([text]), undefined, arrive)) pasted.value = '';
}

export function offerFormats() {
  const formats = Object.entries(FORMATS[chosen().game]);
  if (format.length !== formats.length)
    format.replaceChildren(...formats.map(([value, name]) => html('option', { value }, name)));
}

find('paste').onsubmit = (event) => {
  event.preventDefault();
  paste(pasted.value);
};

pasted.addEventListener('input', () => say(find('fault'), ''));

pasted.addEventListener('keydown', (event) => {
  if (event.key !== 'Enter' || event.shiftKey) return;
  event.preventDefault();
  paste(pasted.value);
});

whenChosen(find('file', HTMLInputElement), (file) => open(file, file.name));

find('export').onclick = async () => {
  const end = current()?.end;
  if (!end) return;
  const [{ variant, occasion }, extension] = [end.tree, format.value];
  const { black, white, event, date } = occasion;
  const result = end === end.tree.last ? occasion.result : undefined;
  const game = { ...end.game, black, white, event, date, result };
  const file = await send(route(variant, 'write', { format: extension }), game);
  download(await file.blob(), `${nameOf(variant)}.${extension}`);
  /** @type {string[]} */
  const losses = JSON.parse(file.headers.get('dawnstone-losses') ?? '[]');
  if (losses.length) notify(`The game is exported, but ${losses.join('; ')}.`, true);
};

find('copy-link').onclick = async () => {
  // Browsers keep the clipboard from a page that is neither on loopback nor encrypted.
  if (!isSecureContext) throw new Failure('Copy the link from the address bar: it holds this position.');
  await navigator.clipboard.writeText(location.href);
  notify('The link to this position is copied.');
};
