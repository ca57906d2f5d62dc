// Evolve: start a run, watch its curve and its weights, and play its individuals as their fitness.

import * as address from './address.js';
import { ask, Failure, follow, isAuthorized, Latest, send } from './api.js';
import { Chart } from './chart.js';
import { field, find, html } from './dom.js';
import { Duel } from './duel.js';
import { notify } from './notice.js';
import { Retry } from './retry.js';
import { route } from './variant.js';
import { compact, counted, grouped } from './words.js';

/** @import { Game } from './duel.js' */

/** @type {Variant} */
const OTHELLO = { game: 'othello', rule: '', size: 8 };

/** @type {Record<string, string>} */
const METHODS = {
  'best-local': 'Each square weighs the 5×5 window around it. Ten short heats come first, and the best goes on.',
  classic: 'Thirty players breed by roulette, crossover and mutation: first on set positions, and then on games.',
  best: 'A weight for each pair of neighbouring squares, found by an evolution strategy. It is the best at beating swh.',
  generalist:
    'A larger network that plays only copies of itself, so its fitness stays near a half. It is the strongest.',
  people: 'Six players learn the basics from set positions. Then you play each once, and the best against you breed.',
};

const order = find('new-run', HTMLFormElement);
const runs = find('runs', HTMLSelectElement);
const start = find('start-run', HTMLButtonElement);
const heatMap = find('heat-map', HTMLImageElement);
const nextGame = html('button', { class: 'primary', hidden: true }, 'Next game');
const chart = new Chart(find('curve'));
const duel = new Duel(find('evolve-board'), find('evolve-status'), { waiting: report, settled: report });
const retry = new Retry(find('run-fault'));
const work = new Latest();

/** The run that is shown. The list may name another, which could not be opened. @type {Run | undefined} */
let run;
let isAdvancing = false;
/** The route of the heat map that is shown or on its way. */
let heatMapRoute = '';
let isFetchingHeatMap = false;

/** @param {string} name */
const routeOf = (name) => `runs/${encodeURIComponent(name)}`;

/** One run's heat map is never shown for another. */
function showPicture() {
  heatMap.hidden = find('heat-key').hidden = !run || heatMap.dataset.run !== run.name;
  find('no-run').hidden = runs.length > 0;
}

/**
 * The picture is fetched here, since an image's own request could not bring the token. One that is still on its way
 * is not overtaken: when it has come, the newest is asked for.
 */
async function showHeatMap() {
  showPicture();
  if (!run) return;
  const { name, generations, seed } = run;
  const wanted = `${routeOf(name)}/weights.svg?generation=${generations}&seed=${seed}`;
  if (wanted === heatMapRoute || isFetchingHeatMap) return;
  heatMapRoute = wanted;
  isFetchingHeatMap = true;
  try {
    const picture = await (await send(wanted)).blob();
    URL.revokeObjectURL(heatMap.src);
    heatMap.src = URL.createObjectURL(picture);
    heatMap.dataset.run = name;
    showPicture();
  } catch (error) {
    heatMapRoute = '';
    if (run?.name === name) throw error;
  } finally {
    isFetchingHeatMap = false;
  }
  await showHeatMap();
}

/**
 * How an individual's games went for it.
 * @param {number[]} leads
 */
const resultOf = (leads) =>
  leads.map((lead) => (lead === 0 ? 'Drew' : `${lead > 0 ? 'Won' : 'Lost'} by ${Math.abs(lead)}`)).join(', ');

/** @param {Run['breeding']} breeding */
function showBreeding(breeding) {
  find('breeding').hidden = !breeding;
  if (!breeding) return;
  find('breeding-title').textContent = `Your games against generation ${breeding.generation}`;
  const rows = breeding.individuals.map(({ leads, fitness, children, elite }, index) => {
    const cells = [resultOf(leads), fitness.toFixed(2), children ? `${children}` : '–'];
    const name = html('th', { scope: 'row' }, `${index + 1}${elite ? ', survives' : ''}`);
    return html('tr', { class: (children > 0 || elite) && 'warm' }, name, ...cells.map((text) => html('td', {}, text)));
  });
  find('standings').replaceChildren(...rows);
}

