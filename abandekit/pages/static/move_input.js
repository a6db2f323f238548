// Lets the user make a move on the board by mouse, touch or keyboard. The workbench and puzzles both use it.
//
// The script knows no rules. It reports every move that the user tries, legal or not, and its caller answers.
// With the keyboard, Tab reaches the board, the arrow keys go from cell to cell, and Enter or Space clicks.
import { closest, find } from "./board.js";

/**
 * What can be clicked. pages/move_choices.py makes this value.
 * @typedef {object} Choices
 * @property {Record<string, Record<string, string>>} moves The legal move for a first and a second click.
 * @property {string[]} occupied The cells that have a stack.
 * @property {boolean} [is_drawing] Whether any two clicks are reported, also two clicks on the same cell.
 */

/** @type {Record<string, number[]>} */
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * Make a board accept moves.
 * @param {HTMLElement} board The element that contains the board's SVG.
 * @param {(move: string) => void} onMove Called with the text of a legal move, or else with the clicks as they
 *   were made: `d4` for one click, and `d4->e4` for two.
 */
export function createMoveInput(board, onMove) {
  /** @type {Choices | null} */ let choices = null;
  /** @type {Record<string, string>} */ let cells = {};
  // The cell of the first click, while the second click is awaited.
  let chosen = "";
  // The cell that the keyboard is on.
  let cursor = "";
  const announcement = Object.assign(document.createElement("span"), { className: "announcement" });
  announcement.setAttribute("aria-live", "polite");
  board.append(announcement);

  /** Draw the clickable cells. A dot or a ring marks each cell on which a legal move begins or ends. */
  function draw() {
    board.querySelector(".move-input")?.remove();
    board.classList.toggle("choosing", Boolean(choices && chosen));
    // A board without choices is skipped by Tab, but keeps the focus if it has it.
    board.tabIndex = choices ? 0 : -1;
    if (!choices) return;
    const { moves, occupied } = choices;
    const legal = chosen ? (moves[chosen] ?? {}) : moves;
    const circles = Object.entries(cells).map(([cell, place]) => {
      const circle = (/** @type {string} */ kind, /** @type {number} */ radius, more = "") =>
        `<circle class="${kind}" transform="translate(${place})" r="${radius}"${more}/>`;
      const parts = [circle("target", 29, ` data-target="${cell}"`)];
      if (cell === chosen) parts.push(circle("ring chosen", 28));
      else if (cell in legal && occupied.includes(cell))
        parts.push(circle(chosen ? "ring" : "ring faint", 28));
      else if (cell in legal) parts.push(circle("legal", 8));
      if (cell === cursor) parts.push(circle("cursor", 32));
      return parts.join("");
    });
    find("svg", board).insertAdjacentHTML("beforeend", `<g class="move-input">${circles.join("")}</g>`);
  }

  /** @param {string} cell @param {Choices} choices @returns {string | undefined} The move that this click completes. */
  function moveFor(cell, { moves, occupied, is_drawing }) {
    const seconds = Object.keys(moves[cell] ?? {});
    if (!chosen) {
      const needsSecondClick =
        is_drawing || occupied.includes(cell) || seconds.some((other) => other !== cell);
      return needsSecondClick ? undefined : cell;
    }
    if (moves[chosen]?.[cell]) return moves[chosen][cell];
    // A click on another stack that can capture changes the choice, as it does on a chess site.
    const choosesAgain = moves[chosen] && seconds.length && occupied.includes(cell);
    const cancels = cell === chosen && !is_drawing;
    return choosesAgain || cancels ? undefined : `${chosen}->${cell}`;
  }

  /** @param {string} cell */
  function click(cell) {
    if (!choices) return;
    const move = moveFor(cell, choices);
    chosen = move || cell === chosen ? "" : cell;
    cursor = cell;
    draw();
    if (move) onMove(move);
  }

  /** Move the cursor to the nearest cell in a direction. @param {number[]} direction */
  function moveCursor([right, down]) {
    const pointOf = (/** @type {string} */ cell) => cells[cell].split(" ").map(Number);
    const [x, y] = pointOf(cursor);
    let [nearest, least] = [cursor, Infinity];
    for (const cell of Object.keys(cells)) {
      const [dx, dy] = [pointOf(cell)[0] - x, pointOf(cell)[1] - y];
      const [ahead, aside] = [dx * right + dy * down, Math.abs(dx * down + dy * right)];
      if (ahead > aside / 2 && ahead + 2 * aside < least) [nearest, least] = [cell, ahead + 2 * aside];
    }
    cursor = nearest;
    announcement.textContent = cursor;
    draw();
  }

  // A click event could be lost, because the board may be redrawn before the mouse button is released.
  board.addEventListener("mousedown", (event) => {
    const cell = closest(event, "[data-target]")?.getAttribute("data-target");
    if (!cell || event.button) return;
    event.preventDefault();
    // If the first click of a double click has made a move or opened this page, the second must not make a move.
    if (event.detail < 2 || chosen) click(cell);
  });
  board.addEventListener("keydown", (event) => {
    if (!choices || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key in DIRECTIONS) moveCursor(DIRECTIONS[event.key]);
    else if (event.key === "Enter" || event.key === " ") event.repeat || click(cursor);
    else if (event.key === "Escape" && chosen) click(chosen);
    else return;
    event.preventDefault();
    event.stopPropagation();
  });

  return {
    /**
     * Offer these choices, or no moves if `offered` is null. Call this again whenever the board is redrawn.
     * @param {Record<string, string>} places The coordinates of each cell. @param {Choices | null} offered
     */
    offer(places, offered) {
      [cells, choices] = [places, offered];
      const names = Object.keys(cells);
      if (!(cursor in cells)) cursor = names[Math.floor(names.length / 2)];
      draw();
    },
    /** Forget the first click of an unfinished move. */
    cancel() {
      chosen = "";
      draw();
    },
  };
}
