// Measures the page's figures: `npm run bench -- [clicks] [crowd]`, with DAWNSTONE naming the program.

import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { launch, serve } from '../tests/program.js';

const CLICKS = 30;
const [CLIENTS, CROWD_SECONDS] = [20, 60];

const server = await serve();
const wants = (name) => process.argv.length === 2 || process.argv.includes(name);

function report(name, times) {
  times.sort((a, b) => a - b);
  const [median, worst] = [times[times.length >> 1], times.at(-1)].map((time) => time.toFixed(0));
  console.log(`${name}: median ${median} ms, worst ${worst} ms, of ${times.length}`);
}

/** In the page: the times from the next click to the frames that have drawn its stone, and the first scores. */
function timeNextClick(point) {
  const clicked = new Promise((resolve) => addEventListener('pointerup', resolve, { once: true }));
  const square = document.querySelector(`#study-board [data-point=${point}]`);
  const drawn = async (isThere) => {
    const { timeStamp } = await clicked;
    do await new Promise(requestAnimationFrame);
    while (!isThere());
    await new Promise((resolve) => setTimeout(resolve));
    return performance.now() - timeStamp;
  };
  const hasStone = () => square.dataset.stone;
  window.times = Promise.all([
    drawn(hasStone),
    drawn(() => hasStone() && document.querySelector('#study-board [data-tone]')),
  ]);
}

/** Each click comes while the engine is analysing the last position on every core. */
async function clicks(browser, game) {
  const [page, times] = [await browser.newPage({ viewport: { width: 1280, height: 800 } }), []];
  await page.goto(`${server.url}#analyse?game=${game}`);
  while (times.length < CLICKS) {
    await sleep(400);
    const best = page.locator('#study-board [data-tone=best]').first();
    if ((await page.locator('#analyse').getAttribute('aria-busy')) !== 'true' || !(await best.count())) {
      await page.getByRole('button', { name: 'New board' }).click();
      continue;
    }
    const point = await best.getAttribute('data-point');
    await page.evaluate(timeNextClick, point);
    await page.locator(`#study-board [data-point=${point}]`).click();
    times.push(await page.evaluate(() => window.times));
  }
  report(
    `${game}, click to stone`,
    times.map(([stone]) => stone),
  );
  report(
    `${game}, click to first scores`,
    times.map(([, scores]) => scores),
  );
  await page.close();
}

/** Each client asks for a minute's analysis, and leaves within a second of its first scores. */
async function crowd() {
  const memory = () => Math.round(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, 'utf8'))[1] / 1024);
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

try {
  if (wants('clicks')) {
    const browser = await launch();
    for (const game of ['othello', 'gomoku']) await clicks(browser, game);
    await browser.close();
  }
  if (wants('crowd')) await crowd();
} finally {
  await server.stop();
}
