// A board of either game, as a grid of labelled buttons. It shows what it is given, and knows no rule.

import { html, set, svg, wantsStillness } from './dom.js';
import { other } from './variant.js';
import { capital } from './words.js';

/** @typedef {{text: string, tone: 'plain' | 'best' | 'fault' | Color, label: string}} Mark */
/** @typedef {Pick<Position, 'black' | 'white' | 'turn'> & Partial<Position>} Shown */

/** @type {Record<string, [number, number]>} */
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** A finger often misses a point that is narrower than this, so its first touch there only aims. */
const FINGER_PIXELS = 44;

/**
 * The names of a board's points, row by row from the top. Gomoku counts its rows from the bottom.
 * @param {Variant} variant
 */
export function rowsOf({ game, size }) {
  const lines = [...Array(size).keys()];
  return lines.map((y) => lines.map((x) => String.fromCharCode(97 + x) + (game === 'othello' ? y + 1 : size - y)));
}

/**
 * A line of play, as numbered stones.
 * @param {string[]} line
 * @param {Color} turn
 * @returns {Map<string, Mark>}
 */
export function numbered(line, turn) {
  const stones = line.map((point, index) => ({ point, tone: index % 2 ? other(turn) : turn }));
  return new Map(
    stones
      .filter(({ point }) => point !== 'pass')
      .map(({ point, tone }, index) => [
        point,
        { text: `${index + 1}`, tone, label: `${tone} ${index + 1} of the line` },
      ]),
  );
}

/**
 * The lines, star points and coordinates, in units of a square.
 * @param {Variant} variant
 * @param {number} margin
 */
function ruling(variant, margin) {
  const { size } = variant;
  const [rows, isOthello, width] = [rowsOf(variant), variant.game === 'othello', size + 2 * margin];
  const [low, high] = isOthello ? [0, size] : [0.5, size - 0.5];
  const lines = Array.from({ length: high - low + 1 }, (_, index) => low + index);
  const inset = isOthello ? 2 : size > 11 ? 3.5 : 2.5;
  const ends = size > 7 ? [inset, size - inset] : [];
  const stars = ends.flatMap((x) => ends.map((y) => [x, y])).concat(size % 2 ? [[size / 2, size / 2]] : []);
  const [before, after] = [-margin * (isOthello ? 0.5 : 0.42), size + margin * 0.42];
  return svg(
    'svg',
    { viewBox: `${-margin} ${-margin} ${width} ${width}`, 'aria-hidden': 'true' },
    svg('rect', { width: size, height: size }),
    svg('path', { d: lines.map((at) => `M${low} ${at}H${high}M${at} ${low}V${high}`).join('') }),
    ...stars.map(([cx, cy]) => svg('circle', { cx, cy, r: width / 170 })),
    ...rows.flatMap((row, index) => [
      svg('text', { x: before, y: index + 0.5 }, row[0].slice(1)),
      svg('text', { x: index + 0.5, y: isOthello ? before : after }, row[index][0]),
    ]),
  );
}

/** @param {HTMLElement} square */
function turnOver(square) {
  if (!wantsStillness())
    square.firstElementChild?.animate({ scale: ['0.1 1', '1 1'] }, { duration: 240, easing: 'ease-out' });
}

export class Board {
  #frame = html('div');
  #sides = html('div', { class: 'sides' });
  /** @type {Map<string, HTMLButtonElement>} */
  #buttons = new Map();
  /** @type {Variant | undefined} */
  #variant;
  /** @type {Shown} */
  #shown = { black: [], white: [], turn: 'black' };
  /** @type {Map<string, Mark>} */
  #marks = new Map();
  /** @type {Record<string, string>} */
  #labels = {};
  /** The point that a second touch would play. */
  #aim = '';
  #isTouched = false;
  /** What each button shows. @type {WeakMap<HTMLElement, string>} */
  #looks = new WeakMap();
  #pick;

  /**
   * @param {HTMLElement} root
   * @param {(point: string) => unknown} pick
   */
  constructor(root, pick) {
    this.#pick = pick;
    root.append(this.#sides, this.#frame);
    // A click leaves the focus off the board, so that the arrow keys go on stepping through the game.
    this.#frame.onmousedown = (event) => {
      event.preventDefault();
      if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    };
    // Safari says that every click is a mouse's.
    this.#frame.onpointerdown = (event) => (this.#isTouched = event.pointerType === 'touch');
  }

