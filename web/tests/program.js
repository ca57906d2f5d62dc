// Starting `dawnstone serve` and Chromium.

import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { chromium } from 'playwright-core';

const PROGRAM = process.env.DAWNSTONE ?? join(import.meta.dirname, '../../target/debug/dawnstone');

/** A server with an empty folder of its own, for its library and its token. */
export async function serve(...flags) {
  const folder = mkdtempSync(join(tmpdir(), 'dawnstone-'));
  const library = join(folder, 'library');
  const env = { ...process.env, XDG_STATE_HOME: folder, APPDATA: folder };

  async function start(port) {
    const child = spawn(PROGRAM, ['serve', '--port', port, '--json', '--library', library, ...flags], { env });
    const ended = once(child, 'exit');
    const failed = ended.then(() => Promise.reject(new Error(`the server did not start: ${child.stderr.read()}`)));
    const [line] = await Promise.race([once(createInterface(child.stdout), 'line'), failed]);
    const kill = () => {
      child.kill();
      return ended;
    };
    return { ...JSON.parse(line), pid: child.pid, kill };
  }

  let running = await start('0');
  const { url, link, token } = running;
  return {
    url,
    link,
    token,
    library,
    get pid() {
      return running.pid;
    },
    async ask(route, body) {
      const post = body && { method: 'POST', body: JSON.stringify(body) };
      return (await fetch(`${url}api/${route}`, { ...post, headers: { authorization: `token ${token}` } })).json();
    },
    async restart() {
      await running.kill();
      running = await start(new URL(url).port);
    },
    async stop() {
      await running.kill();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

export function launch() {
  const executablePath = execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim();
  const args = ['gpu', 'quic', 'background-networking', 'component-update', 'sync'].map((what) => `--disable-${what}`);
  return chromium.launch({ executablePath, args: [...args, '--no-first-run'] });
}
