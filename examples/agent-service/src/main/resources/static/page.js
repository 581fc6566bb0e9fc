/** Signs the user in, follows the conversation that the address names, and sends what the user does. */
import { on, onPress, report } from './actions.js';
import { connect, get, leaveIfSignedOut, post, whoAmI } from './api.js';
import { clear, show, showLedger } from './conversation.js';
import { $, fill } from './dom.js';
import { showApprovals, showConversations, showWaits } from './lists.js';

const RECONNECT_MS = 1000;
const REFRESH_MS = 2000;
const LISTS = { '#/approvals': 'approvals', '#/waits': 'waits' };
const CHANGES_LISTS = ['reset', 'turn', 'approval', 'decision'];

const app = $('#app');
const field = $('#composer textarea');
/** What has been typed in each conversation, and the key under which it is sent. */
const drafts = new Map();
let me;
let chatId;
let socket;
let refreshesAsked = 0;
let refreshDrawn = 0;

const chatPath = (id = chatId) => `api/chats/${id}`;
const newId = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

async function start() {
  me = await whoAmI();
  fill(app, { '#user': me.user, '#model': me.scripted ? 'Scripted model, not an AI' : me.model });
  for (const scope of document.querySelectorAll('.scope')) scope.textContent = me.operator ? "Every user's" : 'Your';
  $('#simulated').hidden = !me.scripted;
  $('#unconfined').hidden = me.sandboxed;
  app.hidden = false;
  addEventListener('hashchange', open);
  setInterval(() => document.hidden || refresh(), REFRESH_MS);
  if (me.operator && !location.hash) history.replaceState(null, '', '#/waits');
  open();
}

function open() {
  const list = LISTS[location.hash];
  if (!list && !/^#\w[\w%.-]*$/.test(location.hash)) history.replaceState(null, '', `#${newId()}`);
  const id = list ? chatId ?? newId() : location.hash.slice(1);
  app.dataset.view = list ?? 'chat';
  for (const link of document.querySelectorAll('nav a')) link.ariaCurrent = link.hash === location.hash;
  if (id !== chatId) {
    chatId = id;
    field.value = drafts.get(id)?.text ?? '';
    clear();
    follow();
  }
  refresh();
}

/** Each connection starts from the conversation's beginning, so nothing is missed between two. */
function follow() {
  socket?.close();
  const mine = (socket = connect(`${chatPath()}/events`));
  mine.onmessage = ({ data }) => {
    const event = JSON.parse(data);
    $('#offline').hidden = true;
    show(event);
    if (CHANGES_LISTS.includes(event.type)) refresh();
  };
  mine.onclose = async () => {
    if (socket !== mine) return;
    $('#offline').hidden = false;
    await leaveIfSignedOut();
    setTimeout(() => socket === mine && follow(), RECONNECT_MS);
  };
}

/** Reads what no event brings. If that fails, the header says that the service is away. */
async function refresh() {
  const asked = { turn: ++refreshesAsked, chatId };
  const paths = ['api/chats', 'api/approvals', `${chatPath()}/ledger`];
  if (app.dataset.view === 'waits') paths.push('api/waits');
  const [chats, questions, ledger, waits] = await Promise.all(paths.map(get)).catch(() => []);
  if (!chats || asked.turn < refreshDrawn) return;
  refreshDrawn = asked.turn;
  showConversations(chats, questions, me.user);
  showApprovals(questions);
  if (asked.chatId === chatId) showLedger(ledger);
  if (waits) showWaits(waits);
}

const send = (id, { text, key }) => post(`${chatPath(id)}/messages?key=${encodeURIComponent(key)}`, text);

/** A message that could not be sent goes back into its conversation's draft, with the same key. */
async function sendDraft() {
  const id = chatId;
  const draft = drafts.get(id) ?? { text: field.value, key: newId() };
  drafts.delete(id);
  field.value = '';
  await send(id, draft).catch(error => {
    const since = drafts.get(id);
    drafts.set(id, since?.text ? { text: `${draft.text}\n${since.text}`, key: newId() } : draft);
    if (id === chatId) field.value = drafts.get(id).text;
    throw error;
  });
}

async function deleteChat(id) {
  await post(`${chatPath(id)}/delete`);
  drafts.delete(id);
  if (id === chatId) location.replace(`#${newId()}`);
  await refresh();
}

function showView(view) {
  if (LISTS[location.hash] && view !== 'list') history.pushState(null, '', `#${chatId}`);
  app.dataset.view = view;
}

on('submit', '#sign-in', async form => {
  await post('login', new URLSearchParams(new FormData(form))).catch(error => {
    throw error.status === 401 ? new Error('The user or the password is wrong.') : error;
  });
  location.reload();
});
on('input', '#composer textarea', () => drafts.set(chatId, { text: field.value, key: newId() }));
on('submit', '#composer', () => field.value && sendDraft());
on('keydown', '#composer textarea', (_, event) => {
  if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  field.form.requestSubmit();
});
on('click', '#sign-out', () => post('logout').then(() => location.assign('.')));
on('click', '#new', () => (location.hash = newId()));
on('click', '#views button', button => showView(button.value));
on('click', 'nav a', link => link.hash === location.hash && open());
on('click', '#conversations button', button => {
  const link = $('a', button.parentElement);
  fill($('#confirm'), { q: link.textContent }).dataset.chat = link.hash.slice(1);
  $('#confirm').showModal();
});
on('click', '#confirm button', () => $('#confirm').close());
onPress('#confirm [value=delete]', () => deleteChat($('#confirm').dataset.chat));
onPress('#welcome button', button => send(chatId, { text: button.textContent, key: button.textContent }));
onPress('#stop', () => post(`${chatPath()}/stop`));
onPress('#retry', () => post(`${chatPath()}/retry`));
onPress('[data-job] button', button => post(`${chatPath()}/jobs/${button.closest('[data-job]').dataset.job}/${button.value}`));
onPress('[data-path] button', button => post(`${button.closest('[data-path]').dataset.path}/${button.value}`).finally(refresh));

start().catch(error => (error.status === 401 ? ($('#sign-in').hidden = false) : report(error.message)));
