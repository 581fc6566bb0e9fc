/** Uses the page as people would. `.ci/agent-service` runs this, and sets the variables. */
import assert from 'node:assert/strict';
import { after, describe, it } from 'node:test';
import { chatTests } from './chat.mjs';
import { jobTests } from './jobs.mjs';
import { providerTests } from './provider.mjs';
import { restartTests } from './restarts.mjs';
import { Provider, Service } from './service.mjs';
import { browser, scriptErrors } from './tab.mjs';
import { userTests } from './users.mjs';

const scripted = new Service();
const provider = new Provider();
/** A second instance on the same database, with Anthropic's client. */
const second = new Service();

after(async () => {
  await Promise.all([browser.close(), scripted.stop(), second.stop()]);
  provider.stop();
});

describe('with the script', { concurrency: 4 }, async () => {
  await scripted.start();
  for (const tests of [jobTests, chatTests, userTests]) tests(scripted);
});
describe('across restarts', () => restartTests(scripted, second, provider));
describe('with a provider', () => providerTests(second, provider));
it('neither the page nor the service has logged an error', () => {
  // Spring AI closes a stopped reply while another thread reads it, and Reactor logs what OkHttp then throws.
  const unexpected = second.errors.filter(line => !line.includes('onErrorDropped'));
  assert.deepEqual([...scriptErrors, ...scripted.errors, ...unexpected], []);
});
