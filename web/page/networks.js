// Networks: load one, stimulate its nodes, watch activation spread and fade, and train it in its world.
//
// The server keeps nothing. Each tick sends it the network's text, and gets back the text of a moment later.

import * as address from './address.js';
import { ask, Failure, follow, Latest, pause, upload } from './api.js';
import { Chart } from './chart.js';
import { download, field, find, html, whenChosen } from './dom.js';
import { Graph } from './graph.js';
import { counted, percent } from './words.js';

const TICK_MILLISECONDS = 80;
const EPISODES = 50;
const LOGGED_EVENTS = 100;
/** A stimulus below this no longer shows. */
const FAINT = 0.005;
const VERBS = { fire: 'fires', inhibit: 'is put out', fade: 'fades' };

const choices = find('network-choices', HTMLFormElement);
const examples = find('example', HTMLSelectElement);
const graph = new Graph(find('graph'), (name) => stimulate([name], Number(field(choices, 'size').value)));
const chart = new Chart(find('learning'));
const clock = new Latest();

/** The networks that can be loaded, by name. @type {Map<string, Blob>} */
const sources = new Map();
/** @type {Network | undefined} */
let network;
/** The stimuli that the next tick gives. @type {{node: string, size: number}[]} */
let waiting = [];
/** @type {Episode[]} */
let episodes = [];
let isPaused = false;
/** The signal of the ticking or training that is going on. @type {AbortSignal | undefined} */
let busy;

function show() {
  if (!network) return;
  graph.show(
    network,
    waiting.map(({ node }) => node),
  );
  find('clock').textContent = `${network.time.toFixed(1)} s`;
  find('hold').textContent = !isPaused ? 'Pause' : waiting.length ? 'Fire together' : 'Run';
  find('senses').hidden = find('training').hidden = network.senses.length === 0;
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
 * Does one piece of work on the network, in place of any other.
 * @param {(signal: AbortSignal) => Promise<void>} work
 */
async function alone(work) {
  const signal = (busy = clock.next());
  try {
    await work(signal);
  } finally {
    if (busy === signal) busy = undefined;
  }
}

/** @param {Network} state */
const isStill = ({ resting, nodes }) => resting && nodes.every(({ stimulus }) => Math.abs(stimulus) < FAINT);

/** Shows the network, and ticks until nothing is left to see. */
function wake() {
  show();
  if (busy) return;
  alone(async (signal) => {
    while (network && !isPaused && (waiting.length > 0 || !isStill(network))) {
      const [speed, learning] = [Number(field(choices, 'speed').value), new FormData(choices).has('learning')];
      const tick = {
        network: network.network,
        seconds: (speed * TICK_MILLISECONDS) / 1000,
        stimuli: waiting.splice(0),
        learning,
      };
      const beat = pause(TICK_MILLISECONDS);
      const later = (network = await ask('networks/run', tick, signal));
      show();
      graph.pulse(later, speed);
      log(later);
      await beat;
      signal.throwIfAborted();
    }
  });
}

/**
 * @param {string[]} nodes
 * @param {number} size
 */
function stimulate(nodes, size) {
  waiting.push(...nodes.map((node) => ({ node, size })));
  wake();
}

function showTraining() {
  const last = episodes.at(-1);
  find('learning').hidden = !last;
  find('trained').textContent = last
    ? `After ${counted(episodes.length, 'episode')} it earns ${percent(last.success)} of the rewards on offer, and acts needlessly in ${percent(last.needless)} of the other situations.`
    : 'In each episode it senses something, tries an action, and learns from what comes of it.';
  /** @type {(key: keyof Episode) => Points} */
  const curve = (key) => episodes.map((episode, index) => [index + 1, episode[key]]);
  const lines = [
    { name: 'Earns the reward', tone: 'warm', points: curve('success') },
    { name: 'Acts needlessly', tone: 'cool', points: curve('needless') },
  ];
  chart.draw({ label: 'How it does after each episode', lines, ticks: [0, 0.5, 1], format: percent });
}

/** The address can name an example, but not a file of the user's. */
function writeAddress() {
  const name = examples.value;
  address.write('networks', null, { network: sources.get(name) instanceof File ? undefined : name });
}

/**
 * A bad file leaves the network that is shown.
 * @param {Blob} file
 * @param {string} name
 */
export async function load(file, name) {
  const read = await upload('networks/read', file, 'body_bytes').catch((error) => {
    throw error instanceof Failure ? new Failure(`${name}: ${error.message}`) : error;
  });
  const text = await file.text();
  clock.abort();
  [network, waiting, episodes, isPaused, busy] = [read, [], [], false, undefined];
  if (!sources.has(name)) examples.append(html('option', { value: name }, name));
  sources.set(name, file);
  examples.value = name;
  find('about-network').textContent = /^#(.*)/.exec(text)?.[1].replaceAll('`', '').slice(0, 300) ?? name;
  find('events').replaceChildren();
  writeAddress();
  wake();
  showTraining();
}

/** @param {string} name */
function loadNamed(name) {
  const file = sources.get(name);
  if (!file) throw new Failure(`There is no network “${name.slice(0, 40)}”.`);
  return load(file, name);
}

examples.onchange = find('reset').onclick = () => loadNamed(examples.value);
whenChosen(find('network-file', HTMLInputElement), (file) => load(file, file.name));
find('senses').onclick = () => network && stimulate(network.senses, 1);
find('save-network').onclick = () =>
  network && download(new Blob([network.network]), `${examples.value.replace(/\.toml$/i, '')}.toml`);
addEventListener('resize', () => find('networks').hidden || show());

find('hold').onclick = () => {
  isPaused = !isPaused;
  wake();
};

find('train').onclick = async () => {
  await alone(async (signal) => {
    /** @type {Episode[]} */
    const played = [];
    for await (const line of follow('networks/learn', { network: network?.network, episodes: EPISODES }, signal)) {
      if (line.network) network = line;
      else played.push(line);
    }
    episodes.push(...played);
  });
  wake();
  showTraining();
};

/** @type {Part} */
export const networks = {
  async enter(keys) {
    if (sources.size === 0) {
      for (const { name, network: text } of (await ask('networks')).examples) sources.set(name, new Blob([text]));
      examples.replaceChildren(...[...sources.keys()].map((value) => html('option', { value }, value)));
    }
    const wanted = keys.get('network') ?? examples.value;
    if (!network || wanted !== examples.value) return loadNamed(wanted);
    writeAddress();
    wake();
  },
  leave() {
    clock.abort();
    busy = undefined;
  },
};
