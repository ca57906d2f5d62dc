// A network's picture: nodes that glow with their level, and links that a firing runs down.

import { set, svg, wantsStillness } from './dom.js';

const [NODE_HEIGHT, ROW_HEIGHT, MARGIN, LONGEST_LABEL] = [46, 104, 44, 18];
/** The room between two columns: the first on a phone. */
const GAPS = [64, 150];
/** A larger picture than this scrolls, as its names would be too small to read. */
const LEAST_SCALE = 0.55;
const GREATEST_SCALE = 1.25;
/** A pulse takes its link's delay, but long enough to be seen. */
const LEAST_PULSE_MILLISECONDS = 350;

/** @typedef {[number, number]} Point */

/** @param {string} name */
const labelOf = (name) => (name.length > LONGEST_LABEL ? `${name.slice(0, LONGEST_LABEL - 1)}…` : name);

/**
 * The four points of a curve from one node's edge to another's.
 * @param {Point} from
 * @param {Point} to
 * @param {number} half a node's half width
 * @param {number} pitch from one column to the next
 * @returns {Point[]}
 */
function curve([x0, y0], [x1, y1], half, pitch) {
  const edge = NODE_HEIGHT / 2;
  if (x0 === x1 && y0 === y1)
    return [
      [x0 + 10, y0 - edge],
      [x0 + 38, y0 - 70],
      [x0 - 38, y0 - 70],
      [x0 - 10, y0 - edge],
    ];
  if (x1 <= x0)
    return [
      [x0, y0 + edge],
      [x0 - 30, y0 + 70],
      [x1 + 30, y1 + 70],
      [x1, y1 + edge],
    ];
  const [start, end, arrival] = [x0 + half, x1 - half, y1 + Math.max(-14, Math.min(14, (y0 - y1) / 14))];
  const [pull, arch] = [(end - start) * 0.45, x1 - x0 > 1.5 * pitch ? 56 : 0];
  return [
    [start, y0],
    [start + pull, y0 - arch],
    [end - pull, arrival + (y0 - y1) / 8 - arch],
    [end, arrival],
  ];
}

/** @param {Point[]} points */
function linkAlong([a, b, c, d]) {
  const path = `M${a}C${b} ${c} ${d}`;
  const angle = (Math.atan2(d[1] - c[1], d[0] - c[0]) * 180) / Math.PI;
  const [x, y] = [0, 1].map((axis) => (a[axis] + 3 * b[axis] + 3 * c[axis] + d[axis]) / 8);
  const parts = {
    wire: svg('path', { class: 'wire', d: path }),
    head: svg('path', { class: 'head', d: 'M1 0-10 5v-10z', transform: `translate(${d}) rotate(${angle})` }),
    pulse: svg('path', { class: 'pulse', d: path, pathLength: 1 }),
    weight: svg('text', { x, y }),
  };
  return { ...parts, group: svg('g', {}, ...Object.values(parts)) };
}

export class Graph {
  #root;
  #pick;
  /** What was drawn, which is drawn again only if that changes. */
  #shape = '';
  /** @type {SVGGElement[]} */
  #nodes = [];
  /** @type {ReturnType<typeof linkAlong>[]} */
  #links = [];

  /**
   * @param {HTMLElement} root
   * @param {(name: string) => unknown} pick
   */
  constructor(root, pick) {
    this.#root = root;
    this.#pick = pick;
  }

