/** A provider that refuses, fails or hangs, and calls that may block for minutes. These run one after another. */
import assert from 'node:assert/strict';
import { it } from 'node:test';
import { Tab } from './tab.mjs';

export function providerTests(service, provider) {
  async function ask(t, behaviour) {
    await provider.behave(behaviour);
    const tab = await Tab.open(t, service, 'alice');
    await tab.send('Hello');
    return tab;
  }

  async function assertRetryWorks(tab) {
    await provider.behave('works');
    await tab.button('Retry').dblclick();
    await tab.said('All is well.');
    await tab.idle();
    assert.deepEqual(await tab.texts('.message, .reply, .draft, .retrying'), ['Hello', 'All is well.']);
    assert.ok(await tab.find('#failure').isHidden());
  }

  it('a message during a reply is shown at once, and Stop ends the reply and its command', async t => {
    const tab = await ask(t, 'calls');
    await tab.jobIs('bash_1', 'running');
    await provider.behave('works');
    await tab.send('Are you there?');
    await tab.find('#waiting .message', 'Are you there?').waitFor();
    await tab.screenshot('busy');

    await tab.click('Stop the reply');

    await tab.jobIs('bash_1', /^(aborted|killed)$/);
    await tab.said('All is well.');
    assert.deepEqual(await tab.texts('.message'), ['Hello', 'Are you there?']);
  });

  it("Background frees the agent, and a job's Stop tells it who stopped the job", async t => {
    const tab = await ask(t, 'calls');
    await tab.jobIs('bash_1', 'running');
    await provider.behave('works');
    await tab.click('Background');
    await tab.said('All is well.');
    await tab.click('Stop');
    await tab.find('.wake', 'killed by alice').waitFor();
    await tab.jobIs('bash_1', 'killed');
  });

  it('a refusal is shown as one, and the conversation goes on', async t => {
    const tab = await ask(t, 'refuses');
    await tab.find('.notice.refused').waitFor();
    await provider.behave('works');
    await tab.send('Something else');
    await tab.said('All is well.');
    await tab.screenshot('refused');
  });

  it('a failure is shown, also after a reload, and Retry answers the message once', async t => {
    const tab = await ask(t, 'fails');
    await tab.button('Retry').waitFor();
    await tab.page.reload();
    await tab.button('Retry').waitFor();
    assert.doesNotMatch(await tab.find('main').textContent(), /for the log alone/);
    await tab.screenshot('failed');
    await assertRetryWorks(tab);
  });

  for (const [behaviour, sign] of Object.entries({ hangs: '#stop', stalls: '.draft', overloaded: '.retrying' })) {
    it(`Stop ends the wait for a provider that ${behaviour.replace('over', 'is over')}, and Retry works`, async t => {
      const tab = await ask(t, behaviour);
      await tab.find(sign).waitFor();
      await tab.click('Stop the reply');
      await tab.find('#failure', 'stopped').waitFor();
      await assertRetryWorks(tab);
    });
  }
}
