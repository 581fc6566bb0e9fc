/** Signing in and out, and what keeps users apart. */
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { get } from 'node:http';
import { it } from 'node:test';
import { guarded } from './jobs.mjs';
import { Tab, inWorkspace, linesIn } from './tab.mjs';

/** Returns the status with which the service answers a page at that origin that asks for a conversation's events. */
function handshake(service, origin, cookie) {
  const upgrade = { connection: 'Upgrade', upgrade: 'websocket', 'sec-websocket-version': 13, 'sec-websocket-key': btoa('sixteen letters!') };
  return new Promise((resolve, reject) => {
    const request = get(`${service.url}/api/chats/any/events`, { headers: { ...upgrade, origin, cookie } });
    const answered = ({ statusCode, socket }) => {
      resolve(statusCode);
      socket.destroy();
    };
    request.on('upgrade', answered).on('response', answered).on('error', reject);
  });
}

export function userTests(service) {
  it("another user neither sees nor answers anything of Alice's, on the page or with a command", async t => {
    const alice = await Tab.open(t, service, 'alice');
    await alice.send(guarded('only-hers'));
    const path = await alice.find('#approval-list .approval', 'only-hers').getAttribute('data-path');
    const bob = await Tab.open(t, service, 'bob', alice.hash);

    for (const action of ['approve', 'stop']) {
      assert.equal(await bob.post(`api/chats/${alice.hash.slice(1)}/jobs/bash_1/${action}`), 409);
      assert.equal(await bob.post(`${path}/${action}`), 409);
    }
    for (const list of ['chats', 'approvals', 'waits']) {
      assert.doesNotMatch(await (await bob.page.request.get(`${service.url}/api/${list}`)).text(), /only-hers/);
    }
    const files = [inWorkspace('alice', 'build.sh'), inWorkspace('alice', '../../users.properties')];
    assert.ok(files.every(existsSync));
    await bob.send(`Run cat ${files.join(' ')}`);
    for (const file of files) await bob.job('bash_1').getByText(`${file}: No such file`).waitFor();
    assert.equal(await bob.find('.message').count(), 1);

    assert.equal((await alice.page.request.post(`${service.url}/${path}/approve`)).status(), 403, 'without the CSRF token');
    await alice.click('Refuse');
    await alice.jobIs('bash_1', 'not run');
    assert.equal(linesIn('alice', 'only-hers'), 0);
  });

  it('signing out ends the other tabs and every copy of the cookie, but not another login', async t => {
    const elsewhere = await Tab.open(t, service, 'alice');
    const tab = await Tab.open(t, service, 'alice');
    const other = await tab.another(tab.hash);
    await other.send('Hello');
    await other.said('I am a script');
    const cookies = await tab.page.context().cookies();
    assert.deepEqual(cookies.map(cookie => cookie.sameSite), ['Strict', 'Strict']);
    const headers = { cookie: cookies.map(({ name, value }) => `${name}=${value}`).join('; ') };
    assert.equal((await fetch(`${service.url}/api/chats`, { headers })).status, 200);
    assert.equal(await handshake(service, service.url, headers.cookie), 101);
    assert.equal(await handshake(service, 'http://elsewhere.invalid', headers.cookie), 403);
    // A tab in the background asks nothing, so only the end of its stream can tell it.
    await other.page.evaluate(() => Object.defineProperty(document, 'hidden', { value: true }));

    await tab.click('Sign out');

    for (const each of [tab, other]) await each.find('#sign-in').waitFor();
    await tab.screenshot('sign-in');
    assert.equal((await fetch(`${service.url}/api/chats`, { headers })).status, 401);
    assert.equal(await handshake(service, service.url, headers.cookie), 401);
    await elsewhere.send('Hello');
    await elsewhere.said('I am a script');
  });

  it('what is typed in a tab that has missed a change of user does not run as the next user', async t => {
    const stale = await Tab.open(t, service, 'alice');
    await stale.page.evaluate(() => Object.defineProperty(document, 'hidden', { value: true }));
    await stale.send('Hello');
    await stale.said('I am a script');
    await stale.idle();
    await stale.field.fill('Run echo meant-for-alice');
    await stale.page.waitForLoadState('networkidle');
    const bob = await Tab.open(t, service, 'bob');
    await stale.page.context().addCookies(await bob.page.context().cookies());

    const [refusal] = await Promise.all([stale.page.waitForResponse('**/messages?*'), stale.field.press('Enter')]);

    assert.ok([401, 403].includes(refusal.status()));
    await stale.find('#user', 'bob').waitFor();
    assert.equal(await stale.field.inputValue(), '');
    assert.doesNotMatch(await (await bob.page.request.get(`${service.url}/api/chats`)).text(), /meant-for-alice/);
  });

  it('a wrong password and a blank message are refused with the reason', async t => {
    const tab = await Tab.open(t, service);
    await tab.signIn('alice', 'wrong');
    await tab.find('#problem', 'The user or the password is wrong.').waitFor();
    await tab.signIn('alice');
    await tab.send('  ');
    await tab.find('#problem', 'The message is blank.').waitFor();
  });
}
