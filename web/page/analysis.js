// Analyse: the engine's scores on the squares and its best lines, deepening as it thinks.

import { Failure, follow, Latest, Unreachable } from './api.js';
import { numbered } from './board.js';
import { button, find, html } from './dom.js';
import { isProven, outlook, scoreText } from './scores.js';
import { board, current, go, pick } from './study.js';
import { QUESTIONS } from './tactics.js';
import { nameOf, other, route } from './variant.js';
import { capital, compact } from './words.js';

/** @import { Mark } from './board.js' */
/** @import { Panel } from './study.js' */
/** @import { Answer } from './tactics.js' */

const SECONDS = 20;
/** The first depths come faster than they can be read. */
const REDRAW_MILLISECONDS = 120;
const LISTED = 4;
/** Othello has few enough moves to score them all. */
const SCORED = { othello: 64, gomoku: 5 };
/** Tournaments ask for up to eight fifth moves. */
const DISTINCT = 8;

const engine = find('engine', HTMLInputElement);
const showProof = find('show-proof', HTMLInputElement);
const asked = find('asked', HTMLSelectElement);
const among = find('among', HTMLInputElement);
const search = new Latest();
/** In Othello a line would hide the scores, so it waits to be asked for. */
const wantsProof = { othello: false, gomoku: true };

/** @type {{variant: Variant, position: Position, analysis?: Analysis, answer?: Answer, fault?: string} | undefined} */
let shown;
/** The listed line that is pointed at. */
let previewed = -1;
/** The variant and position that the named moves were typed for. @type {string | undefined} */
let amongPlace;

// The rows stay while their text changes, so that a click is not lost to the next depth.
const rows = Array.from({ length: LISTED }, (_, index) => {
  const play = () => pick(shown?.analysis?.lines[index].move ?? '');
  const row = button(play, { hidden: true }, html('span'), html('b'), html('small'));
  const preview = (/** @type {number} */ which) => () => {
    previewed = which;
    markBoard();
  };
  row.onpointermove = row.onfocus = preview(index);
  row.onpointerleave = row.onblur = preview(-1);
  return row;
});
find('lines').append(...rows);

/** @param {Analysis} analysis */
const isDecided = (analysis) => isProven(analysis) && analysis.score !== 0 && analysis.pv.length > 0;

function markBoard() {
  if (shown?.answer) board.mark((showProof.checked && shown.answer.line) || shown.answer.marks);
  if (!shown?.analysis) return;
  const { variant, position, analysis } = shown;
  const line = analysis.lines[previewed]?.pv ?? (isDecided(analysis) && showProof.checked && analysis.pv);
  /** @type {[string, Mark][]} */
  const scores = analysis.lines.map((each) => {
    const [text, tone] = [scoreText(variant, each), each.score === analysis.score ? 'best' : 'plain'];
    return [
      each.move,
      { text: text.replace('%', ''), tone: /** @type {Mark['tone']} */ (tone), label: `scores ${text}` },
    ];
  });
  board.mark(line ? numbered(line, position.turn) : new Map(scores));
}

/**
 * @param {Position} position
 * @param {Analysis} analysis
 */
function verdict({ turn, result }, analysis) {
  const { score, mate } = analysis;
  const winner = capital(score > 0 ? turn : other(turn));
  if (result) return `The game is over: ${result}`;
  if (!isProven(analysis)) return `for ${turn}, to move`;
  if (mate != null) return `${winner} wins in ${Math.abs(mate)} ${Math.abs(mate) === 1 ? 'ply' : 'plies'}`;
  return score === 0 ? 'A draw with best play' : `${winner} wins by ${Math.abs(score)}`;
}

