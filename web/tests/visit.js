// What every browser test has: a server, a page, and words for what is on the board.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, test } from 'node:test';
import { launch, serve } from './program.js';

const browser = await launch();
after(() => browser.close());

// The tests share a tab, since a new one costs more than most of them. Each has its own server, and so its own origin.
const context = await browser.newContext({ reducedMotion: 'reduce' });
const page = await context.newPage();
const faults = [];
page.setDefaultTimeout(60_000);
page.on('pageerror', (error) => faults.push(error.message));
page.on('console', (message) => /Content Security|Trusted/.test(message.text()) && faults.push(message.text()));
page.on('request', (request) => !/^(blob:)?http:\/\/127\.0\.0\.1:/.test(request.url()) && faults.push(request.url()));

const origins = new Set();

/** A port that came again would bring an earlier test's stored work with it. */
async function serveAfresh(flags) {
  const server = await serve('--threads', '1', ...flags);
  if (origins.has(server.url)) return server.stop().then(() => serveAfresh(flags));
  origins.add(server.url);
  return server;
}

/** A second tab. `prepare` runs in it before the page does. */
async function openTab(url, prepare) {
  const tab = await context.newPage();
  tab.on('pageerror', (error) => faults.push(error.message));
  if (prepare) await tab.addInitScript(prepare);
  await tab.goto(url);
  return { page: tab, ...wordsFor(tab) };
}

/**
 * A test that opens `address` with the printed link, or without it as a guest. It also fails on a script error, a
 * breach of the page's policy, or an outside request.
 */
export function visit(name, address, body, options = {}) {
  const { viewport = { width: 1100, height: 660 }, colorScheme = 'light', isGuest = false, flags = [] } = options;
  test(name, async () => {
    const server = await serveAfresh(flags);
    try {
      await page.setViewportSize(viewport);
      await page.emulateMedia({ colorScheme });
      await page.goto((isGuest ? server.url : server.link) + address);
      const user = { page, server, ...wordsFor(page), openTab: (hash, prepare) => openTab(server.url + hash, prepare) };
      if (options.isEngineOff) await user.stopEngine();
      await body(user);
      assert.deepEqual(faults.splice(0), []);
    } finally {
      await page.unrouteAll();
      for (const tab of context.pages()) if (tab !== page) await tab.close();
      await server.stop();
    }
  });
}

function wordsFor(page) {
  /** A square, by what a screen reader is told of it. */
  const square = (label) => page.locator(`[role=grid]:visible [aria-label^="${label}"]`).last();
  const shows = (label) => square(label).waitFor();
  const comment = page.getByLabel('Comment', { exact: true });
  return {
    square,
    shows,
    press: (name) => page.getByRole('button', { name, exact: true }).click(),
    follow: (name) => page.getByRole('link', { name, exact: true }).click(),
    says: (text) => page.getByText(text).filter({ visible: true }).first().waitFor(),
    hasAddress: (pattern) => page.waitForURL(pattern),
    /** For tests that need no scores, and should leave the processor to the browser. */
    stopEngine: () => page.getByRole('switch').uncheck(),
    async play(...points) {
      for (const point of points) {
        await square(`${point}, empty`).click();
        await page.locator(`[role=grid]:visible [data-point=${point}][data-stone]`).waitFor();
      }
    },
    /** Takes the first legal square until the game is over. */
    async playOut() {
      const [legal, over] = [
        page.locator('[role=grid]:visible [data-legal]').first(),
        page.getByText(/^(You win|.* wins|A draw)$/),
      ];
      for (await legal.or(over).waitFor(); !(await over.isVisible()); await legal.or(over).waitFor()) {
        const point = await legal.getAttribute('data-point');
        await legal.click();
        await page.locator(`[role=grid]:visible [data-point=${point}][data-stone]`).waitFor();
      }
    },
    move: (name) => page.locator('#study-moves').getByRole('button', { name, exact: true }),
    async comment(text) {
      await page.locator('#comment[placeholder]').waitFor();
      await comment.fill(text);
      await comment.blur();
    },
    hasComment: (text) =>
      eventually(async () => {
        const shown = await comment.inputValue();
        return text instanceof RegExp ? text.test(shown) : text === shown;
      }),
    async exported(format, encoding = 'utf8') {
      await page.getByLabel('Format').selectOption(format);
      const [file] = await Promise.all([
        page.waitForEvent('download'),
        page.getByRole('button', { name: 'Export' }).click(),
      ]);
      return readFileSync(await file.path(), encoding);
    },
    async paste(text) {
      await page.getByLabel('Moves, a board or a game').fill(text);
      await page.getByRole('button', { name: 'Load' }).click();
    },
    async drop(name, bytes) {
      const dataTransfer = await page.evaluateHandle(
        ([name, bytes]) => {
          const transfer = new DataTransfer();
          transfer.items.add(new File([new Uint8Array(bytes)], name));
          return transfer;
        },
        [name, [...Buffer.from(bytes)]],
      );
      await page.dispatchEvent('main', 'drop', { dataTransfer });
    },
  };
}

/** Waits for something outside the page to come true. */
export async function eventually(isTrue) {
  for (const began = Date.now(); !(await isTrue()); await new Promise((resolve) => setTimeout(resolve, 50))) {
    assert.ok(Date.now() - began < 60_000, `it never came true that ${isTrue}`);
  }
}
