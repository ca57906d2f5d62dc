// The page: shows the part that the address names, and hands it what is pasted or dropped.

import './notice.js';
import './setup.js';
import * as address from './address.js';
import { analysis } from './analysis.js';
import { find, set } from './dom.js';
import { evolve } from './evolve.js';
import { explore } from './explore.js';
import { load as loadNetwork, networks } from './networks.js';
import { play, played } from './play.js';
import { review } from './review.js';
import { partWith } from './study.js';
import { offerFormats, open, paste } from './transfer.js';
import { choose, chosen, whenChanged } from './variant.js';
import { capital } from './words.js';

/** Each part, and the section that it shows. */
const PARTS = new Map([
  ['play', { section: 'play', part: play }],
  ...[analysis, review, explore].map(
    (panel) => /** @type {const} */ ([panel.name, { section: 'study', part: partWith(panel, played) }]),
  ),
  ['evolve', { section: 'evolve', part: evolve }],
  ['networks', { section: 'networks', part: networks }],
]);

const { dataset, classList } = document.body;
const shown = () => PARTS.get(dataset.part ?? '');

/**
 * @param {string} name
 * @param {URLSearchParams} keys
 */
function enter(name, keys = new URLSearchParams()) {
  shown()?.part.leave();
  dataset.part = PARTS.has(name) ? name : 'play';
  document.title = `${capital(dataset.part)} · Dawnstone`;
  for (const { section } of PARTS.values()) find(section).hidden = section !== shown()?.section;
  for (const tab of find('tabs').querySelectorAll('a'))
    set(tab, { 'aria-current': tab.hash === `#${dataset.part}` && 'page' });
  find('variant').hidden = find('play').hidden && find('study').hidden;
  offerFormats();
  find('fault').hidden = true;
  return shown()?.part.enter(keys);
}

async function followAddress() {
  const { part, keys } = address.read();
  const game = keys.get('game')?.toLowerCase();
  try {
    choose(game ? { game, rule: keys.get('rule'), size: keys.get('size') } : chosen());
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
  if (shown()?.section === PARTS.get(name)?.section) return;
  history.pushState(null, '', `#${name}`);
  await enter(name);
}

/** A game that is being studied stays on the board when only the rule changes: most files and pastes name none. */
function followVariant() {
  const [{ keys }, { game, size }] = [address.read(), chosen()];
  const isSameBoard = keys.get('game') === game && keys.get('size') === `${size}`;
  const stays = shown()?.section === 'study' && isSameBoard && keys.get('position');
  if (stays) address.keep();
  return enter(dataset.part ?? '', stays ? keys : undefined);
}

addEventListener('hashchange', followAddress);
whenChanged(followVariant);

addEventListener('paste', async ({ target, clipboardData }) => {
  const text = clipboardData?.getData('text');
  if (
    !text ||
    target instanceof HTMLTextAreaElement ||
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
  const file = event.dataTransfer?.files[0];
  if (!file) return;
  event.preventDefault();
  if (!/\.toml$/i.test(file.name)) return open(file, file.name, () => turnTo('analyse'));
  await turnTo('networks');
  await loadNetwork(file, file.name);
});

followAddress();
