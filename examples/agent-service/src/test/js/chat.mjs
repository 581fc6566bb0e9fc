/** Messages, drafts and conversations. */
import assert from 'node:assert/strict';
import { it } from 'node:test';
import { inBackground } from './jobs.mjs';
import { Tab } from './tab.mjs';

export function chatTests(service) {
  it('Delete asks first, stops the jobs, and empties the conversation in every tab', async t => {
    const tab = await Tab.open(t, service, 'alice');
    await tab.send(inBackground('sleep 603'));
    const other = await tab.another(tab.hash);
    await other.said("I'll be woken");
    const row = tab.find('#conversations > div', 'sleep 603');
    await tab.click('Delete the conversation', row);
    await tab.screenshot('delete');
    await tab.click('Keep');
    assert.equal(await row.count(), 1);

    await tab.click('Delete the conversation', row);
    await tab.click('Delete');

    await row.waitFor({ state: 'detached' });
    for (const each of [tab, other]) await each.find('#welcome').waitFor();
    assert.doesNotMatch(await (await tab.page.request.get(`${service.url}/api/waits`)).text(), /sleep 603/);
  });

  it('a draft stays with its conversation', async t => {
    const tab = await Tab.open(t, service, 'alice');
    await tab.field.fill('Half a thought');
    await tab.begin();
    await tab.page.waitForFunction(() => document.querySelector('textarea').value === '');
    await tab.page.goBack();
    await tab.page.waitForFunction(() => document.querySelector('textarea').value === 'Half a thought');
  });

  it('a message whose answer was lost on the way back is kept, and counts once when sent again', async t => {
    const tab = await Tab.open(t, service, 'alice');
    await tab.page.route('**/messages?*', route => route.fetch().then(() => route.abort()), { times: 1 });
    await tab.send('Hello');
    await tab.find('#problem', 'The service cannot be reached.').waitFor();
    assert.equal(await tab.field.inputValue(), 'Hello');

    await Promise.all([tab.page.waitForResponse('**/messages?*'), tab.field.press('Enter')]);
    await tab.send('Run echo next');

    await tab.said('next');
    assert.deepEqual(await tab.texts('.message'), ['Hello', 'Run echo next']);
  });

  it('eight tabs work at once', async t => {
    const tabs = [await Tab.open(t, service, 'alice')];
    while (tabs.length < 8) tabs.push(await tabs[0].another(tabs[0].hash));
    await tabs.at(-1).send('Hello');
    for (const tab of tabs) await tab.said('I am a script');
  });
}
