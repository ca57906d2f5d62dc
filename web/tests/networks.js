import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { visit } from './visit.js';

const TRAINED = 'After 50 episodes it earns 100%';

/** The events so far, the oldest first. */
const events = async (page) =>
  (await page.locator('#events li').allTextContents()).map((row) => row.replace(/^.* s/, '')).reverse();

visit('a click fires a node, and its activation spreads and fades', '#networks', async (user) => {
  await user.page.getByRole('radio', { name: 'Fast' }).check();
  await user.press('bark, at rest');
  await user.page.locator('#events li', { hasText: 'tiredfades' }).waitFor();
  assert.deepEqual(await events(user.page), ['barkfires', 'tiredfires', 'barkfades', 'tiredfades']);
  await user.page.getByRole('button', { name: 'tired, at rest' }).waitFor();
});

/** Training is random, so it is given a seed with which the dog learns. */
async function train(user) {
  const seeded = (route) => route.continue({ postData: { ...route.request().postDataJSON(), seed: 1 } });
  await user.page.route('**/networks/learn', seeded, { times: 1 });
  await user.says('It earns 0%');
  await user.press('Train 50 episodes');
  await user.says(TRAINED);
}

async function saved(user) {
  const [file] = await Promise.all([user.page.waitForEvent('download'), user.press('Save')]);
  return { name: file.suggestedFilename(), text: readFileSync(await file.path(), 'utf8') };
}

visit('the dog barks when its senses fire together, and the page says why not otherwise', '#networks', async (user) => {
  await user.says('It earns 0%');
  await user.press('Fire all senses');
  await user.says('Train it, and then');
  await train(user);
  for (const sense of ['hungry', 'no_food', 'owner']) {
    await user.press(`${sense}, at rest`);
    await user.page.getByRole('button', { name: `${sense}, active` }).waitFor();
  }
  await user.says('These senses fired at different times.');

  await user.press('Reset');
  await user.says(/^0\.0 s$/);
  await user.press('Pause');
  for (const sense of ['hungry', 'no_food', 'owner']) await user.press(`${sense}, at rest`);
  await user.press('Fire together');
  await user.page.locator('#events li', { hasText: 'barkfires' }).waitFor();
});

visit('the card follows a dog that unlearns', '#networks', async (user) => {
  await train(user);
  await user.page.getByRole('radio', { name: 'Fast' }).check();
  await user.page.getByLabel('Rewards change the links').check();
  await user.press('Fire all senses');
  await user.says('It now earns 0%');
  await user.page.reload();
  await user.says('It now earns 0%');
});

visit(
  'training outlasts another network, a reload, a restart and a tab, until it is forgotten',
  '#networks',
  async (user) => {
    await train(user);
    await user.page.getByLabel('Load', { exact: true }).selectOption('twice');
    await user.hasAddress(/network=twice/);
    await user.page.getByLabel('Load', { exact: true }).selectOption('dog');
    await user.says(TRAINED);
    await user.server.restart();
    await user.page.reload();
    await user.says(TRAINED);
    await (await user.openTab('#networks')).says(TRAINED);

    user.page.once('dialog', (dialog) => dialog.accept());
    await user.press('Forget');
    await user.says('It earns 0%');
  },
);

visit('a file is reset, kept and saved as it was opened, whatever becomes of it', '#networks', async (user) => {
  const path = join(user.server.library, 'bell.toml');
  mkdirSync(user.server.library);
  writeFileSync(path, 'stimuli = [{ node = "ring" }]\nnodes.ring = {}');
  await user.says('A dog that learns');
  await user.page.getByLabel('Open a network file').setInputFiles(path);
  await user.page.getByRole('button', { name: 'ring, active' }).waitFor();
  writeFileSync(path, 'spoilt');
  await user.press('Pause');
  await user.press('Reset');
  await user.page.getByRole('button', { name: 'Pause' }).waitFor();
  await user.page.locator('#events li', { hasText: '0.00 sringfires' }).waitFor();
  await user.page.reload();
  await user.page.getByRole('button', { name: 'ring, active' }).waitFor();

  await user.page.route('**/networks/read', (route) => route.abort(), { times: 1 });
  await user.page.getByLabel('Load', { exact: true }).selectOption('twice');
  await user.says('The server has stopped');
  assert.equal(await user.page.locator('#example :checked').textContent(), 'bell.toml');
  const { name, text } = await saved(user);
  assert.equal(name, 'bell.toml');
  assert.match(text, /nodes\.ring/);
  await user.press('Try again');
  await user.hasAddress(/network=twice/);
  await user.page.locator('#networks-kept').getByText('bell.toml').click();
  await user.page.getByRole('button', { name: 'ring, active' }).waitFor();
});

visit('a click or a test that did not reach the server can be tried again', '#networks', async (user) => {
  await user.says('It earns 0%');
  await user.page.route('**/networks/score', (route) => route.abort(), { times: 1 });
  await user.press('Train 50 episodes');
  await user.says('The network could not be tested.');
  await user.press('Try again');
  await user.says('After 50 episodes');

  await user.page.route('**/networks/run', (route) => route.abort(), { times: 1 });
  await user.press('roll, at rest');
  await user.press('Try again');
  await user.page.locator('#events li', { hasText: 'rollfires' }).waitFor();
});
