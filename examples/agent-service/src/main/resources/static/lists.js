/** Draws the lists: of conversations, of approvals and of waits. */
import { approvalCard } from './approval.js';
import { $, copyOf, fill, number, rowsFor } from './dom.js';

const WAITS_FOR = { approval: 'Approval', callback: 'A webhook', time: 'A timer', work: 'A tool' };

const pathOf = ({ sessionId, jobId }) => `api/waits/${encodeURIComponent(sessionId)}/${jobId}`;

export function showConversations(chats, questions, user) {
  const asking = questions.filter(({ job }) => job.user === user).map(({ chat }) => chat);
  rowsFor($('#conversations'), chats, chat => chat.id, () => copyOf('#conversation')).forEach((row, index) => {
    const { id, title } = chats[index];
    const link = Object.assign($('a', fill(row, { a: title })), { href: `#${encodeURIComponent(id)}`, title });
    link.ariaCurrent = link.hash === location.hash;
    $('.pill', row).hidden = !asking.includes(id);
  });
}

export function showApprovals(questions) {
  for (const badge of document.querySelectorAll('.asking')) badge.textContent = questions.length || '';
  const keyOf = ({ job, text }) => `${pathOf(job)} ${text}`;
  rowsFor($('#approval-list'), questions, keyOf, ({ job, text }) => {
    const card = approvalCard(text, `for ${job.user} · ${timeOf(job.since)}`);
    card.dataset.path = pathOf(job);
    return card;
  });
}

export function showWaits(waits) {
  rowsFor($('#wait-list'), waits, pathOf, () => copyOf('#wait')).forEach((row, index) => {
    const wait = waits[index];
    row.dataset.path = pathOf(wait);
    $('code', row).title = wait.label;
    fill(row, {
      code: wait.label,
      '.what small': [wait.user, wait.jobId, wait.otherHost && `on ${wait.otherHost}`].filter(Boolean).join(' · '),
      '.for b': wait.waitsFor === 'work' && wait.tool === 'bash' ? 'A command' : WAITS_FOR[wait.waitsFor],
      '.for small': wait.until ? `until ${timeOf(wait.until)}` : '',
      '.since b': ageOf(wait.since),
      '.since small': `since ${timeOf(wait.since)}`,
      '.cost b': number(wait.refreshCost),
    });
  });
}

function timeOf(instant) {
  const time = new Date(instant);
  const isToday = time.toDateString() === new Date().toDateString();
  return isToday ? time.toLocaleTimeString() : time.toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' });
}

function ageOf(instant) {
  const seconds = Math.max(0, (Date.now() - new Date(instant)) / 1000);
  const [unit, size] = [['d', 86_400], ['h', 3600], ['min', 60]].find(([, size]) => seconds >= 2 * size) ?? ['s', 1];
  return `${Math.floor(seconds / size)} ${unit}`;
}
