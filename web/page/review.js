// Review: a graph of the game, with its mistakes marked, each a click from the better line.

import { Failure, follow, Latest } from './api.js';
import { numbered } from './board.js';
import { Chart } from './chart.js';
import { button, find, html, refill } from './dom.js';
import { cost, gradeOf, GRADES, outlook } from './scores.js';
import { board, current, go, refresh } from './study.js';
import { route } from './variant.js';
import { capital, percent, signed } from './words.js';

/** @import { Panel } from './study.js' */
/** @import { Ply } from './tree.js' */

/** How much of a better line is numbered on the board. */
const NUMBERED = 9;

const chart = new Chart(find('review-chart'));
const work = new Latest();

/** The plies of the line that is reviewed, and what has been said of them so far. */
let reviewed = { plies: /** @type {Ply[]} */ ([]), moves: /** @type {Reviewed[]} */ ([]) };
/** The mistake whose better line is on the board. @type {Reviewed | undefined} */
let opened;
let isEntering = true;
let isJudging = false;
/** How many moves the server has yet to judge. It gives their scores together, at the end. */
let left = 0;
/** A line that is to be reviewed in place of the main one. @type {Ply | undefined} */
let chosenEnd;

/** @param {Ply} end */
async function start(end) {
  const [{ variant }, signal] = [end.tree, work.next()];
  reviewed.plies.forEach((ply) => (ply.grade = undefined));
  reviewed = { plies: end.path, moves: [] };
  left = end.path.length;
  isJudging = end.parent !== undefined;
  showReview();
  if (!isJudging) return;
  try {
    for await (const line of follow(route(variant, 'review'), { ...end.game, progress: true }, signal)) {
      if (line.positions_left) {
        left = Math.min(line.positions_left, reviewed.plies.length);
      } else {
        reviewed.moves.push(line);
        reviewed.plies[line.ply - 1].grade = gradeOf(line);
      }
      showReview();
    }
    if (!isComplete()) throw new Failure('The review was cut short.');
  } finally {
    if (!signal.aborted) {
      isJudging = false;
      showReview();
      refresh();
    }
  }
}

const isComplete = () => reviewed.moves.length === reviewed.plies.length;

/**
 * Goes back to just before a mistake, with the better line ready to step through.
 * @param {Reviewed} mistake
 */
function open(mistake) {
  opened = mistake;
  const before = reviewed.plies[mistake.ply - 1].parent;
  before?.tree.add(before, mistake.line).visit();
  return go(before);
}

/** @param {Ply} ply */
function drawChart(ply) {
  const [{ variant, root }, { moves, plies }] = [ply.tree, reviewed];
  const isOthello = variant.game === 'othello';
  const lead = (/** @type {Reviewed} */ { side }, /** @type {number} */ score) => {
    const forBlack = side === 'black' ? score : -score;
    return isOthello ? forBlack : outlook(variant, forBlack);
  };
  const leads = moves.map((move) => lead(move, move.score - move.loss));
  if (moves.length) leads.unshift(lead(moves[0], moves[0].score));
  const reach = 8 * Math.ceil(Math.max(1, ...leads.map(Math.abs)) / 8);
  chart.draw({
    label: isOthello ? "Black's lead in discs, move by move" : "Black's chance of winning, move by move",
    lines: [{ tone: 'lead', points: leads.map((y, x) => [x, y]) }],
    ticks: isOthello ? [-reach, 0, reach] : [0, 0.5, 1],
    format: isOthello ? (y) => signed(y, 0) : percent,
    level: isOthello ? 0 : 0.5,
    length: plies.length,
    dots: plies.flatMap(({ grade, number }) => (grade ? { x: number, y: leads[number], tone: grade.name } : [])),
    cursor: ply.path.findLast((each) => plies.includes(each))?.number ?? 0,
    pick: (x) => (plies[x - 1]?.grade ? open(moves[x - 1]) : visit(plies[x - 1] ?? root)),
  });
}

function leaveBetterLine() {
  opened = undefined;
  reviewed.plies.at(-1)?.visit();
}

