// Evolve: start a run, watch its curve and its weights, and play its individuals as their fitness.

import * as address from './address.js';
import { ask, Failure, follow, isAuthorized, Latest, send } from './api.js';
import { Chart } from './chart.js';
import { field, find, html } from './dom.js';
import { Duel } from './duel.js';
import { notify } from './notice.js';
import { route } from './variant.js';
import { compact, counted, grouped } from './words.js';

/** @import { Game } from './duel.js' */

/** @type {Variant} */
const OTHELLO = { game: 'othello', rule: '', size: 8 };

/** @type {Record<string, string>} */
const METHODS = {
  'best-local': 'Each square weighs the 5×5 window around it. Ten short heats come first, and the best goes on.',
  classic: 'Thirty players breed by roulette, crossover and mutation: first on set positions, and then on games.',
  best: 'A weight for each pair of neighbouring squares, found by an evolution strategy. It is the strongest.',
  people: 'Six players learn the basics from set positions. Then you play each once, and the best against you breed.',
};

const order = find('new-run', HTMLFormElement);
const runs = find('runs', HTMLSelectElement);
const heatMap = find('heat-map', HTMLImageElement);
const nextGame = html('button', { class: 'primary', hidden: true }, 'Next game');
const chart = new Chart(find('curve'));
const duel = new Duel(find('evolve-board'), find('evolve-status'), { settled });
const work = new Latest();

/** @type {Run | undefined} */
let run;
let isAdvancing = false;
/** The route of the heat map that is shown or on its way. */
let heatMapRoute = '';
let isFetchingHeatMap = false;

/** @param {string} name */
const routeOf = (name) => `runs/${encodeURIComponent(name)}`;

/**
 * The picture is fetched here, since an image's own request could not bring the token. One that is still on its way
 * is not overtaken: when it has come, the newest is asked for.
 */
async function showHeatMap() {
  const wanted = run && `${routeOf(run.name)}/weights.svg?generation=${run.generations}`;
  if (!wanted || wanted === heatMapRoute || isFetchingHeatMap) return;
  heatMapRoute = wanted;
  isFetchingHeatMap = true;
  try {
    const picture = await (await send(wanted)).blob();
    URL.revokeObjectURL(heatMap.src);
    heatMap.src = URL.createObjectURL(picture);
  } finally {
    isFetchingHeatMap = false;
  }
  await showHeatMap();
}

/** @param {Run} shown */
function show(shown) {
  run = shown;
  const { name, stage, curves, challenge } = shown;
  find('run').hidden = heatMap.hidden = find('heat-key').hidden = false;
  find('no-run').hidden = true;
  runs.value = name;
  find('generations').textContent = grouped(shown.generations);
  find('run-games').textContent = compact(shown.games);
  find('fitness').textContent = shown.last?.mean.toFixed(3) ?? '–';
  find('sitting').hidden = !challenge;
  find('sitting').textContent = `You are playing individual ${challenge?.individual} of ${shown.population}.`;
  find('budget', HTMLProgressElement).value = stage ? shown.games / Math.max(shown.budget, 1) : 1;
  find('pause').textContent = !stage ? 'Finished' : isAdvancing ? 'Pause' : 'Resume';
  find('pause', HTMLButtonElement).disabled = !stage;
  find('pause').hidden = challenge !== null;
  find('play-best', HTMLAnchorElement).href = address.link('play', OTHELLO, {
    player: `best@${name}`,
    library: 'none',
  });

  const hasGames = curves.games.mean.length > 0;
  const [{ highest, mean }, label] = hasGames
    ? [curves.games, 'Fitness in games']
    : [curves.points, 'Fitness on set positions'];
  find('curve-title').textContent = `${label}, by generation`;
  const lines = [
    { name: 'Highest', tone: 'warm', points: highest },
    { name: 'Mean', tone: 'cool', points: mean },
  ];
  chart.draw({ label, lines, format: (y) => y.toFixed(2) });
  showHeatMap();
  address.write('evolve', null, { run: name });
}

