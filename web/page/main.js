// The page: shows the part that the address names, and hands it what is pasted or dropped.

import './editing.js';
import './notice.js';
import './setup.js';
import * as address from './address.js';
import { analysis } from './analysis.js';
import { Unreachable } from './api.js';
import { find, set } from './dom.js';
import { evolve } from './evolve.js';
import { explore } from './explore.js';
import { load as loadNetwork, networks } from './networks.js';
import { play } from './play.js';
import { review } from './review.js';
import { partWith } from './study.js';
import { openFiles, paste } from './transfer.js';
import { choose, chosen, lastChosen, whenChanged } from './variant.js';
import { capital } from './words.js';

/** Each part, and the section that it shows. */
const PARTS = new Map([
  ['play', { section: 'play', part: play }],
  ...[analysis, review, explore].map(
    (panel) => /** @type {const} */ ([panel.name, { section: 'study', part: partWith(panel) }]),
  ),
  ['evolve', { section: 'evolve', part: evolve }],
  ['networks', { section: 'networks', part: networks }],
]);

const { dataset, classList } = document.body;
/** How many times a part has been entered. Only the last may report a fault. */
let entries = 0;
const shown = () => PARTS.get(dataset.part ?? '');

/**
 * @param {string} name
 * @param {URLSearchParams} keys
 */
async function enter(name, keys = new URLSearchParams(), isNewVariant = false) {
  shown()?.part.leave();
  dataset.part = PARTS.has(name) ? name : 'play';
  document.title = `${capital(dataset.part)} · Dawnstone`;
  for (const { section } of PARTS.values()) find(section).hidden = section !== shown()?.section;
  for (const tab of find('tabs').querySelectorAll('a'))
    set(tab, { 'aria-current': tab.hash === `#${dataset.part}` && 'page' });
  find('variant').hidden = find('play').hidden && find('study').hidden;
  find('fault').hidden = find('stuck').hidden = true;
  const entry = ++entries;
  try {
    await shown()?.part.enter(keys, isNewVariant);
  } catch (error) {
    if (entry !== entries) return;
    if (!(error instanceof Unreachable) || find('variant').hidden) throw error;
    // The board still has the game that was left, which is not the one that the header and the address name.
    find('play').hidden = find('study').hidden = true;
    find('stuck').hidden = false;
    find('stuck-fault').textContent = error.message;
    find('stuck-retry').onclick = () => enter(name, keys, isNewVariant);
  }
}

async function followAddress() {
  const { part, keys } = address.read();
  const game = keys.get('game')?.toLowerCase();
  try {
    choose(game ? { game, rule: keys.get('rule'), size: keys.get('size') } : lastChosen());
  } catch (error) {
    enter(part);
    throw error;
  }
  scrollTo(0, 0);
  await enter(part, keys);
}

/**
 * Goes to a part, unless its section is shown already.
 * @param {string} name
 */
async function turnTo(name) {
  if (shown()?.section === PARTS.get(name)?.section && find('stuck').hidden) return;
  address.advance(`#${name}`);
  await enter(name);
}

function followVariant() {
  const part = dataset.part ?? '';
  address.advance(address.link(part, chosen(), {}));
  return enter(part, undefined, true);
}

// Two entries of the history may have the same address and different works, which is no `hashchange`.
addEventListener('popstate', followAddress);
whenChanged(followVariant);

addEventListener('paste', async ({ target, clipboardData }) => {
  const text = clipboardData?.getData('text');
  if (
    !text ||
    (target instanceof Element && target.matches('textarea, [type=search]')) ||
    find('variant').hidden ||
    document.querySelector('dialog[open]')
  )
    return;
  await paste(text, () => turnTo('analyse'));
});

addEventListener('dragover', (event) => {
  if (!event.dataTransfer?.types.includes('Files')) return;
  event.preventDefault();
  classList.add('dropping');
});
addEventListener('dragleave', ({ relatedTarget }) => relatedTarget || classList.remove('dropping'));

addEventListener('drop', async (event) => {
  classList.remove('dropping');
  const files = [...(event.dataTransfer?.files ?? [])];
  const [file] = files;
  if (!file) return;
  event.preventDefault();
  if (!/\.toml$/i.test(file.name)) return openFiles(files, () => turnTo('analyse'));
  await turnTo('networks');
  await loadNetwork(file, file.name);
});

followAddress();