/** @param {boolean} isThinking */
function showAnalysis(isThinking) {
  if (!shown) return;
  const { variant, position, analysis, answer, fault } = shown;
  find('analyse').ariaBusy = `${isThinking}`;
  find('score').textContent = analysis?.best ? scoreText(variant, analysis) : (answer?.headline ?? '–');
  find('answer').textContent = fault ?? answer?.text ?? '';
  const silence = isThinking ? 'Thinking…' : engine.checked ? 'The engine has not answered' : 'The engine is off';
  find('leader').textContent = analysis ? verdict(position, analysis) : (answer?.caption ?? silence);
  const depth = analysis && (isProven(analysis) ? 'Proven' : `Depth ${analysis.depth}`);
  const effort = analysis?.best && `${depth} · ${compact(analysis.nodes)} nodes${isThinking ? '…' : ''}`;
  find('effort').textContent = effort || '';
  find('proof').hidden = !(analysis ? isDecided(analysis) : answer?.line);
  if (analysis) {
    const share = outlook(variant, position.turn === 'black' ? analysis.score : -analysis.score);
    find('balance').style.setProperty('--black-share', `${100 * share}%`);
  } else if (!isThinking) {
    find('balance').style.removeProperty('--black-share');
  }
  rows.forEach((row, index) => {
    const line = analysis?.lines[index];
    const texts = line ? [scoreText(variant, line), line.move, line.pv.slice(1).join(' ')] : ['', '', ''];
    row.hidden = !line;
    texts.forEach((text, column) => (row.children[column].textContent = text));
  });
  markBoard();
}

function stop() {
  search.abort();
  shown = undefined;
}

/** Hides the questions that a game does not have. @param {Variant} variant */
function offerQuestions({ game }) {
  for (const option of asked.options) option.hidden = option.disabled = (option.dataset.game ?? game) !== game;
  if (asked.selectedOptions[0].disabled) asked.value = 'best';
  among.hidden = asked.value in QUESTIONS;
}

/** What the form adds to a request for an analysis. @param {Variant} variant */
function choices({ game }) {
  const named = among.value.match(/[a-z]\d+|[^\s,;]+/gi);
  const distinct = asked.value === 'distinct';
  if (named) return { among: named, distinct };
  return { lines: Math.max(SCORED[game], distinct ? DISTINCT : 0), distinct };
}

engine.onchange = asked.onchange = among.onchange = () => go(current());
among.oninput = () => among.value || go(current());
find('question').onsubmit = (event) => event.preventDefault();
showProof.onchange = () => {
  if (shown && !shown.answer) wantsProof[shown.variant.game] = showProof.checked;
  markBoard();
};

/** @type {Panel} */
export const analysis = {
  name: 'analyse',
  async show(ply, position) {
    const [{ variant }, signal] = [ply.tree, search.next()];
    /** @type {typeof shown} */
    const own = (shown = { variant, position });
    previewed = -1;
    // Moves that were typed before any position was shown are for the first.
    const place = `${nameOf(variant)} ${position.position}`;
    if ((amongPlace ?? place) !== place) among.value = '';
    amongPlace = place;
    offerQuestions(variant);
    const tactical = position.result ? undefined : QUESTIONS[asked.value];
    find('lines').hidden = find('balance').hidden = Boolean(tactical);
    showProof.checked = !tactical && wantsProof[variant.game];
    showAnalysis(engine.checked);
    if (!engine.checked) return;
    const question = { ...ply.game, time: SECONDS, keep: true, ...choices(variant) };
    let redraw = 0;
    try {
      if (tactical) {
        own.answer = await tactical(variant, ply.game, position, signal);
        return;
      }
      for await (const found of follow(route(variant, 'analyze'), question, signal)) {
        const wait = own.analysis ? REDRAW_MILLISECONDS : 0;
        own.analysis = found;
        redraw ||= setTimeout(() => {
          redraw = 0;
          showAnalysis(true);
        }, wait);
      }
    } catch (error) {
      // A move that cannot be played is the user's slip, and no cause to try again.
      const isSlip = among.value && error instanceof Failure && !(error instanceof Unreachable);
      if (!isSlip) throw error;
      own.fault = error.message.replace('among: ', '');
    } finally {
      clearTimeout(redraw);
      if (!signal.aborted) showAnalysis(false);
    }
  },
  interrupt: stop,
  hide: stop,
};
