// Networks: load one, stimulate its nodes, watch activation spread and fade, and train it in its world.
//
// The server keeps nothing. Each tick sends it the network's text, and gets back the text of a moment later. The store
// gets that text whenever the weights have changed.

import * as address from './address.js';
import { ask, Failure, follow, Latest, pause, upload } from './api.js';
import { download, field, find, html, say, whenChosen } from './dom.js';
import { Graph } from './graph.js';
import { Shelved } from './lists.js';
import { Retry } from './retry.js';
import { notes, Shelf } from './store.js';
import { earnsNothing, showTraining } from './training.js';
import { counted } from './words.js';

/** @import { Work } from './store.js' */
/** @import { Training } from './training.js' */

/**
 * @typedef {object} Source
 * @property {string} name
 * @property {boolean} isExample
 * @property {string} about the file's first comment
 * @property {string} original the network as it was opened, since its file may change
 */

/** @typedef {Source & Training & {text: string}} Kept */

const TICK_MILLISECONDS = 80;
const EPISODES = 50;
const LOGGED_EVENTS = 100;
/** A stimulus below this no longer shows. */
const FAINT = 0.005;
const VERBS = { fire: 'fires', inhibit: 'is put out', fade: 'fades' };
const APART =
  'These senses fired at different times. A stimulus fades, so they add up to less than they would together. Press “Fire all senses”, or pause before you click them.';
const UNTRAINED = 'This network does not know what earns a reward. Train it, and then fire its senses again.';
/** The note of the work that this tab has open. */
const OPEN = 'open network';

/** @param {Training} training */
const hasLearned = ({ episodes, hasDrifted }) => episodes.length > 0 || hasDrifted;

/** Each example is a group, so that choosing it again brings back its training. @type {Shelf<Kept>} */
const shelf = new Shelf('network', {
  describe: (kept) => ({
    title: kept.isExample && !hasLearned(kept) ? '' : kept.name,
    detail: `${counted(kept.episodes.length, 'episode')}${kept.hasDrifted ? ', and rewards as it ran' : ''}`,
    group: kept.isExample ? kept.name : undefined,
    isSpare: !hasLearned(kept),
  }),
});

const choices = find('network-choices', HTMLFormElement);
const list = find('example', HTMLSelectElement);
const graph = new Graph(find('graph'), click);
const retry = new Retry(find('network-fault'));
const shelved = new Shelved(shelf, find('networks-kept'), (work) => retry.attempt(() => reopen(work)));
const clock = new Latest();
/** Only the last network that was asked for is shown. */
const opening = new Latest();

/** The examples' texts, by name. @type {Map<string, string>} */
const examples = new Map();
/** @type {Work<Kept> | undefined} */
let work;
/** @type {Network | undefined} */
let network;
/** The stimuli that the next tick gives. @type {{node: string, size: number}[]} */
let waiting = [];
let isPaused = false;
/** The signal of the work that is going on. @type {AbortSignal | undefined} */
let busy;

/** @param {Network} state */
const weightsOf = ({ links }) => `${links.map(({ weight }) => weight)}`;

/** @param {Network} state */
const isStill = ({ resting, nodes }) => resting && nodes.every(({ stimulus }) => Math.abs(stimulus) < FAINT);

function show() {
  if (!network) return;
  graph.show(
    network,
    waiting.map(({ node }) => node),
  );
  find('clock').textContent = `${network.time.toFixed(1)} s`;
  find('hold').textContent = !isPaused ? 'Pause' : waiting.length ? 'Fire together' : 'Run';
  find('senses').hidden = network.senses.length === 0;
}

/** The list and the address name the network that is shown. The address can name an example, but not a file. */
function showName() {
  const { name, isExample } = work?.value ?? {};
  const options = [...examples.keys()].map((value) =>
    html('option', { value, selected: isExample && value === name }, value),
  );
  if (name && !isExample) options.push(html('option', { value: '', selected: true, disabled: true }, name));
  list.replaceChildren(...options);
  if (work) address.write('networks', null, { network: isExample ? name : undefined }, { work: work.id });
}