  /**
   * Shows a position, with no marks or labels.
   * @param {Variant} variant
   * @param {Shown} shown
   * @param {Occasion} names
   */
  show(variant, shown, names = {}) {
    if (variant.game !== this.#variant?.game || variant.size !== this.#variant.size) this.#build(variant);
    if (shown.position !== this.#shown.position || !shown.legal?.length) this.#aim = '';
    this.#shown = shown;
    this.#labels = {};
    this.#frame.dataset.turn = shown.legal?.length ? shown.turn : '';
    const side = (/** @type {Color} */ color) =>
      html(
        'div',
        { class: color === shown.turn && !shown.result && 'to-move' },
        html('i', { class: `chip ${color}`, role: 'img', 'aria-label': color }),
        html('span', {}, names[color] || capital(color)),
        html('b', {}, variant.game === 'othello' ? `${shown[color].length}` : ''),
      );
    this.#sides.replaceChildren(side('black'), side('white'));
    this.mark(new Map());
  }

  /** @param {Map<string, Mark>} marks */
  mark(marks) {
    this.#marks = marks;
    this.#draw();
  }

  /**
   * Shows an annotator's labels, by their points, until the next position. Marks come and go beside them.
   * @param {Record<string, string>} labels
   */
  label(labels = {}) {
    this.#labels = labels;
    this.#draw();
  }

  #draw() {
    const shown = this.#shown;
    set(this.#frame, { 'data-aim': this.#aim || false });
    // Gomoku has too many legal moves to be worth marking.
    const dotted = this.#variant?.game === 'othello' ? shown.legal : [];
    const [black, white, legal, forbidden, five] = [shown.black, shown.white, dotted, shown.forbidden, shown.five].map(
      (points) => new Set(points),
    );
    const last = shown.moves?.findLast((move) => move !== 'pass');
    for (const [point, button] of this.#buttons) {
      const stone = black.has(point) ? 'black' : white.has(point) && 'white';
      const mark = this.#marks.get(point);
      const tag = this.#labels[point] ?? '';
      const facts = [
        point,
        stone || 'empty',
        point === last && 'last move',
        legal.has(point) && 'legal move',
        forbidden.has(point) && 'forbidden',
        five.has(point) && 'winning line',
        point === this.#aim && 'touch again to play',
        tag && `label ${tag}`,
        mark?.label,
      ];
      const label = facts.filter(Boolean).join(', ');
      // Scores change many times a second, and most squares do not.
      const look = `${label} ${mark?.tone} ${mark?.text}`;
      if (this.#looks.get(button) === look) continue;
      this.#looks.set(button, look);
      if (stone && this.#variant?.game === 'othello' && (button.dataset.stone ?? stone) !== stone) turnOver(button);
      set(button, {
        'aria-label': label,
        'data-stone': stone,
        'data-last': point === last,
        'data-legal': legal.has(point),
        'data-forbidden': forbidden.has(point),
        'data-five': five.has(point),
        'data-aimed': point === this.#aim,
        'data-tone': mark?.tone,
      });
      const [, markText, tagText] = button.children;
      markText.textContent = mark?.text ?? '';
      tagText.textContent = tag;
    }
  }

  /**
   * @param {string} point
   * @param {boolean} isImprecise whether the press may have been meant for a neighbour
   */
  #press(point, isImprecise) {
    const isMove = this.#variant?.game === 'gomoku' && this.#shown.legal?.includes(point);
    this.#aim = isMove && isImprecise && point !== this.#aim ? point : '';
    this.#draw();
    if (!this.#aim) this.#pick(point);
  }

  /** @param {Variant} variant */
  #build(variant) {
    this.#variant = variant;
    this.#aim = '';
    this.#buttons.clear();
    const [rows, middle] = [rowsOf(variant), Math.floor(variant.size / 2)];
    const cell = (/** @type {string} */ point, /** @type {number} */ x, /** @type {number} */ y) => {
      const attributes = { type: 'button', tabindex: x === middle && y === middle ? 0 : -1, 'data-point': point };
      const layers = ['stone', 'mark', 'tag'].map((name) => html('span', { class: name }));
      const button = html('button', attributes, ...layers);
      // A click that comes from the keyboard or a screen reader has a `detail` of 0.
      button.onclick = ({ detail }) =>
        this.#press(point, detail > 0 && this.#isTouched && button.offsetWidth < FINGER_PIXELS);
      button.onkeydown = (event) => {
        const step = STEPS[event.key];
        if (!step || event.altKey) return;
        event.preventDefault();
        const next = this.#buttons.get(rows[y + step[1]]?.[x + step[0]]) ?? button;
        [button.tabIndex, next.tabIndex] = [-1, 0];
        next.focus();
      };
      this.#buttons.set(point, button);
      return html('div', { role: 'gridcell' }, button);
    };
    const grid = html(
      'div',
      { role: 'grid', 'aria-label': `${capital(variant.game)} board` },
      ...rows.map((row, y) => html('div', { role: 'row' }, ...row.map((point, x) => cell(point, x, y)))),
    );
    const margin = variant.size / (variant.game === 'othello' ? 22 : 26);
    this.#frame.className = `board ${variant.game}`;
    this.#frame.style.setProperty('--size', `${variant.size}`);
    this.#frame.style.setProperty('--margin', `${margin}`);
    this.#frame.replaceChildren(ruling(variant, margin), grid);
  }
}
