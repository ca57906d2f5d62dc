// The card that says how well a network does in its world. Its claim is a test of the weights as they are now.

import { ask } from './api.js';
import { Chart } from './chart.js';
import { find } from './dom.js';
import { Retry } from './retry.js';
import { counted, percent } from './words.js';

/**
 * @typedef {object} Training
 * @property {Score[]} episodes the score after each
 * @property {boolean} hasDrifted whether rewards have changed the weights since the last episode, or the start
 */

const chart = new Chart(find('learning'));
const retry = new Retry(find('test-fault'));

/**
 * What is on the card. `score` is missing until the test has come back.
 * @type {{network: string, training: Training, score?: Score} | undefined}
 */
let subject;
let isTesting = false;

/** Whether the test has shown that the network earns no reward. */
export const earnsNothing = () => subject?.score?.success === 0;

function claim() {
  if (!subject?.score) return isTesting ? 'Testing the network as it is now…' : 'The network could not be tested.';
  const { episodes, hasDrifted } = subject.training;
  const { success, needless } = subject.score;
  const result = `earns ${percent(success)} of the rewards on offer, and acts needlessly in ${percent(needless)} of the other situations.`;
  if (hasDrifted) return `Rewards have changed its links as it ran. It now ${result}`;
  if (episodes.length > 0) return `After ${counted(episodes.length, 'episode')} it ${result}`;
  return `It ${result} In each episode it senses something, tries an action, and learns from what comes of it.`;
}

/** The weights may change at every tick, so one test runs at a time, and the next is of the newest. */
async function test() {
  if (isTesting) return;
  isTesting = true;
  try {
    while (subject && !subject.score) {
      const tested = subject;
      find('trained').textContent = claim();
      tested.score = await ask('networks/score', { network: tested.network });
    }
  } finally {
    isTesting = false;
    find('trained').textContent = claim();
  }
}

/**
 * To be called whenever the network or its weights have changed.
 * @param {Network} network
 * @param {Training} training
 */
export function showTraining({ network, senses }, training) {
  const { episodes, hasDrifted } = training;
  subject = senses.length > 0 ? { network, training } : undefined;
  find('training').hidden = !subject;
  find('learning').hidden = episodes.length === 0;
  /** @type {(key: keyof Score) => Points} */
  const curve = (key) => episodes.map((score, index) => [index + 1, score[key]]);
  const lines = [
    { name: 'Earned the reward', tone: 'warm', points: curve('success') },
    { name: 'Acted needlessly', tone: 'cool', points: curve('needless') },
  ];
  find('learning').classList.toggle('past', hasDrifted);
  chart.draw({ label: 'How it did after each episode', lines, ticks: [0, 0.5, 1], format: percent });
  retry.attempt(test);
}
