// The board, the list of moves and the keys, for the viewer and the workbench. Shapes are drawn by
// pages/board_kit.py and moves are listed by templates/moves.html; here they are only put together and marked.

/**
 * @typedef {{box: string, font: string, empty: string, grid: string, cells: Record<string, string>, shapes: string[]}} Kit
 * @typedef {object} Frame
 * @property {number} under
 * @property {string} stacks
 * @property {number} over
 * @property {"white" | "black" | null} turn
 * @property {number[]} score White's, then Black's
 * @property {string[] | null} hands In words.
 * @property {Record<string, string>} [clocks] By side.
 */

/** The keys that step through a game, with the names of their actions. */
export const STEP_KEYS = {
  Home: "first",
  End: "last",
  ArrowLeft: "back",
  ArrowRight: "forward",
  ArrowDown: "enter",
  ArrowUp: "leave",
};

/**
 * The element that a selector must find.
 * @param {string} selector
 * @param {ParentNode} [parent]
 */
export function find(selector, parent = document) {
  const element = parent.querySelector(selector);
  if (!element) throw new Error(`the page has no ${selector}`);
  return /** @type {HTMLElement} */ (element);
}

/**
 * Show a frame on the board and in the players' seats. `extra` is SVG that goes on top.
 * @param {Kit} kit
 * @param {Frame} frame
 * @param {string} [extra]
 */
export function showFrame(kit, frame, extra = "") {
  const stacks = frame.stacks
    .split(" ")
    .filter(Boolean)
    .map((stack) => stack.split(":"));
  const pieces = stacks.map(([cell, stack, shape]) => {
    const place = `transform="translate(${kit.cells[cell]})" stroke-width="1.2"`;
    return `<g data-cell="${cell}" data-stack="${stack}" ${place}>${kit.shapes[Number(shape)]}</g>`;
  });
  const svg = find("#board svg");
  svg.setAttribute("viewBox", kit.box);
  svg.setAttribute("font-family", kit.font);
  svg.setAttribute("aria-label", stacks.map(([cell, stack]) => `${cell} ${stack}`).join(", ") || kit.empty);
  svg.innerHTML = [kit.grid, kit.shapes[frame.under], ...pieces, kit.shapes[frame.over], extra].join("");
  for (const [index, side] of ["white", "black"].entries()) {
    const seat = find(`.seat[data-side="${side}"]`);
    seat.classList.toggle("to-move", frame.turn === side);
    seat.querySelector(".score")?.replaceChildren(String(frame.score[index]));
    seat.querySelector(".hand")?.replaceChildren(frame.hands?.[index] ?? "");
    seat.querySelector(".clock")?.replaceChildren(frame.clocks?.[side] ?? "");
  }
}

/** The nearest element round an event's target that fits. @param {Event} event @param {string} selector */
export const closest = (event, selector) =>
  event.target instanceof Element ? event.target.closest(selector) : null;

/** The id of the ply that a click in the list of moves or in a graph means, if any. @param {Event} event */
export function clickedPly(event) {
  const column = closest(event, ".graph [data-ply]")?.getAttribute("data-ply");
  return column ? `ply-${column}` : closest(event, "#moves a")?.getAttribute("data-of");
}

/** Mark a ply in the list and in the graphs. Returns its move, and the words that go with it. @param {string} id */
export function markPly(id) {
  const parts = [...document.querySelectorAll(`[data-of="${id}"]`)];
  document.querySelector("#moves [aria-current]")?.removeAttribute("aria-current");
  for (const marked of document.querySelectorAll(".current")) marked.classList.remove("current");
  for (const part of parts) {
    if (part instanceof HTMLAnchorElement) part.setAttribute("aria-current", "step");
    else part.classList.add("current");
  }
  for (const graph of document.querySelectorAll(".graph")) {
    const column = graph.querySelector(`[data-ply="${id.slice("ply-".length)}"]`);
    column?.classList.add("current");
    find("b", graph).textContent = column?.textContent ?? "";
  }
  return parts;
}