/**
 * Shows a run and, if it is waiting for the person, its game. Otherwise it goes on if it `advances`.
 * @param {Run} opened
 * @param {boolean} advances
 */
async function open(opened, advances) {
  const signal = work.next();
  duel.stop();
  isAdvancing = advances && !opened.challenge;
  nextGame.hidden = true;
  if (!opened.challenge) find('challenge').hidden = find('evolve-status').hidden = true;
  show(opened);
  try {
    if (isAdvancing) for await (const state of follow(`${routeOf(opened.name)}/advance`, {}, signal)) show(state);
  } finally {
    if (run && !signal.aborted) {
      isAdvancing = false;
      show(run);
    }
  }
  if (!run?.challenge) return;
  const { individual, person, position: text } = run.challenge;
  const opponent = { player: `${individual}@${run.name}`, name: `Individual ${individual}` };
  const position = await ask(route(OTHELLO, 'position'), { position: text }, signal);
  find('challenge').hidden = find('evolve-status').hidden = false;
  await duel.take({ variant: OTHELLO, position, person, opponent, remembered: new Map() });
}

/**
 * The run is told of every move, so that a game can be left and taken up again.
 * @param {Game} game
 */
async function settled({ position }) {
  if (!run?.challenge) return;
  const {
    name,
    generations,
    challenge: { individual, games_left: left },
  } = run;
  await ask(`${routeOf(name)}/answer`, { position: position.position, generations, individual });
  if (!position.result) return;
  nextGame.hidden = false;
  nextGame.textContent = left > 1 ? 'Next game' : 'Breed the next generation';
  return `That is its fitness. ${left > 1 ? `This generation needs ${counted(left - 1, 'more game')}.` : 'All have been played.'}`;
}

/**
 * @param {string} name
 * @param {boolean} advances
 */
const fetchRun = async (name, advances) => open(await ask(routeOf(name), undefined, work.next()), advances);

/**
 * Shows the first of these runs that can be opened, and says what is wrong with the first that cannot.
 * @param {Set<string>} names
 */
async function showFirstOf(names) {
  let fault = '';
  for (const name of names) {
    try {
      await fetchRun(name, false);
      break;
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      fault ||= error.message;
    }
  }
  if (fault) notify(fault, true);
}

function describeMethod() {
  const preset = field(order, 'preset').value;
  find('method').textContent = METHODS[preset];
  find('games', HTMLSelectElement).disabled = preset === 'people';
}

find('evolve-status').append(nextGame);
describeMethod();
order.onchange = describeMethod;
runs.onchange = () =>
  fetchRun(runs.value, false).catch((error) => {
    // The buttons beside the list must act on the run that is shown.
    if (run && error instanceof Failure) runs.value = run.name;
    throw error;
  });
nextGame.onclick = () => fetchRun(runs.value, true);
find('pause').onclick = () => fetchRun(runs.value, !isAdvancing);

order.addEventListener('submit', async (event) => {
  event.preventDefault();
  const preset = field(order, 'preset').value;
  const games = preset === 'people' ? undefined : Number(field(order, 'games').value);
  /** @type {Run} */
  const created = await ask('runs', { preset, games }, work.next());
  runs.append(html('option', { value: created.name }, created.name));
  scrollTo(0, 0);
  await open(created, true);
});

/** @type {Part} */
export const evolve = {
  async enter(keys) {
    const wanted = keys.get('run');
    // A run goes on while the user looks at the other parts.
    if (run && isAdvancing && (wanted ?? run.name) === run.name) return show(run);
    if (!(await isAuthorized())) return;
    /** @type {string[]} */
    const names = (await ask('runs')).runs;
    runs.replaceChildren(...names.map((value) => html('option', { value }, value)));
    const first = wanted ?? run?.name;
    await showFirstOf(new Set([...(first ? [first] : []), ...names.toReversed()]));
  },
  leave: () => duel.stop(),
};
