// Starting `dawnstone serve` and Chromium.

import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { chromium } from 'playwright-core';

const PROGRAM = process.env.DAWNSTONE ?? join(import.meta.dirname, '../../target/debug/dawnstone');

/** A server with an empty folder of its own. */
export async function serve(...flags) {
  const folder = mkdtempSync(join(tmpdir(), 'dawnstone-'));
  const child = spawn(PROGRAM, ['serve', '--port', '0', '--json', '--library', folder, ...flags]);
  const ended = once(child, 'exit');
  const failed = ended.then(() => Promise.reject(new Error(`the server did not start: ${child.stderr.read()}`)));
  const [line] = await Promise.race([once(createInterface(child.stdout), 'line'), failed]);
  const { url } = JSON.parse(line);
  return {
    url,
    pid: child.pid,
    async ask(route, body) {
      return (await fetch(`${url}api/${route}`, body && { method: 'POST', body: JSON.stringify(body) })).json();
    },
    async stop() {
      child.kill();
      await ended;
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

export function launch() {
  const executablePath = execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim();
  const args = ['gpu', 'quic', 'background-networking', 'component-update', 'sync'].map((what) => `--disable-${what}`);
  return chromium.launch({ executablePath, args: [...args, '--no-first-run'] });
}
