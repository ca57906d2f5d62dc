// Measures the page's figures: `npm run bench -- [othello] [gomoku] [tree] [crowd] [stalls]`, with DAWNSTONE naming
// the program. TREE may name an SGF file of Gomoku, to be opened in place of a made-up tree.

import { readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { launch, serve } from '../tests/program.js';

const TITLES = { othello: 'Othello', gomoku: 'Gomoku' };
const CLICKS = 30;
const TREE_MOVES = 30_000;
const [CLIENTS, CROWD_SECONDS] = [20, 60];

const [STALLED_CLIENTS, UPLOAD_BYTES] = [200, 30 << 20];

const server = await serve();
const wants = (name) => process.argv.length === 2 || process.argv.includes(name);

/** The server's resident memory in MB: now, or with `VmHWM` at its peak. */
function memory(key = 'VmRSS') {
  const status = readFileSync(`/proc/${server.pid}/status`, 'utf8');
  return Math.round(new RegExp(`${key}:\\s*(\\d+)`).exec(status)[1] / 1024);
}

/** Prints a line of JSON for `benches/speed`, with the times in seconds. */
function report(name, milliseconds) {
  console.log(JSON.stringify({ name, samples: milliseconds.map((time) => time / 1000) }));
}

/** In the page: the times from the next click to the painting of its stone, and of the first scores. */
function timeNextClick(square) {
  const clicked = new Promise((resolve) => addEventListener('pointerup', resolve, { once: true }));
  const board = square.closest('[role=grid]');
  const painted = async (isThere) => {
    const { timeStamp } = await clicked;
    await new Promise((resolve, reject) => {
      setTimeout(reject, 5000, new Error('the click had no effect'));
      const observer = new MutationObserver(() => isThere() && resolve(observer.disconnect()));
      observer.observe(board, { subtree: true, attributes: true });
    });
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    return performance.now() - timeStamp;
  };
  const hasStone = () => square.dataset.stone;
  window.times = {
    stone: painted(hasStone),
    scores: painted(() => hasStone() && board.querySelector('[data-tone]')),
  };
}

/** Clicks at a person's pace, and keeps out of the page's way until the stone is there. */
async function click(page, square) {
  await square.evaluate(timeNextClick);
  await square.hover();
  await sleep(150);
  await page.mouse.down();
  await sleep(60);
  await page.mouse.up();
  await sleep(250);
  return page.evaluate(() => window.times.stone);
}

/** Each click comes while the engine is analysing the last position on every core. */
async function analysing(page, game) {
  const [stones, scores] = [[], []];
  await page.goto(`${server.link}#analyse?game=${game}`);
  while (stones.length < CLICKS) {
    await page.locator('#study-board [data-tone]').first().waitFor();
    const point = await page.evaluate(
      () => document.querySelector('main:has([aria-busy=true]) #study-board [data-tone=best]')?.dataset.point,
    );
    if (point) {
      stones.push(await click(page, page.locator(`#study-board [data-point=${point}]`)));
      scores.push(await page.evaluate(() => window.times.scores));
    } else {
      await page.getByRole('button', { name: 'New board' }).click();
      await sleep(300);
    }
  }
  report(`${TITLES[game]}, analysing: from a click to the stone`, stones);
  report(`${TITLES[game]}, analysing: from a click to the first scores`, scores);
}

/** Each click sets the strongest level thinking, and is then taken back. */
async function playing(page, game, point) {
  const stones = [];
  await page.goto(`${server.link}#play?game=${game}&player=level-10`);
  while (stones.length < CLICKS / 2) {
    await page.getByText('You are black.').waitFor();
    stones.push(await click(page, page.locator(`#play-board [data-point=${point}]`)));
    await page.getByRole('button', { name: 'Undo' }).click();
  }
  report(`${TITLES[game]}, against level 10: from a click to the stone`, stones);
}

/** A tree in which three replies follow each move, as far as `TREE_MOVES` go, and every tenth has a comment. */
function madeUpTree() {
  const [letters, texts] = ['abcdefghijklmno', []];
  for (let index = TREE_MOVES; index > 0; index--) {
    const depth = Math.floor(Math.log(2 * index + 1) / Math.log(3) + 1e-9);
    const point = letters[depth] + letters[(index % 3) + 6 * (depth % 2)];
    const replies = [1, 2, 3].map((reply) => texts[3 * index + reply] ?? '').join('');
    texts[index] = `(;${depth % 2 ? 'B' : 'W'}[${point}]${index % 10 ? '' : `C[Comment ${index}]`}${replies})`;
  }
  return `(;GM[4]SZ[15]${texts.slice(1, 4).join('')})`;
}

/** In the page: the time from the next such event to the painting of the next change to the list of moves. */
function timeNext(type) {
  const began = new Promise((resolve) => addEventListener(type, resolve, { once: true, capture: true }));
  window.time = began.then(async ({ timeStamp }) => {
    await new Promise((resolve) => {
      const observer = new MutationObserver(() => resolve(observer.disconnect()));
      observer.observe(document.getElementById('study-moves'), { childList: true });
    });
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    return performance.now() - timeStamp;
  });
}

/** Opens a large tree, steps through it and comments on it, with the engine off. */
async function tree(page) {
  const buffer = process.env.TREE ? readFileSync(process.env.TREE) : Buffer.from(madeUpTree());
  const timed = async (count, type, act) => {
    const times = [];
    while (times.length < count) {
      await sleep(300);
      await page.evaluate(timeNext, type);
      await act(times.length);
      times.push(await page.evaluate(() => window.time));
    }
    return times;
  };
  await page.goto(`${server.link}#analyse?game=gomoku&position=h8`);
  await page.getByRole('switch').uncheck();
  const open = () => page.getByLabel('Open file').setInputFiles({ name: 'tree.sgf', mimeType: 'text/plain', buffer });
  report('A large tree: from opening its file to its moves', await timed(5, 'change', open));
  await page.keyboard.press('Home');
  const step = (done) => page.keyboard.press(done % 10 < 5 ? 'ArrowRight' : 'ArrowLeft');
  report('A large tree: from a key to the next move', await timed(CLICKS, 'keydown', step));
  await page.keyboard.press('ArrowRight');
  await page.getByLabel('Comment', { exact: true }).focus();
  report('A large tree: typing a letter of a comment', await timed(10, 'keydown', () => page.keyboard.press('x')));
  await page.reload();
  await page.locator('#study-moves button').first().waitFor();
  report('A large tree: reloading the page', [await page.evaluate(() => performance.now())]);
}

/** Each client asks for a minute's analysis, and leaves within a second of its first scores. */
async function crowd() {
  const [end, samples, errors] = [Date.now() + 1000 * CROWD_SECONDS, [], []];
  let analyses = 0;
  const client = async (_, number) => {
    const [game, position] = number % 2 ? ['othello', 'f5d6c3'] : ['gomoku', 'h8i9'];
    while (Date.now() < end) {
      const leaving = new AbortController();
      const body = JSON.stringify({ position, time: 60, lines: 3 });
      try {
        const response = await fetch(`${server.url}api/${game}/analyze`, {
          method: 'POST',
          body,
          signal: leaving.signal,
        });
        const first = new TextDecoder().decode((await response.body.getReader().read()).value);
        if (!response.ok || !first.includes('"best"')) throw new Error(first);
        analyses += 1;
      } catch (error) {
        errors.push(error.message);
      }
      await sleep(1000 * Math.random());
      leaving.abort();
    }
  };
  const sampling = setInterval(() => samples.push(memory()), 10_000);
  await Promise.all(Array.from({ length: CLIENTS }, client));
  clearInterval(sampling);
  await sleep(500);
  console.log(`${CLIENTS} clients: ${analyses} analyses, ${errors.length} errors`, ...new Set(errors));
  console.log(`memory every 10 s: ${samples.join(', ')} MB; at the end ${memory()} MB`);
  console.log(`searches half a second after the last client left: ${(await server.ask('status')).searches}`);
}

/** Each client sends all of an upload but its last byte. Meanwhile another asks for a position, and sends a file. */
async function stalls() {
  const head = `POST /api/othello/read HTTP/1.1\r\nHost: localhost\r\nContent-Length: ${UPLOAD_BYTES}\r\n\r\n`;
  const nearlyAll = Buffer.alloc(UPLOAD_BYTES - 1, ' ');
  const { hostname, port } = new URL(server.url);
  const clients = Array.from({ length: STALLED_CLIENTS }, () => connect(port, hostname).on('error', () => {}));
  for (const client of clients) for (const part of [head, nearlyAll]) client.write(part);
  const time = async (route, body) => {
    const began = performance.now();
    const response = await fetch(`${server.url}api/othello/${route}`, { method: 'POST', body });
    const answer = await response.text();
    if (!response.ok) throw new Error(answer);
    return performance.now() - began;
  };
  const [positions, uploads] = [[], []];
  const file = Buffer.from('(;GM[2];B[f5])'.padEnd(UPLOAD_BYTES, '\n'));
  while (uploads.length < 5) {
    await sleep(1500);
    positions.push(await time('position', '{}'));
    uploads.push(await time('read?format=sgf', file));
  }
  for (const client of clients) client.destroy();
  report(`${STALLED_CLIENTS} stalled uploads: answering a position`, positions);
  report(`${STALLED_CLIENTS} stalled uploads: reading a whole one`, uploads);
  console.log(JSON.stringify({ name: 'peak memory', samples: [memory('VmHWM') * 2 ** 20] }));
}

try {
  if (wants('stalls')) await stalls();
  if (wants('othello') || wants('gomoku')) {
    const browser = await launch();
    for (const [game, point] of Object.entries({ othello: 'f5', gomoku: 'h8' })) {
      for (const measure of wants(game) ? [analysing, playing] : []) {
        const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
        await measure(page, game, point);
        await page.close();
      }
    }
    await browser.close();
  }
  if (wants('tree')) {
    const browser = await launch();
    await tree(await browser.newPage({ viewport: { width: 1280, height: 800 } }));
    await browser.close();
  }
  if (wants('crowd')) await crowd();
} finally {
  await server.stop();
}
