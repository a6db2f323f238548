// Keyboard navigation for the site's tables that have the attribute `data-grid`. Such a table has many links, so the
// Tab key stops at only one of them, and the arrow keys move from link to link.

// For each key, the number of rows to move down and the number of links to move right.
const STEPS = new Map([
  ["ArrowLeft", [0, -1]],
  ["ArrowRight", [0, 1]],
  ["ArrowUp", [-1, 0]],
  ["ArrowDown", [1, 0]],
]);

/**
 * Return the next link after `link` in the direction of `step`, or undefined if there is none.
 * @param {HTMLTableElement} table
 * @param {HTMLAnchorElement} link
 * @param {number[]} step
 */
function nextLink(table, link, [down, right]) {
  const cell = /** @type {HTMLTableCellElement} */ (link.closest("td, th"));
  const row = /** @type {HTMLTableRowElement} */ (cell.parentElement);
  if (right) {
    const links = [...row.querySelectorAll("a")];
    return links[links.indexOf(link) + right];
  }
  for (let index = row.rowIndex + down; table.rows[index]; index += down) {
    const found = table.rows[index].cells[cell.cellIndex]?.querySelector("a");
    if (found) return found;
  }
  return undefined;
}

for (const table of document.querySelectorAll("table")) {
  const links = table.hasAttribute("data-grid") ? [...table.querySelectorAll("a")] : [];
  for (const link of links.slice(1)) link.tabIndex = -1;
  table.addEventListener("keydown", (event) => {
    const step = STEPS.get(event.key);
    const link = event.target;
    if (!step || event.altKey || !links.length || !(link instanceof HTMLAnchorElement)) return;
    const next = nextLink(table, link, step);
    if (!next) return;
    event.preventDefault();
    link.tabIndex = -1;
    next.tabIndex = 0;
    next.focus();
  });
}
