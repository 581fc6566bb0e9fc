/** Makes and finds elements. Users, a model and commands wrote the page's texts, so these enter it only as text nodes. */

export const $ = (selector, parent = document) => parent.querySelector(selector);

export const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

export const copyOf = template => $(template).content.firstElementChild.cloneNode(true);

/** Sets the text of each part that a selector names. */
export function fill(parent, texts) {
  for (const [selector, text] of Object.entries(texts)) {
    const part = $(selector, parent);
    if (part.textContent !== text) part.textContent = text;
  }
  return parent;
}

/** Gives a list one row for each item, and returns them. A row that stays keeps its focus and its clicks. */
export function rowsFor(list, items, keyOf, newRow) {
  const old = new Map([...list.children].map(row => [row.dataset.key, row]));
  const rows = items.map(item => old.get(keyOf(item)) ?? newRow(item));
  for (const row of old.values()) if (!rows.includes(row)) row.remove();
  rows.forEach((row, index) => {
    row.dataset.key = keyOf(items[index]);
    if (list.children[index] !== row) list.insertBefore(row, list.children[index] ?? null);
  });
  return rows;
}

export const number = value => Math.round(value).toLocaleString('en');
