// What every browser test has: a server, a page, and words for what is on the board.

import assert from 'node:assert/strict';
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

/**
 * A test that opens `address` with the printed link, or without it as a guest. It also fails on a script error, a
 * breach of the page's policy, or an outside request.
 */
export function visit(name, address, body, options = {}) {
  const { viewport = { width: 1100, height: 660 }, colorScheme = 'light', isGuest = false, flags = [] } = options;
  test(name, async () => {
    const server = await serve('--threads', '1', ...flags);
    try {
      await page.setViewportSize(viewport);
      await page.emulateMedia({ colorScheme });
      await page.goto((isGuest ? server.url : server.link) + address);
      await body({ page, server, ...wordsFor(page) });
      assert.deepEqual(faults.splice(0), []);
    } finally {
      await server.stop();
    }
  });
}

function wordsFor(page) {
  /** A square, by what a screen reader is told of it. */
  const square = (label) => page.locator(`[role=grid]:visible [aria-label^="${label}"]`).last();
  const shows = (label) => square(label).waitFor();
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
