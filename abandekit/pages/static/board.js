// The board of every page. Its shapes are drawn by pages/board_kit.py, and only put together here.

/**
 * @typedef {{box: string, font: string, grid: string, cells: Record<string, string>, shapes: string[]}} Kit
 * @typedef {object} Frame
 * @property {number} under
 * @property {string} stacks
 * @property {number} over
 * @property {"white" | "black" | null} turn
 * @property {number[]} score White's, then Black's
 * @property {number[] | null} hands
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
  svg.setAttribute(
    "aria-label",
    stacks.map(([cell, stack]) => `${cell} ${stack}`).join(", ") || "The empty board",
  );
  svg.innerHTML = [kit.grid, kit.shapes[frame.under], ...pieces, kit.shapes[frame.over], extra].join("");
  for (const [index, side] of ["white", "black"].entries()) {
    const seat = find(`.seat[data-side="${side}"]`);
    seat.classList.toggle("to-move", frame.turn === side);
    seat.querySelector(".score")?.replaceChildren(String(frame.score[index]));
    seat.querySelector(".hand")?.replaceChildren(frame.hands ? `${frame.hands[index]} in hand` : "");
    seat.querySelector(".clock")?.replaceChildren(frame.clocks?.[side] ?? "");
  }
}

/** Mark a ply of the main line in the graphs, and show its lead. @param {string} ply */
export function markInGraphs(ply) {
  for (const graph of document.querySelectorAll(".graph")) {
    const column = graph.querySelector(`[data-ply="${ply}"]`);
    graph.querySelector(".current")?.classList.remove("current");
    column?.classList.add("current");
    find("b", graph).textContent = column?.textContent ?? "";
  }
}
