/** A browser's tab on the page, with the steps that a person takes there. */
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { chromium } from 'playwright-core';

const { CHROMIUM, SCREENSHOTS, SERVICE_DIRECTORY } = process.env;
export const WIDE = { width: 1200, height: 720 };
export const NARROW = { width: 390, height: 780 };
export const scriptErrors = [];
export const browser = await chromium.launch({ executablePath: CHROMIUM, args: ['--disable-gpu', '--disable-quic'] });

export const inWorkspace = (user, file) => join(SERVICE_DIRECTORY, `workspaces/user-${user}`, file);

/** Returns how many lines a command has added to a file of the user's. */
export const linesIn = (user, file) =>
  existsSync(inWorkspace(user, file)) ? readFileSync(inWorkspace(user, file), 'utf8').match(/\n/g).length : 0;

export class Tab {
  #clicked = 0;

  constructor(service, page) {
    Object.assign(this, { service, page });
    page.setDefaultTimeout(90_000);
    page.on('pageerror', error => scriptErrors.push(error.message));
  }

  /** Opens the page in a browser of its own, which closes after the test, and signs a user in if one is named. */
  static async open(test, service, user, hash = '') {
    const context = await browser.newContext({ viewport: WIDE, locale: 'en-GB', reducedMotion: 'reduce' });
    test.after(() => context.close());
    const tab = new Tab(service, await context.newPage());
    await tab.page.goto(`${service.url}/${hash}`);
    if (user) await tab.signIn(user);
    return tab;
  }

  get hash() {
    return new URL(this.page.url()).hash;
  }

  /** Opens a further tab in the same browser. */
  async another(hash = '') {
    const tab = new Tab(this.service, await this.page.context().newPage());
    await tab.page.goto(`${this.service.url}/${hash}`);
    return tab;
  }

  async signIn(user, password = this.service.passwords[user]) {
    await this.page.getByLabel('User').fill(user);
    await this.page.getByLabel('Password').fill(password);
    await this.click('Sign in');
    if (password === this.service.passwords[user]) await this.find('#user', user).waitFor({ state: 'attached' });
  }

  async send(text) {
    await this.field.fill(text);
    await this.field.press('Enter');
  }

  async begin(text) {
    const before = this.hash;
    await this.click('New conversation');
    await this.page.waitForURL(url => url.hash !== before);
    await this.find('#welcome').waitFor();
    if (text) await this.send(text);
  }

  get field() {
    return this.page.getByLabel('Message', { exact: true });
  }

  button(name, within = this.page) {
    return within.getByRole('button', { name, exact: true });
  }

  /** Clicks at a person's pace, since the page takes two quick clicks in one place for a double click. */
  async click(name, within) {
    await setTimeout(Math.max(0, this.#clicked + 600 - Date.now()));
    await this.button(name, within).click();
    this.#clicked = Date.now();
  }

  find(selector, hasText) {
    return this.page.locator(selector, { hasText });
  }

  texts(selector) {
    return this.find(selector).allTextContents();
  }

  job(id) {
    return this.find(`.job[data-job=${id}]`);
  }

  jobIs(id, state) {
    return this.job(id).locator('.pill').getByText(state, { exact: true }).waitFor();
  }

  said(text) {
    return this.find('.reply', text).first().waitFor();
  }

  idle() {
    return this.find('#transcript[aria-busy=false]').waitFor();
  }

  /** Posts as the page does, and returns the status of a refusal. */
  post(path) {
    return this.page.evaluate(to => import('./api.js').then(({ post }) => post(to)).then(() => 200, error => error.status), path);
  }

  /** Checks that the page fits both screens, and keeps a picture of each if asked to. */
  async screenshot(name) {
    for (const [size, viewport] of Object.entries({ narrow: NARROW, wide: WIDE })) {
      await this.page.setViewportSize(viewport);
      const overflowing = await this.page.evaluate(() =>
        [...document.querySelectorAll('html, nav, main, aside, .board')].filter(part => part.scrollWidth > part.clientWidth).length);
      assert.equal(overflowing, 0, `${name} is too wide for a ${size} screen`);
      if (SCREENSHOTS) await this.page.screenshot({ path: join(SCREENSHOTS, `${name}-${size}.png`) });
    }
  }
}