/** @param {Run} shown */
function show(shown) {
  run = shown;
  const { name, stage, curves, challenge } = shown;
  find('run-state').hidden = false;
  find('delete-run', HTMLButtonElement).disabled = isAdvancing;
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
  // With a position of its own, the link starts a game, and leaves the one that is in Play alone.
  find('play-best', HTMLAnchorElement).href = address.link('play', OTHELLO, {
    position: '',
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
  showBreeding(shown.breeding);
  showHeatMap();
  address.write('evolve', null, { run: name });
}

/** Takes the run off the page, so that no button or board acts on it. */
function close() {
  work.abort();
  duel.stop();
  run = duel.game = undefined;
  isAdvancing = false;
  for (const id of ['run-state', 'breeding', 'challenge', 'evolve-status']) find(id).hidden = true;
  find('delete-run', HTMLButtonElement).disabled = false;
  showPicture();
}

/** @param {string[]} names */
function offer(names) {
  runs.replaceChildren(...names.map((value) => html('option', { value }, value)));
  find('run').hidden = names.length === 0;
}

/**
 * Shows a run and, if it is waiting for the person, its game. Otherwise it goes on if it `advances`.
 * @param {Run} opened
 * @param {boolean} advances
 */
async function open(opened, advances) {
  const signal = work.next();
  duel.stop();
  duel.game = undefined;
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
  duel.take({ variant: OTHELLO, position, person, opponent, remembered: new Map() });
}

/**
 * The run is told of every move, so that a game can be left and taken up again.
 * @param {Game} game
 */
async function report(game) {
  if (!run?.challenge) return;
  const { name, generations, challenge } = run;
  const { position, result } = game.position;
  try {
    await ask(`${routeOf(name)}/answer`, { position, generations, individual: challenge.individual });
  } catch (error) {
    /** @type {Run} */
    const kept = await ask(routeOf(name)).catch(() => Promise.reject(error));
    const isSameTurn = kept.generations === generations && kept.challenge?.games_left === challenge.games_left;
    if (duel.game !== game || (isSameTurn && position.startsWith(kept.challenge?.position ?? ''))) throw error;
    notify('This game has gone on elsewhere, perhaps in another tab. Here is the run as it stands.', true);
    return retry.attempt(() => open(kept, false));
  }
  if (!result || duel.game !== game) return;
  const left = challenge.games_left - 1;
  nextGame.hidden = false;
  nextGame.textContent = left > 0 ? 'Next game' : 'Breed the next generation';
  return `That is its fitness. ${left > 0 ? `This generation needs ${counted(left, 'more game')}.` : 'All have been played.'}`;
}

/**
 * @param {string} name
 * @param {boolean} advances
 */
async function fetchRun(name, advances) {
  if (name !== run?.name) close();
  runs.value = name;
  const signal = work.next();
  if (run && isAdvancing) {
    isAdvancing = false;
    show(run);
  }
  await open(await ask(routeOf(name), undefined, signal), advances);
}

/**
 * Lists the runs, and shows the `wanted` one or else the newest that can be opened.
 * @param {string | null} [wanted]
 */
async function showRuns(wanted) {
  if (!(await isAuthorized())) return;
  /** @type {string[]} */
  const names = (await ask('runs')).runs;
  close();
  offer(names);
  showPicture();
  let fault;
  for (const name of new Set([...(wanted ? [wanted] : []), ...names.toReversed()])) {
    try {
      await fetchRun(name, false);
      break;
    } catch (error) {
      if (!(error instanceof Failure) || run) throw error;
      fault ??= { name, error };
    }
  }
  if (fault && !run && names.includes(fault.name)) {
    runs.value = fault.name;
    throw fault.error;
  }
  if (fault) notify(fault.error.message, true);
}

async function create() {
  const preset = field(order, 'preset').value;
  const games = preset === 'people' ? undefined : Number(field(order, 'games').value);
  start.disabled = true;
  /** @type {Run} */
  const created = await ask('runs', { preset, games }).finally(() => (start.disabled = false));
  close();
  offer([...new Set([...[...runs.options].map(({ value }) => value), created.name])]);
  scrollTo(0, 0);
  // This is an attempt of its own, so that trying it again makes no second run.
  retry.attempt(() => fetchRun(created.name, true));
}

/** @param {string} name */
async function remove(name) {
  await ask(`${routeOf(name)}/delete`, {});
  close();
  address.write('evolve', null, {});
  retry.attempt(showRuns);
}

function describeMethod() {
  const preset = field(order, 'preset').value;
  find('method').textContent = METHODS[preset];
  find('games', HTMLSelectElement).disabled = preset === 'people';
}

/** @param {boolean} advances */
function openChosen(advances) {
  const name = runs.value;
  retry.attempt(() => fetchRun(name, advances));
}

find('evolve-status').append(nextGame);
describeMethod();
order.onchange = describeMethod;
runs.onchange = () => openChosen(false);
nextGame.onclick = () => openChosen(true);
find('pause').onclick = () => openChosen(!isAdvancing);

// A run may be made before the second click of a double click has come.
start.addEventListener('click', ({ detail }) => {
  if (detail < 2) retry.attempt(create);
});

find('delete-run').onclick = () => {
  const name = runs.value;
  if (confirm(`Delete the run “${name}”, with its players? This cannot be undone.`)) retry.attempt(() => remove(name));
};

/** @type {Part} */
export const evolve = {
  async enter(keys) {
    const wanted = keys.get('run') ?? run?.name;
    // A run goes on while the user looks at the other parts.
    if (run && isAdvancing && wanted === run.name) return show(run);
    await retry.attempt(() => showRuns(wanted));
  },
  leave: () => duel.stop(),
};
