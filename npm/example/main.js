// A board that analyses each position as it is reached. All of it runs in the browser.

import { Engine, WorkerEngine } from '../src/index.js';

/** @import { Analysis, Game, Line, Position } from '../src/index.js' */

const byId = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @param {unknown} error */
function showError(error) {
  byId('error').textContent = error instanceof Error ? error.message : `${error}`;
}

// The rules answer at once on the page's own thread, while the worker searches.
const [rules, worker] = await Promise.all([Engine.create(), WorkerEngine.create({ hash: 64 })]).catch((error) => {
  showError(error);
  throw error;
});

/** @type {Position} */
let position;
let search = new AbortController();

/** @returns {Game} */
function chosenGame() {
  const name = /** @type {'othello' | 'freestyle' | 'renju'} */ (byId('game').value);
  return name === 'othello' ? { game: name } : { game: 'gomoku', rule: name };
}

function drawBoard() {
  const { game, size, black, white, legal, forbidden } = position;
  const cells = [];
  for (let row = 0; row < size; row++) {
    for (let column = 0; column < size; column++) {
      // Othello counts its rows from the top, and Gomoku from the bottom.
      const name = String.fromCharCode(97 + column) + (game === 'othello' ? row + 1 : size - row);
      const cell = document.createElement('button');
      cell.className = black.includes(name) ? 'black' : white.includes(name) ? 'white' : '';
      cell.name = name;
      // The bottom row and the left column carry the coordinates.
      if (row === size - 1 || column === 0) {
        cell.dataset.label = row < size - 1 ? name.slice(1) : column > 0 ? name[0] : name;
      }
      cell.title = cell.ariaLabel = `${name} ${cell.className}`.trim();
      cell.classList.toggle('forbidden', forbidden.includes(name));
      cell.disabled = !legal.includes(name);
      cell.onclick = () => show(() => rules.play(position, name));
      cells.push(cell);
    }
  }
  byId('board').className = game;
  byId('board').style.setProperty('--size', `${size}`);
  byId('board').replaceChildren(...cells);
}

/** @param {Line} line */
function scoreText({ score, exact, win_rate, mate }) {
  if (mate) return `${mate > 0 ? 'win' : 'loss'} in ${Math.abs(mate)}`;
  if (win_rate !== undefined) return `${Math.round(100 * win_rate)}%`;
  return (score > 0 ? '+' : '') + score.toFixed(exact ? 0 : 2);
}

/** @param {Analysis} analysis */
function drawAnalysis({ lines, depth, nodes, seconds }) {
  const rows = lines.map((line) => {
    const row = document.createElement('tr');
    for (const text of [line.move, scoreText(line), line.pv.slice(1, 9).join(' ')]) row.insertCell().textContent = text;
    return row;
  });
  byId('lines').replaceChildren(...rows);
  byId('effort').textContent = `Depth ${depth}, ${nodes.toLocaleString()} nodes in ${seconds.toFixed(1)} s`;
  for (const cell of byId('board').querySelectorAll('button')) {
    const isSuggested = lines.some((line) => line.move === cell.name);
    cell.classList.toggle('suggested', isSuggested);
    cell.textContent = isSuggested ? cell.name : '';
  }
}

/** @param {() => Position} next Gives the position to show, or throws if there is none. */
async function show(next) {
  try {
    position = next();
    if (position.legal[0] === 'pass') position = rules.play(position, 'pass');
    search.abort();
    const own = (search = new AbortController());
    const { game, opening, turn, result, moves, black, white } = position;
    drawBoard();
    for (const id of ['error', 'lines', 'effort']) byId(id).replaceChildren();
    byId('position').value = position.position;
    const discs = game === 'othello' ? `, ${black.length} to ${white.length}` : '';
    byId('turn').textContent = result ? result + discs : `${opening ? `${opening}: ` : ''}${turn} to move`;
    byId('undo').disabled = moves.every((move) => move === 'pass');
    byId('stop').disabled = result !== null;
    if (result) return;

    const onProgress = (/** @type {Analysis} */ analysis) => own === search && drawAnalysis(analysis);
    onProgress(await worker.analyze(position, { time: 10, lines: 3, signal: own.signal, onProgress }));
    if (own === search) byId('stop').disabled = true;
  } catch (error) {
    showError(error);
  }
}

byId('form').onsubmit = (event) => {
  event.preventDefault();
  show(() => rules.position({ ...chosenGame(), position: byId('position').value }));
};
byId('game').onchange = () => show(() => rules.position(chosenGame()));
byId('stop').onclick = () => search.abort();
byId('undo').onclick = () => show(() => rules.undo(position.moves.at(-1) === 'pass' ? rules.undo(position) : position));
show(() => rules.position(chosenGame()));
