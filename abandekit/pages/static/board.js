// Displays the board and highlights the current move, for both the viewer and the workbench.
// pages/board_frames.py draws all the shapes, and templates/moves.html makes the list of moves.

/**
 * The parts of the board that all positions of a game share.
 * @typedef {object} Kit
 * @property {string} box The viewBox of the board's SVG element.
 * @property {string} font
 * @property {string} empty The description of an empty board, for screen readers.
 * @property {string} grid The empty board as SVG.
 * @property {Record<string, string>} cells The coordinates of each cell, as "x y".
 * @property {string[]} shapes Pieces of SVG, to which frames refer by index.
 */

/**
 * One position, ready to be displayed with a Kit.
 * @typedef {object} Frame
 * @property {number} under The index of the shape that goes under the stacks.
 * @property {string} stacks The stacks in drawing order, each as cell:pieces:shape index, such as "d4:BW:3 c4:B:1".
 * @property {number} over The index of the shape that goes over the stacks.
 * @property {"white" | "black" | null} turn The side to move, or null if the game is over.
 * @property {number[]} score White's score and Black's score.
 * @property {string[] | null} hands A text such as "12 in hand" for White and for Black.
 * @property {Record<string, string>} [clocks] The clock times of "white" and "black".
 */

/** The navigation action of each key. pages/stepping.py explains the actions. */
export const STEP_KEYS = {
  Home: "first",
  End: "last",
  ArrowLeft: "back",
  ArrowRight: "forward",
  ArrowDown: "enter",
  ArrowUp: "leave",
};

/**
 * Return the first element that matches a selector. Throw an error if there is none.
 * @param {string} selector
 * @param {ParentNode} [parent]
 */
export function find(selector, parent = document) {
  const element = parent.querySelector(selector);
  if (!element) throw new Error(`the page has no ${selector}`);
  return /** @type {HTMLElement} */ (element);
}

/**
 * Show a frame on the board, and update the boxes with the players' scores. `extra` is SVG to draw on top.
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

/** Return the event's target or its nearest ancestor that matches a selector. @param {Event} event @param {string} selector */
export const closest = (event, selector) =>
  event.target instanceof Element ? event.target.closest(selector) : null;

/** Return the id of the ply that was clicked in the list of moves or in a graph, if any. @param {Event} event */
export function clickedPly(event) {
  const column = closest(event, ".graph [data-ply]")?.getAttribute("data-ply");
  return column ? `ply-${column}` : closest(event, "#moves a")?.getAttribute("data-of");
}

/**
 * Highlight a ply in the list of moves and in the graphs. Return the elements of its move and comments.
 * @param {string} id
 */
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
