/** Draws the question of a call that waits for approval, with all of its arguments. */
import { $, copyOf, element, fill } from './dom.js';

/** What could hide or reorder text on a screen. Parsing the JSON brings these back. */
const INVISIBLE = /(?![ \n])[\p{C}\p{Z}]/gu;

const visible = text => text.replace(INVISIBLE, found => `\\u{${found.codePointAt(0).toString(16)}}`);

/** The last line of the text is the tool's name and its arguments as JSON, and the rest says why. */
export function approvalCard(text, caption) {
  const [, reason, tool, json] = text.match(/^(?:(.*)\n)?([^ \n]*) ?([^\n]*)$/s);
  const { command, ...others } = argumentsIn(json);
  const card = fill(copyOf('#approval'), {
    small: caption,
    pre: command === undefined ? tool : shown(command),
    '.reason': (reason ?? '').replaceAll('`', '"'),
  });
  const facts = Object.entries(others);
  if (command !== undefined) facts.unshift(['tool', tool]);
  for (const [name, value] of facts) {
    const fact = $('dl', card).appendChild(element('div'));
    fact.append(element('dt', { textContent: visible(name) }), element('dd', { textContent: shown(value) }));
  }
  return card;
}

function argumentsIn(json) {
  try {
    // JavaScript would round a long number, such as an account's.
    return JSON.parse(json, (_, value, read) => (typeof value === 'number' && !Number.isSafeInteger(value) ? read.source : value));
  } catch {
    return { arguments: json };
  }
}

const shown = value => visible(typeof value === 'string' ? value : JSON.stringify(value));
