// The example page, from a server that only hands out files.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname } from 'node:path';
import { after, test } from 'node:test';
import { chromium } from 'playwright-core';

const TYPES = { '.html': 'text/html', '.css': 'text/css', '.js': 'text/javascript', '.wasm': 'application/wasm' };
const ISOLATION = { 'cross-origin-opener-policy': 'same-origin', 'cross-origin-embedder-policy': 'require-corp' };

const executablePath = execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim();
const args = ['gpu', 'quic', 'background-networking', 'component-update', 'sync'].map((what) => `--disable-${what}`);
const browser = await chromium.launch({ executablePath, args: [...args, '--no-first-run'] });
after(() => browser.close());

async function serveFiles(headers) {
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, 'http://localhost');
    const file = await readFile(new URL(`..${pathname}`, import.meta.url)).catch(() => undefined);
    response.writeHead(file ? 200 : 404, { 'content-type': TYPES[extname(pathname)] ?? 'text/plain', ...headers });
    response.end(file);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server;
}

for (const isIsolated of [false, true]) {
  test(`the example analyses both games, on a page that is ${isIsolated ? '' : 'not '}isolated`, async (context) => {
    const server = await serveFiles(isIsolated ? ISOLATION : {});
    const page = await browser.newPage();
    context.after(() => page.close().then(() => server.close()));
    const faults = [];
    let workers = 0;
    page.setDefaultTimeout(60_000);
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('worker', () => workers++);
    await page.goto(`http://127.0.0.1:${server.address().port}/example/index.html`);

    await page.click('#board [name=f5]');
    await page.getByText('white to move').waitFor();
    await page.locator('#lines tr').nth(2).waitFor();
    await page.click('#stop');
    await page.locator('#stop:disabled').waitFor();

    await page.fill('#position', 'f5f5');
    await page.press('#position', 'Enter');
    assert.match(await page.textContent('#error'), /f5 is illegal/);

    await page.selectOption('#game', 'renju');
    await page.fill('#position', 'h8 a1 i8 a2 j8 o1');
    await page.press('#position', 'Enter');
    await page.locator('#lines tr').first().getByText('win in 3').waitFor();

    // With shared memory a stop keeps the worker, and so its transposition table.
    assert.equal(workers === 1, isIsolated);
    assert.deepEqual(faults, []);
  });
}