  /**
   * @param {Network} network
   * @param {string[]} gathered the nodes whose stimuli are waiting
   */
  show(network, gathered) {
    const { nodes, links } = network;
    const shape = JSON.stringify([
      this.#root.clientWidth,
      nodes.map((node) => [node.name, node.reward]),
      links.map((link) => [link.from, link.to]),
    ]);
    if (shape !== this.#shape) this.#build(network);
    this.#shape = shape;
    nodes.forEach(({ name, active, level, stimulus, gate }, index) => {
      const classes = ['node', active && 'active', stimulus < 0 && 'below', gathered.includes(name) && 'gathered'];
      const label = `${name}, ${active ? 'active' : 'at rest'}`;
      const { style } = set(this.#nodes[index], { class: classes.filter(Boolean).join(' '), 'aria-label': label });
      // The root keeps a fading node in sight until it has gone.
      style.setProperty('--level', `${Math.min(Math.sqrt(Math.abs(level)), 1)}`);
      style.setProperty('--filled', `${Math.min(Math.abs(stimulus / gate) || 0, 1)}`);
    });
    links.forEach(({ weight }, index) => {
      const link = this.#links[index];
      const isIdle = Math.abs(weight) < 0.005;
      set(link.group, { class: `link ${isIdle ? 'idle' : weight < 0 ? 'negative' : ''}` });
      set(link.wire, { 'stroke-width': 1.2 + 2.3 * Math.min(Math.abs(weight), 1) });
      link.weight.textContent = isIdle ? '' : `${Number(weight.toPrecision(2))}`.replace('-', '−');
    });
  }

  /**
   * Sends a pulse down the links of each node that has just fired.
   * @param {Network} network
   * @param {number} speed
   */
  pulse({ links, events }, speed) {
    if (wantsStillness()) return;
    const fired = new Set(events.filter(({ event }) => event === 'fire').map(({ node }) => node));
    links.forEach(({ from, weight, delay }, index) => {
      const duration = Math.max((1000 * delay) / speed, LEAST_PULSE_MILLISECONDS);
      if (fired.has(from) && weight !== 0) this.#links[index].pulse.animate({ strokeDashoffset: [0, -1] }, duration);
    });
  }

  /** @param {Network} network */
  #build({ nodes, links }) {
    const half = 24 + 4.4 * Math.max(...nodes.map(({ name }) => labelOf(name).length));
    const pitch = 2 * half + GAPS[Number(this.#root.clientWidth > 500)];
    /** @type {Map<string, Point>} */
    const centres = new Map(nodes.map(({ name, column, row }) => [name, [column * pitch, row * ROW_HEIGHT]]));
    const centre = (/** @type {string} */ name) => centres.get(name) ?? [0, 0];
    this.#links = links.map(({ from, to }) => linkAlong(curve(centre(from), centre(to), half, pitch)));
    this.#nodes = nodes.map((node) => this.#node(node, centre(node.name), half));

    const [right, bottom] = [0, 1].map((axis) => Math.max(...[...centres.values()].map((point) => point[axis])));
    const [left, top] = [half + 14, NODE_HEIGHT / 2 + MARGIN];
    const [width, height] = [right + 2 * left, bottom + 2 * top];
    const picture = svg('svg', {
      viewBox: `${-left} ${-top} ${width} ${height}`,
      role: 'group',
      'aria-label': 'The network',
    });
    picture.append(svg('g', { 'aria-hidden': 'true' }, ...this.#links.map((link) => link.group)), ...this.#nodes);
    picture.style.minWidth = `${LEAST_SCALE * width}px`;
    picture.style.minHeight = `${LEAST_SCALE * height}px`;
    picture.style.maxWidth = `${GREATEST_SCALE * width}px`;
    picture.style.margin = 'auto';
    this.#root.replaceChildren(picture);
  }

  /**
   * @param {NetworkNode} node
   * @param {Point} centre
   * @param {number} half
   */
  #node({ name, gate, reward }, centre, half) {
    const box = { x: -half, y: -NODE_HEIGHT / 2, width: 2 * half, height: NODE_HEIGHT, rx: 14 };
    const group = svg(
      'g',
      { role: 'button', tabindex: 0, transform: `translate(${centre})` },
      svg('title', {}, `${name} fires above ${gate}`),
      svg('rect', { class: 'body', ...box }),
      svg('rect', { class: 'glow', ...box }),
      svg('path', { class: 'meter', d: `M${14 - half} 15H${half - 14}`, pathLength: 1 }),
      svg('text', { y: -1 }, labelOf(name)),
      svg('text', { class: 'reward', y: NODE_HEIGHT / 2 + 11 }, reward > 0 ? 'rewards' : reward < 0 ? 'punishes' : ''),
    );
    group.onclick = () => this.#pick(name);
    group.onkeydown = (event) => {
      if (event.key !== 'Enter' && event.key !== ' ') return;
      event.preventDefault();
      this.#pick(name);
    };
    return group;
  }
}