function showLearning() {
  if (!work || !network) return;
  find('forget').hidden = !hasLearned(work.value);
  showTraining(network, work.value);
}

/** @param {Network} state */
function log({ events }) {
  const rows = events
    .slice(-LOGGED_EVENTS)
    .map(({ time, node, event }) =>
      html(
        'li',
        {},
        html('time', {}, `${time.toFixed(2)} s`),
        html('b', {}, node),
        html('span', { class: event }, VERBS[event]),
      ),
    );
  find('events').replaceChildren(...[...rows.reverse(), ...find('events').children].slice(0, LOGGED_EVENTS));
}

/**
 * Keeps the network as it is now.
 * @param {Partial<Training>} training
 */
function keep(training) {
  if (!work || !network) return;
  Object.assign(work.value, training, { text: network.network });
  work.save();
  showLearning();
}

/**
 * Does one piece of work on the network, in place of any other.
 * @param {(signal: AbortSignal) => Promise<void>} job
 */
async function alone(job) {
  const signal = (busy = clock.next());
  try {
    await job(signal);
  } finally {
    if (busy === signal) busy = undefined;
  }
}

/**
 * Ticks until nothing is left to see.
 * @param {AbortSignal} signal
 */
async function tick(signal) {
  while (network && !isPaused && !find('networks').hidden && (waiting.length > 0 || !isStill(network))) {
    const speed = Number(field(choices, 'speed').value);
    const learning = new FormData(choices).has('learning');
    const stimuli = [...waiting];
    const weights = weightsOf(network);
    const beat = pause(TICK_MILLISECONDS);
    const seconds = (speed * TICK_MILLISECONDS) / 1000;
    /** @type {Network} */
    const later = await ask('networks/run', { network: network.network, seconds, stimuli, learning }, signal);
    network = later;
    waiting = waiting.slice(stimuli.length);
    if (weightsOf(later) !== weights) keep({ hasDrifted: true });
    show();
    graph.pulse(later, speed);
    log(later);
    await beat;
    signal.throwIfAborted();
  }
}

function wake() {
  show();
  if (!busy) retry.attempt(() => alone(tick));
}

/**
 * @param {string[]} nodes
 * @param {number} size
 */
function stimulate(nodes, size) {
  waiting.push(...nodes.map((node) => ({ node, size })));
  wake();
}

/** @param {string} name */
function click(name) {
  if (!network) return;
  const { senses, nodes } = network;
  const size = Number(field(choices, 'size').value);
  const isSense = size > 0 && senses.includes(name);
  const isLate = nodes.some((node) => node.active && node.name !== name && senses.includes(node.name));
  advise(isSense, isLate);
  stimulate([name], size);
}

/**
 * Says why a stimulus may come to nothing.
 * @param {boolean} isSense
 * @param {boolean} isLate whether another sense has fired before it
 */
function advise(isSense, isLate) {
  const advice = earnsNothing() ? UNTRAINED : isLate ? APART : '';
  say(find('advice'), isSense ? advice : '');
}

/**
 * Shows a network from the start of its log.
 * @param {Network} state
 */
function begin(state) {
  clock.abort();
  busy = undefined;
  network = state;
  waiting = [];
  isPaused = false;
  find('events').replaceChildren();
  say(find('advice'), '');
  wake();
}

/**
 * @param {Work<Kept>} taken
 * @param {Network} state
 */
function take(taken, state) {
  work = taken;
  shelf.choose(taken);
  notes.set(OPEN, taken.id);
  shelved.show(taken);
  find('about-network').textContent = taken.value.about;
  showName();
  begin(state);
  showLearning();
}

/** @param {string} text */
const read = (text) => ask('networks/read', new Blob([text]), opening.next());

/** @param {Work<Kept>} kept */
const reopen = async (kept) => take(kept, await read(kept.value.text));

/**
 * The network that was shown stays on the shelf.
 * @param {{name: string, isExample: boolean}} source
 * @param {string} file
 * @param {Network} state
 */
