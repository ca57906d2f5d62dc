import assert from 'node:assert/strict';
import { visit } from './visit.js';

const MARKUP = '<img src=x id=planted>';

visit('a bad paste, file or address names its cause, and keeps the game', '#analyse?position=f5d6', async (user) => {
  await user.stopEngine();
  await user.shows('d6, white, last move');
  await user.paste('f5 d6 a1');
  await user.says('move 3: a1 is illegal: it flips no disc');
  await user.drop('picture.png', [137, 80, 78, 71, 0, 0, 1]);
  await user.says('picture.png: this is not a text file');
  await user.drop('games.txt', 'f5f6\nf5f5\n');
  await user.says('games.txt: line 2: move 2: f5 is illegal');
  await user.page.goto(`${user.server.url}#analyse?position=z9`);
  await user.says('"z9" is not a move');
  await user.shows('d6, white, last move');
  await user.hasAddress(/position=f5d6$/);
});

visit('a bad file leaves the user in Play, and a good one opens from any part', '#play?position=f5d6', async (user) => {
  await user.shows('d6, white, last move');
  await user.drop('games.txt', 'f5f5');
  await user.says('games.txt: line 1: move 2: f5 is illegal');
  assert.match(user.page.url(), /#play.*position=f5d6/);
  await user.follow('Networks');
  await user.says('A dog that learns');
  await user.drop('games.txt', 'c4e3');
  await user.hasAddress(/#analyse.*position=c4e3$/);
});

visit('names from files stay text', '#analyse', async (user) => {
  await user.stopEngine();
  await user.shows('f5');
  await user.drop(`${MARKUP}.sgf`, `(;GM[2]PB[${MARKUP}]EV[${MARKUP}];B[f5])(;GM[2]PW[${MARKUP}];B[e6])`);
  await user.page.locator('#study-board').getByText(MARKUP).waitFor();
  await user.page.locator('#occasion').getByText(MARKUP).waitFor();
  await user.follow('Networks');
  await user.says('A dog that learns');
  await user.drop('network.toml', `# ${MARKUP}\n[nodes."${MARKUP}"]`);
  await user.press(`${MARKUP}, at rest`);
  await user.page.locator('#events').getByText(MARKUP).waitFor();
  await user.drop('bad.toml', '[nodes.A]\ngate_t = nan');
  await user.says('bad.toml: line 2: gate_t is NaN');
  assert.equal(await user.page.locator('#graph [role=button]').count(), 1);
  assert.equal(await user.page.locator('#planted').count(), 0);
});

visit('a stopped server gets a plain message, and the game stays', '#play?position=f5d6', async (user) => {
  await user.shows('c3, empty, legal move');
  await user.server.stop();
  await user.square('c3').click();
  await user.says('The server has stopped');
  await user.shows('d6, white, last move');
});

visit(
  'every part fits a phone, in either theme',
  '#play?game=gomoku&size=22&position=h8i9',
  async (user) => {
    const background = () => user.page.evaluate(() => getComputedStyle(document.documentElement).backgroundColor);
    const dark = await background();
    await user.press('Switch between light and dark');
    assert.notEqual(await background(), dark);
    const signs = {
      Play: 'Your move',
      Analyse: /Depth \d/,
      Review: 'Blunders',
      Explore: 'no games',
      Evolve: 'Start a run',
      Networks: 'A dog',
    };
    for (const [part, sign] of Object.entries(signs)) {
      await user.follow(part);
      await user.says(sign);
      assert.equal(await user.page.evaluate(() => document.documentElement.scrollWidth), 360, part);
    }
  },
  { viewport: { width: 360, height: 740 }, colorScheme: 'dark' },
);
