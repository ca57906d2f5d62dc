// Games into the study and out of it: pastes, files and links.

import { Failure, send, upload } from './api.js';
import { download, find, html, say } from './dom.js';
import { listFile } from './lists.js';
import { notify } from './notice.js';
import { current, open, whenShown } from './study.js';
import { Tree } from './tree.js';
import { parse } from './trees.js';
import { chosen, nameOf, route, titleOf } from './variant.js';
import { counted, grouped } from './words.js';

const SHOWN_FAULTS = 5;
const FORMATS = {
  othello: { sgf: 'SGF', pgn: 'PGN', txt: 'Move list', ggf: 'GGF' },
  gomoku: { sgf: 'SGF', pgn: 'PGN', lib: 'RenLib', txt: 'Move list', psq: 'PSQ', xml: 'RIF XML', csv: 'Step grid' },
};
const RENLIB_SIZE = 15;

const pasted = find('pasted', HTMLTextAreaElement);
const format = find('format', HTMLSelectElement);

/** @param {string} text */
function showFault(text) {
  if (find('study').hidden) return notify(text, true);
  say(find('fault'), text);
  find('fault').scrollIntoView({ block: 'nearest' });
}

/** The tree of each of a file's games that has been opened, so that going back to it finds the user's edits. */
const opened = /** @type {WeakMap<FileGame, Tree>} */ (new WeakMap());

/**
 * A game opens at its end. A tree with no players, such as a book of openings, opens at its start.
 * @param {Variant} variant
 * @param {FileGame} game
 * @param {string} [file]
 */
async function placeIn(variant, game, file) {
  const known = opened.get(game);
  if (known) return known.place;
  const { start = '', nodes } = game;
  const tree = nodes ? Tree.read({ variant, start, nodes, occasion: game }) : await parse(variant, game.position, game);
  tree.origin = { file };
  opened.set(game, tree);
  return tree.isGame || tree.plies.every(({ children }) => children.length < 2) ? tree.mainEnd : tree.root;
}

/** @param {File} file */
const extensionOf = ({ name }) => /\.([a-z\d]{1,16})$/i.exec(name)?.[1].toLowerCase() ?? 'txt';

/** The last WTHOR file of each kind. The names serve every year's games, and may come before or after them. */
const wthor = /** @type {Record<string, File | undefined>} */ ({ wtb: undefined, jou: undefined, trn: undefined });

/**
 * Opens the first file of games among these.
 * @param {File[]} files
 * @param {() => unknown} [arrive] as for `read`
 */
export async function openFiles(files, arrive) {
  const ofGames = files.filter((file) => !['jou', 'trn'].includes(extensionOf(file)));
  for (const file of files.toReversed()) if (Object.hasOwn(wthor, extensionOf(file))) wthor[extensionOf(file)] = file;
  const file = ofGames[0] ?? wthor.wtb;
  if (!file) return notify('These are WTHOR’s names. Now open a .wtb file of games.');

  const format = extensionOf(file);
  const { jou, trn } = format === 'wtb' ? wthor : /** @type {typeof wthor} */ ({});
  const body = jou || trn ? new Blob([file, jou ?? '', trn ?? '']) : file;
  const keys = { format, ...(jou && { players_bytes: `${jou.size}` }), ...(trn && { events_bytes: `${trn.size}` }) };
  const remarks = [];
  if (format === 'wtb' && !jou) remarks.push('For the names, open WTHOR.JOU and WTHOR.TRN too.');
  if (ofGames.length > 1) remarks.push(`Only this file of the ${ofGames.length} is opened.`);
  await read(body, keys, { name: file.name, remarks, arrive });
}

/**
 * Lists the games of a file or a paste. The first goes on the board, unless something is wrong with them.
 * @param {Blob} body
 * @param {Record<string, string>} keys
 * @param {{name?: string, remarks?: string[], arrive?: () => unknown}} options
 *   `arrive` goes to the study, once there is something to show there
 */
async function read(body, keys, { name, remarks = [], arrive }) {
  const from = name ? `${name}: ` : '';
  const asked = chosen();
  for (const id of ['fault', 'found']) say(find(id), '');
  /** @type {GameFile} */
  let file;
  try {
    file = await upload(route(asked, 'read', { ...keys, trees: 'true' }), body, 'file_bytes');
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    showFault(from + error.message);
    return false;
  }

  await arrive?.();
  const { games, faults, more } = file;
  const show = (/** @type {FileGame} */ game) => open(placeIn(file, game, games.length === 1 ? name : undefined));
  const listed = games.length > 1 || faults.length > 0 ? games : [];
  listFile(listed, show);
  const notes = [];
  if (listed.length) notes.push(`${more ? 'the first ' : ''}${counted(games.length, 'game')}. Click one to open it.`);
  if (file.left_out.text) notes.push(`Left out: ${file.left_out.text}.`);
  if (nameOf(file) !== nameOf(asked))
    notes.push(`${faults.length ? 'These are games of' : 'Switched to'} ${titleOf(file)}.`);
  notes.push(...remarks);
  if (notes.length) say(find('found'), from + notes.join(' '));
  const unshown = faults.length > SHOWN_FAULTS ? [`and ${grouped(faults.length - SHOWN_FAULTS)} more`] : [];
  if (faults.length) showFault(from + [...faults.slice(0, SHOWN_FAULTS), ...unshown].join('\n'));
  else await show(games[0]);
  return faults.length === 0;
}

/**
 * A link to a game is followed on this server, whichever one it names. A bad paste stays in its box, to be mended.
 * @param {string} text
 * @param {() => unknown} [arrive] as for `read`
 */
export async function paste(text, arrive) {
  const linked = /^https?:\S*?(#(?:play|analyse|review|explore)\?\S+)$/.exec(text.trim())?.[1];
  pasted.value = linked ? '' : text;
  if (linked) location.hash = linked;
  else if (await read(new Blob([text]), {}, { arrive })) pasted.value = '';
}

whenShown(({ tree: { variant } }) => {
  const formats = Object.entries(FORMATS[variant.game]).filter(
    ([key]) => key !== 'lib' || variant.size === RENLIB_SIZE,
  );
  if (format.length !== formats.length)
    format.replaceChildren(...formats.map(([value, name]) => html('option', { value }, name)));
});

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

const chooser = find('file', HTMLInputElement);
chooser.onchange = () => {
  const files = [...(chooser.files ?? [])];
  chooser.value = '';
  if (files.length) openFiles(files);
};

find('export').onclick = async () => {
  const tree = current()?.tree;
  if (!tree) return;
  const { variant } = tree;
  const extension = format.value;
  const file = await send(route(variant, 'write', { format: extension }), tree.export());
  download(await file.blob(), `${nameOf(variant)}.${extension}`);
  /** @type {string[]} */
  const losses = JSON.parse(file.headers.get('dawnstone-losses') ?? '[]');
  if (losses.length) notify(`The tree is exported, but ${losses.join('; ')}.`, true);
};

find('copy-link').onclick = async () => {
  // Browsers keep the clipboard from a page that is neither on loopback nor encrypted.
  if (!isSecureContext) throw new Failure('Copy the link from the address bar: it holds this position.');
  await navigator.clipboard.writeText(location.href);
  notify('The link to this position is copied.');
};
