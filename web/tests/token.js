import assert from 'node:assert/strict';
import { visit } from './visit.js';

const ONE_MOVE_FROM_A_WIN = '#play?position=e6f4e3f6g5d6e7f5';

for (const listen of ['127.0.0.1', '0.0.0.0']) {
  visit(
    `on ${listen}, the token is in no address, link, referrer or cookie, and a bookmark outlasts a restart`,
    '#networks',
    async ({ page, server, ...user }) => {
      const requests = [];
      const keep = (request) => requests.push(request.allHeaders());
      await page.goto('about:blank');
      page.on('request', keep);
      await page.goto(`${server.link}#explore?position=f5`);
      await user.says('reached this');
      page.off('request', keep);
      for (const { referer, cookie } of await Promise.all(requests))
        assert.ok(!`${referer} ${cookie}`.includes(server.token));

      await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
      await user.press('Copy link');
      await user.says('is copied');
      assert.equal(await page.evaluate(() => navigator.clipboard.readText()), page.url());
      assert.ok(page.url().startsWith(`${server.url}#explore`));

      await page.goto('about:blank');
      await server.restart();
      await page.goto(server.url + ONE_MOVE_FROM_A_WIN);
      await user.play('c5');
      await user.says('The game is now in your library of 1 game.');
    },
    { flags: ['--listen', listen] },
  );
}

visit('a link with a wrong token does not replace the right one', '', async (user) => {
  await user.says('Your move');
  await user.page.goto(`${user.server.url}?token=wrong${ONE_MOVE_FROM_A_WIN}`);
  await user.play('c5');
  await user.says('The game is now in your library');
});

visit(
  'without the token the page plays and analyses, and says what the rest needs',
  '',
  async (user) => {
    await user.says('Your games are not being saved.');
    await user.play('f5');
    await user.says(/^White played/);
    await user.follow('Analyse');
    await user.says(/Depth \d/);
    await user.follow('Explore');
    await user.says('reached this');
    await user.page.getByRole('radio', { name: 'Your library' }).check();
    await user.says('To see your library, open the link');
    await user.follow('Evolve');
    await user.says('To see and start runs, open the link');
  },
  { isGuest: true },
);

visit(
  'a game that was refused is not called saved, and is saved once the link is opened',
  ONE_MOVE_FROM_A_WIN,
  async (user) => {
    await user.play('c5');
    await user.says('The game is not saved.');
    assert.equal(await user.page.getByText('in your library of').count(), 0);

    const tab = await user.page.context().newPage();
    await tab.goto(user.server.link);
    await tab.getByText('You win').waitFor();
    await tab.close();
    await user.says('in your library of 1 game.');
    await user.page.getByText('Your games are not being saved.').waitFor({ state: 'hidden' });
  },
  { isGuest: true },
);
