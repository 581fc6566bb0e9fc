/** Turns what the user does into actions, each once, and shows what goes wrong. */
import { $ } from './dom.js';

const DOUBLE_CLICK_MS = 500;
const DOUBLE_CLICK_PIXELS = 16;

let lastClick;
let problemTimer;

export function report(problem) {
  Object.assign($('#problem'), { textContent: problem, hidden: false });
  clearTimeout(problemTimer);
  problemTimer = setTimeout(() => ($('#problem').hidden = true), 5000);
}

/** Handles an event on the matching elements, now and later. */
export function on(type, selector, action) {
  addEventListener(type, async event => {
    const target = event.target.closest(selector);
    if (!target) return;
    if (type === 'submit') event.preventDefault();
    try {
      await action(target, event);
    } catch (error) {
      report(error.message);
    }
  });
}

/** Handles a click on a button that changes something. By the second of a double click, another may be in its place. */
export function onPress(selector, action) {
  on('click', selector, async (button, click) => {
    const isSecond = click.detail > 1 || followsLast(click);
    lastClick = click;
    if (isSecond) return;
    button.disabled = true;
    try {
      await action(button);
    } finally {
      button.disabled = false;
    }
  });
}

/** A phone does not count taps. */
function followsLast({ timeStamp, x, y }) {
  return lastClick && timeStamp - lastClick.timeStamp < DOUBLE_CLICK_MS
    && Math.hypot(x - lastClick.x, y - lastClick.y) < DOUBLE_CLICK_PIXELS;
}
