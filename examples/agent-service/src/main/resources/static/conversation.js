/**
 * Draws one conversation from its events. Users, a model and commands wrote their texts, so these
 * enter the page only as text nodes.
 */

const MAX_OUTPUT_CHARS = 100_000;

export const $ = (selector, parent = document) => parent.querySelector(selector);

export const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

const copyOf = template => $(template).content.firstElementChild.cloneNode(true);

const transcript = $('#transcript');
const calls = new Map();
const jobs = new Map();
const approvals = new Map();
/** Each job's element for output. It outlasts a reset, after which the output is not sent again. */
const outputs = new Map();
let draft;

const handlers = {
  reset() {
    for (const list of [transcript, $('#jobs'), $('#approvals'), $('#running')]) list.replaceChildren();
    for (const shown of [calls, jobs, approvals]) shown.clear();
    handlers.turn({ busy: false });
  },
  turn({ busy }) {
    dropDraft();
    transcript.ariaBusy = busy;
  },
  message: ({ text }) => say('message', text),
  reply: ({ text }) => say('reply', text),
  failure: ({ text }) => say('failure', text),
  notice: ({ kind, text }) => say(`notice ${kind}`, text),
  chunk({ text }) {
    draft ??= say('draft', '');
    draft.append(text);
  },
  call({ callId, tool, arguments: json }) {
    calls.set(callId, step('call', tool, commandIn(json), 'waiting', json));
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
  },
  approval({ jobId, text }) {
    const card = copyOf('#approval');
    card.dataset.job = jobId;
    $('small', card).textContent = jobId;
    $('pre', card).textContent = text;
    $('#approvals').append(card);
    approvals.set(jobId, card);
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
  const saved = Math.round(ledger.refreshSavings - ledger.refreshCost);
  const figures = { ...ledger, tokens, saved, share: `${Math.round(100 * share)}%` };
  for (const cell of document.querySelectorAll('[data-figure]')) {
    cell.textContent = figures[cell.dataset.figure].toLocaleString('en');
  }
  $('#ledger progress').value = share;
}

function dropDraft() {
  draft?.remove();
  draft = undefined;
}

function say(className, textContent) {
  dropDraft();
  return transcript.appendChild(element('p', { className, textContent }));
}

function step(kind, title, subject, state, text) {
  const details = copyOf('#step');
  details.classList.add(kind);
  for (const [part, content] of Object.entries({ b: title, code: subject, small: state, pre: text })) {
    $(part, details).textContent = content;
  }
  dropDraft();
  return transcript.appendChild(details);
}

function commandIn(json) {
  try {
    return JSON.parse(json).command ?? json;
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
  Object.assign($('code', card), { textContent: job.label, title: job.label });
  Object.assign($('.pill', card), { textContent: state, className: `pill ${tone}` });
  Object.assign($('progress', card), { value: job.fraction ?? 0, hidden: job.fraction == null });
  $('small', card).textContent = facts.filter(Boolean).join(' · ');
  $('.actions', card).hidden = job.status !== 'running' || job.otherHost != null;
  $('[value=background]', card).hidden = job.background;

  const running = [...jobs.values()].filter(each => each.job.status === 'running').length;
  $('#running').textContent = running ? `(${running})` : '';
}

function stateOf({ jobId, status, background, exitCode }) {
  if (status === 'running') {
    return [approvals.has(jobId) ? 'needs approval' : background ? 'in the background' : status, ''];
  }
  if (status === 'exited' && exitCode) return [`exit code ${exitCode}`, 'bad'];
  return status === 'exited' ? ['done', 'good'] : [status.replace('_', ' '), 'bad'];
}
