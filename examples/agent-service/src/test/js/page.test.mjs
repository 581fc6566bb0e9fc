/** Uses the page as people would. `.ci/agent-service` runs this, and sets the variables. */
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { chromium } from 'playwright-core';
import { Service } from './service.mjs';

const { SERVICE, SERVICE_DIRECTORY, CHROMIUM, SCREENSHOTS } = process.env;
const WIDE = { width: 1200, height: 680 };
const NARROW = { width: 390, height: 780 };
const BUILD_LINES = 30;

const service = new Service(SERVICE, SERVICE_DIRECTORY);
const workspace = join(SERVICE_DIRECTORY, 'workspaces/user-alice');
const scriptErrors = [];
let browser;
let page;

before(async () => {
  await service.start();
  browser = await chromium.launch({ executablePath: CHROMIUM, args: ['--disable-gpu', '--disable-quic'] });
  page = await visit();
  await screenshot('sign-in');
  await signIn(page, 'alice');
});

after(async () => {
  await browser?.close();
  await service.stop();
  assert.deepEqual([...scriptErrors, ...service.errors], []);
});

test('a slow build is handed off, its wake comes unasked, and the deploy waits for approval', async () => {
  await page.getByText('Scripted model, not an AI').waitFor();
  await screenshot('welcome');
  await click('Build it, then deploy');
  await job('bash_1').getByText('[2/30] Compiling').waitFor();
  await job('bash_1').getByText('in the background').waitFor();
  await said("I'll be woken when it ends");
  await screenshot('handed-off');
  await page.setViewportSize(NARROW);
  await click('Jobs (1)');
  await job('bash_1').getByRole('button', { name: 'Stop' }).waitFor();
  await screenshot('jobs');
  await page.reload();

  await said('The build passed.');
  assert.deepEqual(await page.locator('.wake code').allTextContents(), ['bash_1']);
  await job('bash_2').getByText('needs approval').waitFor();
  assert.match(await page.locator('.approval pre').textContent(), /"\.\/deploy\.sh production"/);
  assert.ok(!existsSync(join(workspace, 'deploys.log')));
  await page.locator('[data-figure=share]', { hasText: /^[1-9]\d%$/ }).waitFor();
  await page.locator('[data-figure=saved]', { hasText: /^[1-9]/ }).waitFor();
  await screenshot('approval');

  await click('Approve');
  await said('It is deployed.');
  assert.equal(readFileSync(join(workspace, 'deploys.log'), 'utf8').match(/\n/g).length, 1);
  assert.equal(await page.locator('.approval').count(), 0);
});

