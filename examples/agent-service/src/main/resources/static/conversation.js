/** Draws one conversation from its events. */
import { approvalCard } from './approval.js';
import { $, copyOf, element, fill, number } from './dom.js';

const MAX_OUTPUT_CHARS = 100_000;

const transcript = $('#transcript');
const calls = new Map();
const jobs = new Map();
const approvals = new Map();
/** Each job's element for output. It outlasts a reset, after which the output is not sent again. */
const outputs = new Map();
let draft;

const handlers = {
  reset() {
    for (const list of ['#transcript', '#waiting', '#jobs', '#approvals', '#running']) $(list).replaceChildren();
    for (const shown of [calls, jobs, approvals]) shown.clear();
    $('#failure').hidden = true;
    handlers.turn({ busy: false });
  },
  turn({ busy }) {
    dropDraft();
    transcript.ariaBusy = busy;
    $('#stop').hidden = !busy;
    if (busy) $('#failure').hidden = true;
  },
  message: ({ text }) => say('message', text),
  waiting({ texts }) {
    const title = 'This is answered next.';
    $('#waiting').replaceChildren(...texts.map(textContent => element('p', { className: 'message', textContent, title })));
  },
  reply: ({ text }) => say('reply', text),
  failure({ text, canRetry }) {
    dropDraft();
    fill($('#failure'), { p: text }).hidden = false;
    $('#retry').hidden = !canRetry;
  },
  notice: ({ kind, text }) => say(`notice ${kind}`, text),
  chunk({ text }) {
    draft ??= say('draft', '');
    draft.append(text);
  },
  call({ callId, tool, arguments: json }) {
    calls.set(callId, step('call', tool, summaryOf(json), 'waiting', json));
  },
  result({ callId, text }) {
    const call = calls.get(callId);
    if (!call) return;
    $('small', call).textContent = 'result';
    $('pre', call).append('\n\n', text);
  },
  wake: ({ jobIds, text }) => step('wake', 'Woken by', jobIds.join(', '), 'news', text),
  job(job) {
    if (!jobs.has(job.jobId)) {
      const card = copyOf('#job');
      card.dataset.job = job.jobId;
      $('pre', card).replaceWith(outputOf(job.jobId));
      $('#jobs').prepend(card);
      jobs.set(job.jobId, { card });
    }
    jobs.get(job.jobId).job = job;
    drawJob(job.jobId);
  },
  output({ jobId, text, first }) {
    const pre = outputOf(jobId);
    pre.textContent = ((first ? '' : pre.textContent) + text).slice(-MAX_OUTPUT_CHARS);
    drawJob(jobId);
  },
  approval({ jobId, text }) {
    const card = approvalCard(text, jobId);
    card.dataset.job = jobId;
    approvals.get(jobId)?.remove();
    approvals.set(jobId, $('#approvals').appendChild(card));
    drawJob(jobId);
  },
  decision({ jobId }) {
    approvals.get(jobId)?.remove();
    approvals.delete(jobId);
    drawJob(jobId);
  },
};

/** Draws an event, unless it is of a kind that a later release has added. */
export const show = event => handlers[event.type]?.(event);

export function clear() {
  outputs.clear();
  handlers.reset();
}

export function showLedger(ledger) {
  const tokens = ledger.inputTokens + ledger.cacheReadTokens + ledger.cacheWriteTokens;
  const share = tokens && ledger.cacheReadTokens / tokens;
  const figures = { ...ledger, tokens, share: 100 * share };
  for (const cell of document.querySelectorAll('[data-figure]')) cell.textContent = number(figures[cell.dataset.figure]);
  $('#ledger progress').value = share;
  $('#refreshed').hidden = !ledger.refreshes;
  $('#unpaid').hidden = ledger.refreshSavings >= ledger.refreshCost;
}

/** Takes away what stands only until the next thing happens. */
function dropDraft() {
  $('.retrying', transcript)?.remove();
  draft?.remove();
  draft = undefined;
}

function say(className, textContent) {
  dropDraft();
  return transcript.appendChild(element('p', { className, textContent }));
}

function step(kind, title, subject, state, text) {
  const details = fill(copyOf('#step'), { b: title, code: subject, small: state, pre: text });
  details.classList.add(kind);
  dropDraft();
  return transcript.appendChild(details);
}

function summaryOf(json) {
  try {
    const given = JSON.parse(json);
    return given.command ?? Object.entries(given).map(([name, value]) => `${name}: ${JSON.stringify(value)}`).join(', ');
  } catch {
    return json;
  }
}

function outputOf(jobId) {
  if (!outputs.has(jobId)) outputs.set(jobId, element('pre'));
  return outputs.get(jobId);
}

function drawJob(jobId) {
  if (!jobs.has(jobId)) return;
  const { card, job } = jobs.get(jobId);
  const [state, tone] = stateOf(job);
  const started = new Date(job.startedAt).toLocaleTimeString();
  const facts = [jobId, started, job.progress, job.otherHost && `on ${job.otherHost}`];
  fill(card, { code: job.label, '.pill': state, small: facts.filter(Boolean).join(' · ') });
  $('code', card).title = job.label;
  $('.pill', card).className = `pill ${tone}`;
  Object.assign($('progress', card), { value: job.fraction ?? 0, hidden: job.fraction == null });
  $(':scope > .actions', card).hidden = job.status !== 'running';
  $('[value=background]', card).hidden = job.background;
  // A narrow screen shows the jobs without the chat, so the question is here too.
  const question = $('.question', card);
  if (!approvals.has(jobId)) question.replaceChildren();
  else if (!question.firstChild) question.append(approvals.get(jobId).cloneNode(true));

  const running = [...jobs.values()].filter(each => each.job.status === 'running').length;
  $('#running').textContent = running ? `(${running})` : '';
}

function stateOf({ jobId, status, background, exitCode, failed }) {
  if (status === 'running') {
    return [approvals.has(jobId) ? 'needs approval' : background ? 'in the background' : status, ''];
  }
  if (status !== 'exited') return [status.replace('_', ' '), 'bad'];
  if (exitCode) return [`exit code ${exitCode}`, 'bad'];
  if (failed) return [outputOf(jobId).textContent.startsWith('Nothing was run') ? 'not run' : 'failed', 'bad'];
  return ['done', 'good'];
}
