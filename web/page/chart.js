// Line charts, drawn again at whatever width they are given.

import { html, svg } from './dom.js';
import { compact } from './words.js';

/**
 * @typedef {object} Plot
 * @property {string} label what it shows, for a screen reader
 * @property {{name?: string, tone: string, points: Points}[]} lines
 * @property {(y: number) => string} format
 * @property {number[]} [ticks] the heights that are ruled, from the foot to the top; by default, round ones
 * @property {number} [length] where the horizontal axis ends, if the lines have yet to get there
 * @property {number} [level] the first line is filled with black above this height, and with white below
 * @property {{x: number, y: number, tone: string}[]} [dots]
 * @property {number} [cursor]
 * @property {(x: number) => unknown} [pick]
 */

const MARGIN = { left: 36, right: 8, top: 6, bottom: 20 };

/**
 * Round numbers, from `low` or below to `high` or above.
 * @param {number} low
 * @param {number} high
 */
function roundTicks(low, high, leastStep = 0.01) {
  const rough = Math.max((high - low) / 4, leastStep);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.floor(low / step);
  return Array.from({ length: Math.max(Math.ceil(high / step) - first, 1) + 1 }, (_, index) => (first + index) * step);
}

export class Chart {
  #picture = svg('svg', { role: 'img' });
  #legend = html('p', { class: 'legend' });
  /** @type {Plot | undefined} */
  #plot;

  /** @param {HTMLElement} root */
  constructor(root) {
    root.append(this.#picture, this.#legend);
    new ResizeObserver(() => this.#plot && this.draw(this.#plot)).observe(this.#picture);
  }

  /** @param {Plot} plot */
  draw(plot) {
    this.#plot = plot;
    const { width, height } = this.#picture.getBoundingClientRect();
    const points = plot.lines.flatMap((line) => line.points);
    const [xs, ys] = [0, 1].map((axis) => (points.length ? points.map((point) => point[axis]) : [0, 1]));
    const ticks = plot.ticks ?? roundTicks(Math.min(...ys), Math.max(...ys));
    const [first, low, high] = [Math.min(...xs), ticks[0], ticks[ticks.length - 1]];
    const last = Math.max(plot.length ?? 0, first + 1, ...xs);
    const [left, right, top, bottom] = [MARGIN.left, width - MARGIN.right, MARGIN.top, height - MARGIN.bottom];
    if (right <= left) return;
    const across = (/** @type {number} */ x) => left + ((x - first) / (last - first)) * (right - left);
    const up = (/** @type {number} */ y) => bottom - ((y - low) / (high - low)) * (bottom - top);
    const path = (/** @type {Points} */ line) =>
      line.map(([x, y], at) => `${at ? 'L' : 'M'}${across(x)} ${up(y)}`).join('');

    const { level, cursor } = plot;
    this.#picture.ariaLabel = plot.label;
    this.#picture.replaceChildren(
      ...ticks.flatMap((y) => [
        svg('path', { class: 'rule', d: `M${left} ${up(y)}H${right}` }),
        svg('text', { x: left - 6, y: up(y) + 4, 'text-anchor': 'end' }, plot.format(y)),
      ]),
      ...roundTicks(first, last, 1)
        .filter((x) => x >= first && x <= last)
        .map((x) => svg('text', { x: across(x), y: height - 4, 'text-anchor': 'middle' }, compact(x))),
      ...(level === undefined
        ? []
        : [
            svg('path', { class: 'ground', d: `M${left} ${top}H${right}V${bottom}H${left}z` }),
            svg('path', { class: 'ahead', d: path(area(plot.lines[0].points, level, Math.max)) }),
            svg('path', { class: 'behind', d: path(area(plot.lines[0].points, level, Math.min)) }),
          ]),
      ...plot.lines.map((line) =>
        svg('path', { class: `line ${line.tone}`, d: `${path(line.points)}${line.points.length ? 'h0' : ''}` }),
      ),
      ...(cursor === undefined ? [] : [svg('path', { class: 'cursor', d: `M${across(cursor)} ${top}V${bottom}` })]),
      ...(plot.dots ?? []).map(({ x, y, tone }) =>
        svg('circle', { class: `dot ${tone}`, cx: across(x), cy: up(y), r: 4.5 }),
      ),
    );
    this.#legend.replaceChildren(
      ...plot.lines.flatMap(({ name, tone }) => (name ? html('span', { class: tone }, name) : [])),
    );
    this.#picture.onclick = ({ clientX }) => {
      const share = (clientX - this.#picture.getBoundingClientRect().left - left) / (right - left);
      plot.pick?.(Math.round(first + Math.min(Math.max(share, 0), 1) * (last - first)));
    };
  }
}

/**
 * The outline of what lies between a line and `level`, on the `side` that is kept.
 * @param {Points} line
 * @param {number} level
 * @param {(y: number, level: number) => number} side
 * @returns {Points}
 */
function area(line, level, side) {
  return line.flatMap(([x, y], index) => {
    const [nextX, nextY] = line[index + 1] ?? [x, y];
    /** @type {Points} */
    const outline = [[x, side(y, level)]];
    if (index === 0) outline.unshift([x, level]);
    if ((y - level) * (nextY - level) < 0) outline.push([x + ((nextX - x) * (level - y)) / (nextY - y), level]);
    if (index === line.length - 1) outline.push([x, level]);
    return outline;
  });
}