for (const signal of ['SIGTERM', 'SIGKILL']) {
  test(`a build outlives a ${signal} of the service, its wake comes once, and the deploy follows`, async () => {
    await begin('Build it, then deploy');
    await job('bash_1').getByText('[1/30]').waitFor();
    await said("I'll be woken when it ends");
    await send(page, 'Are you there?');
    await said('I am a script');
    await page.locator('#transcript[aria-busy=false]').waitFor();

    await service.stop(signal);
    await page.getByText('Reconnecting…').waitFor();
    assert.equal(await page.locator('.wake').count(), 0, 'the build ended before the service did');
    await service.start();

    await said('The build passed.');
    await job('bash_1').getByText('done', { exact: true }).waitFor();
    await job('bash_1').getByText('BUILD SUCCESS').waitFor();
    const steps = (await job('bash_1').locator('pre').textContent()).match(/(?<=^\[)\d+(?=\/)/gm).map(Number);
    assert.deepEqual(steps, Array.from({ length: BUILD_LINES }, (_, index) => index + 1));
    await click('Approve');
    await said('It is deployed.');
    assert.equal(await page.locator('.wake code', { hasText: 'bash_1' }).count(), 1);
    assert.deepEqual(await page.locator('.message').allTextContents(), ['Build it, then deploy', 'Are you there?']);
  });
}

test('Background frees the agent, and Stop tells it who stopped the job', async () => {
  await begin('Run sleep 600');
  await click('Background');
  await said("I'll be woken when it ends");
  await click('Stop');
  await said('killed by alice');
  await job('bash_1').getByText('killed').waitFor();
});

test('a call that waits for approval is handed off, and does not run if it is refused', async () => {
  await begin('Run touch refused && ./deploy.sh staging');
  await said('That needs your approval.');
  await click('Refuse');
  await said('refused by alice');
  assert.ok(!existsSync(join(workspace, 'refused')));
});

test('markup in a message, a command, an approval and output stays text', async () => {
  const markup = '<i class=planted>x</i>';
  await begin(`Run echo '${markup}'; ./deploy.sh staging`);
  await page.locator('.approval').getByText(markup).waitFor();
  assert.equal(await page.locator('.planted').count(), 0);
  await click('Approve');
  await said('It is deployed.');
  for (const place of ['.message', '.job code', '.job pre', '.step code', '.step pre', 'nav a']) {
    await page.locator(place, { hasText: markup }).first().waitFor({ state: 'attached' });
  }
  assert.equal(await page.locator('.planted').count(), 0);
});

test("another user, at the same address, neither sees nor approves anything of Alice's", async () => {
  await begin('Deploy');
  await page.locator('.approval').waitFor();
  const bobs = await visit(page.url());
  const api = `${service.url}/api/chats/${new URL(page.url()).hash.slice(1)}`;
  assert.equal((await bobs.request.get(`${api}/events`)).status(), 401);
  await signIn(bobs, 'bob');

  const approve = () => import('./api.js').then(({ post }) => post(`api/chats/${location.hash.slice(1)}/jobs/bash_1/approve`));
  await assert.rejects(bobs.evaluate(approve), /not running here/);
  await send(bobs, 'Run ls');
  await bobs.locator('.reply', { hasText: 'build.sh' }).waitFor();
  assert.deepEqual(await bobs.locator('.message, nav a').allTextContents(), ['Run ls', 'Run ls']);
  assert.doesNotMatch(await bobs.locator('.job pre').textContent(), /deploys\.log/);

  assert.equal((await page.request.post(`${api}/jobs/bash_1/approve`)).status(), 403, 'without the CSRF token');
  await click('Refuse');
  await said('refused by alice');
});

test("a command can read neither the passwords nor another user's workspace", async () => {
  const others = [join(SERVICE_DIRECTORY, 'users.properties'), join(workspace, '../user-bob/build.sh')];
  assert.ok(others.every(existsSync));
  await begin(`Run cat ${others.join(' ')}`);
  await job('bash_1').getByText('exit code 1').waitFor();
  for (const file of others) await job('bash_1').getByText(`${file}: No such file`).waitFor();
});

test('a request that was under way does not undo signing out', async () => {
  const cookie = (await page.context().cookies()).map(({ name, value }) => `${name}=${value}`).join('; ');
  await click('Sign out');
  await page.locator('#sign-in').waitFor();
  await page.request.get(`${service.url}/api/chats`, { headers: { cookie } });
  assert.equal((await page.request.get(`${service.url}/api/chats`)).status(), 401);
});

test('a wrong password and a blank message are refused with the reason', async () => {
  const tab = await visit();
  await signIn(tab, 'alice', 'wrong');
  await tab.getByRole('alert').getByText('The user or the password is wrong.').waitFor();
  await signIn(tab, 'alice');
  await send(tab, '  ');
  await tab.getByRole('alert').getByText('The message is blank.').waitFor();
});

async function visit(url = service.url) {
  const tab = await (await browser.newContext({ viewport: WIDE, locale: 'en-GB' })).newPage();
  tab.setDefaultTimeout(90_000);
  tab.on('pageerror', error => scriptErrors.push(error.message));
  await tab.goto(url);
  await tab.locator('#sign-in').waitFor();
  return tab;
}

async function signIn(tab, user, password = service.passwords[user]) {
  await tab.getByLabel('User').fill(user);
  await tab.getByLabel('Password').fill(password);
  await tab.getByRole('button', { name: 'Sign in' }).click();
  if (password === service.passwords[user]) await tab.locator('#app').waitFor();
}

async function send(tab, text) {
  await tab.getByLabel('Message').fill(text);
  await tab.keyboard.press('Enter');
}

async function begin(text) {
  await click('New conversation');
  await page.locator('#welcome').waitFor();
  await send(page, text);
}

function click(name) {
  return page.getByRole('button', { name, exact: true }).click();
}

function job(id) {
  return page.locator(`.job[data-job=${id}]`);
}

function said(text) {
  return page.locator('.reply', { hasText: text }).first().waitFor();
}

/** Checks that the page fits both screens, and keeps a picture of each if asked to. */
async function screenshot(name) {
  for (const [size, viewport] of Object.entries({ narrow: NARROW, wide: WIDE })) {
    await page.setViewportSize(viewport);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), viewport.width);
    if (SCREENSHOTS) await page.screenshot({ path: join(SCREENSHOTS, `${name}-${size}.png`) });
  }
}
