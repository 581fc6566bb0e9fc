/** Jobs, approvals and waits. */
import assert from 'node:assert/strict';
import { it } from 'node:test';
import { NARROW, Tab, WIDE, linesIn } from './tab.mjs';

/** A command that needs approval because it names the deploy script, and that adds a line to a file. */
export const guarded = file => `Run echo deploy.sh >>${file}`;

export const inBackground = command => `Call bash ${JSON.stringify({ command, run_in_background: true })}`;

export function jobTests(service) {
  it('a slow build is handed off, its wake comes unasked, and the deploy waits for approval', async t => {
    const tab = await Tab.open(t, service, 'alice');
    await tab.find('#model', 'Scripted model, not an AI').waitFor();
    await tab.screenshot('welcome');
    await tab.click('Build it, then deploy');
    await tab.job('bash_1').getByText('[2/30] Compiling').waitFor();
    await tab.said("I'll be woken when it ends");
    await tab.jobIs('bash_1', 'in the background');
    await tab.find('#unpaid', 'A saving counts once').waitFor();
    assert.doesNotMatch(await tab.find('#ledger').textContent(), /[-−]\d/);
    await tab.screenshot('handed-off');
    await tab.page.reload();

    await tab.said('The build passed.');
    assert.deepEqual(await tab.texts('.wake code'), ['bash_1']);
    await tab.jobIs('bash_2', 'needs approval');
    assert.deepEqual(await tab.texts('#approvals pre'), ['./deploy.sh production']);
    assert.deepEqual(await tab.texts('#approvals dt'), ['tool', 'wait', 'timeout']);
    assert.equal(linesIn('alice', 'deploys.log'), 0);
    await tab.find('[data-figure=share]', /^[1-9]\d$/).waitFor();
    await tab.find('[data-figure=refreshSavings]', /^[1-9]/).waitFor();
    await tab.find('#conversations > :has([aria-current=true]) .pill').waitFor();
    await tab.screenshot('approval');

    await tab.page.setViewportSize(NARROW);
    await tab.click('Jobs (1)');
    await tab.screenshot('jobs');
    await tab.page.setViewportSize(NARROW);
    await tab.click('Approve', tab.job('bash_2'));
    await tab.click('Chat');
    await tab.said('It is deployed.');
    assert.equal(linesIn('alice', 'deploys.log'), 1);
    assert.equal(await tab.find('main .approval, .job .approval').count(), 0);
  });

  it('an operator sees every wait with its cost, stops one, and answers an approval', async t => {
    const bob = await Tab.open(t, service, 'bob');
    const operator = await Tab.open(t, service, 'operator');
    const wait = text => operator.find('.wait', text);
    await bob.send('Remind me in 2 hours');
    await bob.begin(inBackground('sleep 601'));
    const sleeping = bob.hash;
    await bob.begin(guarded('by-operator'));
    await wait('sleep 601').locator('.cost b', { hasText: /^[1-9]/ }).waitFor();
    await bob.begin('Check it on CI');

    await wait('Checks on the CI server').filter({ hasText: 'bob' }).getByText('A webhook').waitFor();
    assert.match(await wait('7200 s').textContent(), /bob.*A timer.*until.*\d+ s.*since/s);
    await wait('by-operator').getByText('Approval').waitFor();
    await operator.screenshot('waits');
    await operator.click('Stop', wait('sleep 601'));
    await wait('sleep 601').waitFor({ state: 'detached' });
    await (await bob.another(sleeping)).said('killed by operator');

    await operator.find('#lists a', 'Approvals').click();
    const card = operator.find('#approval-list .approval', 'by-operator');
    await card.getByText('for bob').waitFor();
    await operator.screenshot('approvals');
    await operator.click('Approve', card);
    await card.waitFor({ state: 'detached' });
    await bob.find('nav a', 'by-operator').click();
    await bob.jobIs('bash_1', 'done');
    assert.equal(linesIn('bob', 'by-operator'), 1);
  });

  it('a webhook and a timer each wake the agent', async t => {
    const tab = await Tab.open(t, service, 'alice');
    await tab.click('Check it on CI');
    await tab.said("I'll be woken");
    await tab.send('Remind me in 9 seconds');

    for (const text of ['All 128 checks passed.', 'The time has come.']) {
      await tab.said(text);
      await tab.find('.job pre', text).waitFor();
    }
    assert.match((await tab.texts('.wake code')).join(), /ci_1/);
    await tab.screenshot('woken');
  });

  it('a command that is refused, fails, times out or cannot start says so, and so does the agent', async t => {
    const tab = await Tab.open(t, service, 'alice');
    await tab.send(guarded('refused'));
    await tab.click('Refuse');
    await tab.jobIs('bash_1', 'not run');
    await tab.job('bash_1').getByText('It was refused by alice.').waitFor();
    await tab.said('Nothing was run. It was refused by alice.');
    assert.equal(linesIn('alice', 'refused'), 0);

    await tab.send('Run echo BUILD SUCCESS; echo Deployed; exit 3');
    await tab.jobIs('bash_2', 'exit code 3');
    await tab.said('exited with code 3');
    await tab.send('Run echo Deployed');
    await tab.jobIs('bash_3', 'done');
    await tab.send('Call bash {"command": "echo Deployed; sleep 60", "timeout": 1}');
    await tab.jobIs('bash_4', 'timed out');
    await tab.said('timed out');
    await tab.send('Call bash {"command": "echo Deployed", "cwd": "missing"}');
    await tab.jobIs('bash_5', /^(not run|failed)$/);
    await tab.job('bash_5').getByText('missing').waitFor();
    await tab.find('.reply', 'This is what happened').nth(4).waitFor();
    assert.doesNotMatch((await tab.texts('.reply')).join(), /It is deployed|build passed/);
    await tab.screenshot('outcomes');
  });

  it('a double click approves one call, and sends one suggestion', async t => {
    const tab = await Tab.open(t, service, 'alice');
    await tab.page.setViewportSize({ ...WIDE, height: 1000 });
    await tab.button('Run ls -l').dblclick();
    await tab.said('build.sh');
    for (const file of ['first', 'other']) await tab.send(inBackground(`echo deploy.sh >>${file}`));
    await tab.find('.reply', 'That needs approval').nth(1).waitFor();

    // The second click comes when the other card has moved under the pointer.
    const last = tab.find('#approvals .approval').last();
    await tab.button('Approve', last).hover();
    const box = await tab.button('Approve', last).boundingBox();
    for (const clickCount of [1, 2]) {
      await tab.page.mouse.down({ clickCount });
      await tab.page.mouse.up({ clickCount });
      await tab.jobIs('bash_3', 'done');
      assert.deepEqual(await tab.button('Approve').boundingBox(), box);
    }

    await tab.click('Refuse');
    await tab.jobIs('bash_2', 'not run');
    assert.deepEqual([linesIn('alice', 'first'), linesIn('alice', 'other')], [0, 1]);
    assert.equal(await tab.find('.message', 'Run ls -l').count(), 1);
  });

  it('markup stays text, and an approval spells out what cannot be seen', async t => {
    const tab = await Tab.open(t, service, 'alice');
    const markup = '<i class=planted>x</i>';
    await tab.send(`Run echo '${markup}' deploy.sh\n: "\u202e"`);
    assert.equal(await tab.find('#approvals pre').textContent(), `echo '${markup}' deploy.sh\n: "\\u{202e}"`);
    await tab.find('#approval-list pre', markup).waitFor({ state: 'attached' });
    await tab.find('#lists a', 'Waits').click();
    await tab.find('.wait code', markup).waitFor();
    assert.equal(await tab.find('.planted').count(), 0);
    await tab.page.goBack();
    await tab.click('Approve');
    for (const place of ['.message', '.reply', '.job code', '.job pre', '.step code', '.step pre', 'nav a']) {
      await tab.find(place, markup).first().waitFor({ state: 'attached' });
    }
    assert.equal(await tab.find('.planted').count(), 0);
  });
}