function add(source, file, state) {
  const about = /^#(.*)/.exec(file)?.[1].replaceAll('`', '').slice(0, 300) ?? source.name;
  const text = state.network;
  take(shelf.add({ ...source, about, original: text, text, episodes: [], hasDrifted: false }), state);
}

/** @param {string} name */
async function openExample(name) {
  const text = examples.get(name);
  if (!text) throw new Failure(`There is no network “${name.slice(0, 40)}”.`);
  const kept = await shelf.current(name);
  if (kept) await reopen(kept);
  else add({ name, isExample: true }, text, await read(text));
}

/**
 * A bad file leaves the network that is shown.
 * @param {Blob} file
 * @param {string} name
 */
export async function load(file, name) {
  const signal = opening.next();
  const state = await upload('networks/read', file, 'body_bytes').catch((error) => {
    throw error instanceof Failure ? new Failure(`${name}: ${error.message}`) : error;
  });
  const text = await file.text();
  if (!signal.aborted) add({ name, isExample: false }, text, state);
}

/**
 * The network at time 0, with the weights that it has now.
 * @param {AbortSignal} signal
 * @returns {Promise<Network>}
 */
const rewound = (signal) =>
  ask('networks/reset', { network: network?.network, original: work?.value.original }, signal);

/** @param {AbortSignal} signal */
async function reset(signal) {
  begin(await rewound(signal));
}

/** @param {AbortSignal} signal */
async function train(signal) {
  const lesson = { network: (await rewound(signal)).network, episodes: EPISODES };
  const episodes = [...(work?.value.episodes ?? [])];
  for await (const line of follow('networks/learn', lesson, signal)) {
    if (line.network) {
      begin(line);
      return keep({ episodes, hasDrifted: false });
    }
    episodes.push({ success: line.success, needless: line.needless });
  }
}

/** @param {AbortSignal} signal */
async function forget(signal) {
  begin(await ask('networks/read', new Blob([work?.value.original ?? '']), signal));
  keep({ episodes: [], hasDrifted: false });
}

/** @param {(signal: AbortSignal) => Promise<void>} job */
const perform = (job) => network && retry.attempt(() => alone(job));

/** What a new tab shows: the network that learned last or, if none has, the one that was opened last. */
async function newest() {
  const entries = await shelf.list();
  return shelf.find((entries.find(({ isSpare }) => !isSpare) ?? entries[0])?.id);
}

/** @param {string | null} wanted the example that the address names */
async function enter(wanted) {
  if (examples.size === 0) {
    for (const { name, network: text } of (await ask('networks')).examples) examples.set(name, text);
    showName();
  }
  const marked = await shelf.find(address.bookmark()?.work);
  if (!marked && wanted) return openExample(wanted);
  const kept = marked ?? (await shelf.find(notes.get(OPEN))) ?? (await newest());
  if (!kept) return openExample([...examples.keys()][0]);
  if (kept !== work) return reopen(kept);
  showName();
  wake();
}

list.onchange = () => {
  const name = list.value;
  retry.attempt(() => openExample(name).finally(showName));
};
whenChosen(find('network-file', HTMLInputElement), (file) => load(file, file.name));
addEventListener('resize', () => find('networks').hidden || show());
find('reset').onclick = () => perform(reset);
find('train').onclick = () => perform(train);

find('forget').onclick = () => {
  if (confirm(`Forget all that “${work?.value.name}” has learned here? This cannot be undone.`)) perform(forget);
};

find('senses').onclick = () => {
  advise(true, false);
  stimulate(network?.senses ?? [], 1);
};

find('save-network').onclick = () => {
  if (work && network) download(new Blob([network.network]), `${work.value.name.replace(/\.toml$/i, '')}.toml`);
};

find('hold').onclick = () => {
  isPaused = !isPaused;
  wake();
};

/** @type {Part} */
export const networks = {
  enter: (keys) => retry.attempt(() => enter(keys.get('network'))),
  // The ticks end by themselves once the part is hidden, and training goes on.
  leave() {},
};
