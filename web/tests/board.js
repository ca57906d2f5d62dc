import assert from 'node:assert/strict';
import { visit } from './visit.js';

const SMALL_PHONE = { width: 375, height: 553 };

/** WCAG's relative luminance of an opaque `rgb(…)`. */
function luminance(color) {
  assert.match(color, /^rgb\(/);
  const channels = color.match(/\d+/g).map((byte) => byte / 255);
  const [red, green, blue] = channels.map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

visit('a legal move’s dot has a contrast of 3:1 with the board, in either theme', '#play', async (user) => {
  const felts = new Set();
  while (felts.size < 2) {
    const colors = await user
      .square('f5, empty, legal move')
      .evaluate((square) => [
        getComputedStyle(square.closest('.board').querySelector('rect')).fill,
        getComputedStyle(square, '::after').backgroundColor,
      ]);
    const [dark, light] = colors.map(luminance).sort((a, b) => a - b);
    assert.ok((light + 0.05) / (dark + 0.05) >= 3, `${colors}`);
    assert.ok(!felts.has(colors[0]));
    felts.add(colors[0]);
    await user.press('Switch between light and dark');
  }
});

visit(
  'long names leave the whole board on a phone’s screen',
  '#analyse',
  async (user) => {
    await user.stopEngine();
    const name = 'Wolfeschlegelsteinhausenbergerdorff'.repeat(3);
    await user.paste(`(;GM[2]PB[${name}]PW[${name}];B[f5])`);
    await user.page.locator('#study-board').getByText(name).first().waitFor();
    const { x, width } = await user.square('h1').boundingBox();
    assert.ok(x + width <= 390);
    assert.equal(await user.page.evaluate(() => document.documentElement.scrollWidth), 390);
  },
  { viewport: { width: 390, height: 740 } },
);

visit(
  'on a small phone the result is in sight with the board, whose winning five is marked',
  '#play?game=gomoku&position=h8a1i8a3j8a5k8a7',
  async (user) => {
    await user.says('Your move');
    await user.play('l8');
    await user.says('You win');
    const status = await user.page.locator('#play-status .status').boundingBox();
    const tabs = await user.page.locator('#tabs').boundingBox();
    assert.equal(await user.page.evaluate(() => scrollY), 0);
    assert.ok(status.y + status.height <= tabs.y, `${status.y} + ${status.height}`);
    const five = await user.page.locator('[data-five]').evaluateAll((all) => all.map(({ dataset }) => dataset.point));
    assert.deepEqual(five, ['h8', 'i8', 'j8', 'k8', 'l8']);
  },
  { viewport: SMALL_PHONE },
);

visit(
  'a first touch on a small point aims and a second plays, while a mouse plays at once',
  '#analyse?game=gomoku&position=h8',
  async (user) => {
    await user.stopEngine();
    await user.page.evaluate(() => scrollTo(0, 0));
    await user.shows('h8, black');
    const session = await user.page.context().newCDPSession(user.page);
    async function touch(point) {
      const { x, y, width } = await user.square(`${point},`).boundingBox();
      const touchPoints = [{ x: x + width / 2, y: y + width / 2 }];
      await session.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints });
      await session.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
    }
    for (const point of ['c3', 'i9']) {
      await touch(point);
      await user.shows(`${point}, empty, touch again to play`);
    }
    await touch('i9');
    await user.shows('i9, white');
    await user.play('j8');
    await user.hasAddress(/position=h8i9j8$/);
    await session.detach();
  },
  { viewport: SMALL_PHONE },
);

visit(
  'a long name leaves room for the other player’s on a phone',
  '#analyse',
  async (user) => {
    await user.paste(`(;GM[2]PB[${'Annabelle '.repeat(11)}]PW[Bob Smith];B[f5])`);
    const name = user.page.locator('#study-board').getByText('Bob Smith');
    assert.ok(await name.evaluate((span) => span.clientWidth > 0 && span.clientWidth >= span.scrollWidth));
  },
  { viewport: SMALL_PHONE, isEngineOff: true },
);