/** @param {Ply} ply */
function visit(ply) {
  leaveBetterLine();
  return go(ply);
}

function showTotals() {
  const row = (/** @type {Color} */ side) => {
    const own = reviewed.moves.filter((move) => move.side === side);
    const counts = GRADES.map((grade) => own.filter((move) => gradeOf(move) === grade).length);
    return html(
      'tr',
      {},
      html('th', { scope: 'row' }, capital(side)),
      ...counts.map((count) => html('td', {}, `${count}`)),
    );
  };
  const heads = GRADES.map(({ name, plural }) => html('th', { scope: 'col', class: name }, plural));
  find('review-totals').replaceChildren(html('tr', {}, html('td'), ...heads), row('black'), row('white'));
}

/**
 * @param {Variant} variant
 * @param {Reviewed} move
 * @param {string} grade
 */
const mistakeButton = (variant, move, grade) =>
  button(
    () => open(move),
    { 'aria-current': move === opened, title: 'Show the better line' },
    html('i', { class: `chip ${move.side}`, role: 'img', 'aria-label': move.side }),
    html('b', {}, `${move.ply}. ${move.move}`),
    html('span', { class: grade }, move.turning_point ? 'Turning point' : capital(grade)),
    html('small', {}, `${move.best} is better`),
    html('span', {}, variant.game === 'othello' ? signed(-move.loss, 1) : `${signed(-cost(variant, move), 0)}%`),
  );

function showReview() {
  const ply = current();
  if (!ply) return;
  const [{ variant }, { moves, plies }] = [ply.tree, reviewed];
  const mistakes = moves.flatMap((move) => {
    const grade = gradeOf(move);
    return grade ? mistakeButton(variant, move, grade.name) : [];
  });
  const summary = mistakes.length ? 'Click a mistake for the better line' : 'No mistakes';
  const stopped = `Stopped after ${moves.length} of ${plies.length} moves`;
  const judging = `Judging ${plies.length} moves… ${left} to go`;
  const progress = isComplete() ? summary : isJudging ? judging : stopped;
  find('review-progress').textContent = plies.length ? progress : '';
  find('review-empty').hidden = plies.length > 0;
  find('review-results').hidden = plies.length === 0;
  const isOnBetterLine = opened && ply.end.path[opened.ply - 1]?.move === opened.best;
  find('review-again').hidden = !ply.end.parent || ply.end === plies.at(-1) || Boolean(isOnBetterLine);
  drawChart(ply);
  showTotals();
  refill(find('mistakes'), mistakes);

  if (opened && ply === plies[opened.ply - 1].parent) {
    const marks = numbered(opened.line.slice(0, NUMBERED), opened.side);
    // The line may come to the square that was played, which then keeps its number.
    board.mark(
      marks.set(opened.move, { text: marks.get(opened.move)?.text ?? '?', tone: 'fault', label: 'was played' }),
    );
  } else if (ply.grade && plies.includes(ply)) {
    board.mark(new Map([[moves[ply.number - 1].best, { text: '!', tone: 'best', label: 'was better' }]]));
  }
}

find('review-again').onclick = () => {
  chosenEnd = current()?.end;
  return go(current());
};

/** @type {Panel} */
export const review = {
  name: 'review',
  show(ply) {
    const { plies } = reviewed;
    const end = plies.at(-1);
    const isThere = end?.tree === ply.tree && plies.every((each) => each.parent?.children.includes(each));
    const isOutdated = isEntering && end !== ply.tree.mainEnd;
    const wanted = chosenEnd ?? (isThere && !isOutdated ? end : ply.tree.mainEnd);
    isEntering = false;
    chosenEnd = undefined;
    // Stepping back from a better line returns to the game.
    if (opened && isThere && ply.number < opened.ply - 1) leaveBetterLine();
    if (wanted === end && (isJudging || isComplete())) return showReview();
    opened = undefined;
    return start(wanted);
  },
  hide() {
    work.abort();
    isJudging = false;
    isEntering = true;
  },
};
