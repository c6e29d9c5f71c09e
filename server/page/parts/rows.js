// A list whose rows outlast a refresh, so that the keyboard's focus and a click are not lost.

import { arrange, h, refilling } from "./dom.js";

/**
 * Gives a function that shows items in `list`, which may be a table's body.
 * An item keeps its row for as long as `keyOf(item)`
 * is the same. `rowOf(item)` makes the row's empty element, and `partsOf(item)` what goes in it.
 */
export function lastingRows(list, { keyOf, rowOf, partsOf }) {
  let rows = new Map();
  const newRow = (item) => {
    const inner = rowOf(item);
    return { element: inner.matches("tr") ? inner : h("li", inner), show: refilling(inner) };
  };
  return (items) => {
    rows = new Map(items.map((item) => [keyOf(item), rows.get(keyOf(item)) ?? newRow(item)]));
    for (const item of items) rows.get(keyOf(item)).show(item, () => partsOf(item));
    arrange(
      list,
      [...rows.values()].map((row) => row.element),
    );
  };
}
