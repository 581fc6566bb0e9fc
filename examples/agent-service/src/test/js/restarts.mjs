/** A service that stops or dies. These run one after another. */
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { it } from 'node:test';
import { guarded, inBackground } from './jobs.mjs';
import { Tab, inWorkspace, linesIn } from './tab.mjs';

/** Starts a command in the background that prints a line, waits for a file, and prints another. */
async function startUntil(tab, file) {
  await tab.send(inBackground(`echo before; until [ -e ${file} ]; do sleep 0.2; done; echo after`));
  await tab.job('bash_1').locator('pre', { hasText: 'before' }).waitFor();
  await tab.said("I'll be woken when it ends");
  await tab.idle();
}

async function assertEndsOnce(tab, file) {
  writeFileSync(inWorkspace('alice', file), '');
  await tab.jobIs('bash_1', 'done');
  await tab.job('bash_1').locator('pre', { hasText: /^before\s+after\s*$/ }).waitFor();
  await tab.find('.wake + .reply').waitFor();
  assert.deepEqual(await tab.texts('.wake code'), ['bash_1']);
}

export function restartTests(service, second, provider) {
  it('after Ctrl-C a command carries on, and one that was just approved runs once', async t => {
    const tab = await Tab.open(t, service, 'alice');
    await startUntil(tab, 'restarted');
    const approver = await tab.another();
    await approver.send(guarded('just-approved'));
    await Promise.all([approver.page.waitForResponse('**/approve?*'), approver.click('Approve')]);

    await service.pressCtrlC();
    await tab.find('#offline').waitFor();
    await service.start();

    await assertEndsOnce(tab, 'restarted');
    await approver.find('#offline').waitFor({ state: 'hidden' });
    await approver.jobIs('bash_1', 'done');
    assert.equal(linesIn('alice', 'just-approved'), 1);
  });

  it("another instance adopts a killed one's command, and stops naming that host", async t => {
    const starting = provider.start().then(() => second.start(provider));
    const first = await Tab.open(t, service, 'alice');
    await startUntil(first, 'adopted');
    await starting;
    const tab = await Tab.open(t, second, 'alice', first.hash);
    const host = tab.job('bash_1').getByText(' · on ');
    await host.waitFor();

    await service.stop('SIGKILL');

    await host.waitFor({ state: 'detached' });
    await assertEndsOnce(tab, 'adopted');
  });
}
