// Entering moves by clicks or taps. Which moves are legal is the server's word; any other can be entered too.
import { showFrame } from "../../pages/static/board.js";

export class Pointing {
  /** The cell that a move of two cells begins with. */
  chosen = "";

  /** @param {import("./types.js").Judgement} judgement */
  constructor(judgement) {
    this.judgement = judgement;
    this.stacks = new Set(judgement.frame.stacks.split(" ").map((stack) => stack.split(":")[0]));
  }

  /** The legal moves that begin at a cell, by the cell that completes each. @param {string} cell */
  movesFrom(cell) {
    /** @type {Map<string, string>} */
    const moves = new Map();
    for (const [text, first, second] of this.judgement.legal) {
      if (first === cell) moves.set(second ?? first, text);
      // Two tokens may be placed in either order.
      else if (second === cell && text.includes("+")) moves.set(first, text);
    }
    return moves;
  }

  /** The move that a click completes, or "" if it only chooses a cell. @param {string} cell */
  click(cell) {
    const first = this.chosen;
    this.chosen = "";
    const legal = first && this.movesFrom(first).get(cell);
    if (legal) return legal;
    if (first === cell) return "";
    const moves = this.movesFrom(cell);
    const beginsTwoCellMove = [...moves.keys()].some((second) => second !== cell);
    if (first && !beginsTwoCellMove) return `${first}${first.includes(",") ? "->" : "-"}${cell}`;
    if (!beginsTwoCellMove && !this.stacks.has(cell)) return cell;
    this.chosen = cell;
    return "";
  }

  show() {
    const { kit, frame, legal } = this.judgement;
    /** @param {string} cell @param {string} kind @param {number} radius */
    const circle = (cell, kind, radius) =>
      kit.cells[cell]
        ? `<circle class="${kind}" data-target="${cell}" transform="translate(${kit.cells[cell]})" r="${radius}"/>`
        : "";
    const targets = this.chosen
      ? [...this.movesFrom(this.chosen).keys()]
      : new Set(legal.map(([, first]) => first));
    const ring = this.chosen ? "ring" : "ring faint";
    const shapes = [
      ...Object.keys(kit.cells).map((cell) => circle(cell, "target", 29)),
      ...[...targets].map((cell) =>
        this.stacks.has(cell) ? circle(cell, ring, 28) : circle(cell, "legal", 8),
      ),
      circle(this.chosen, "ring chosen", 28),
    ];
    showFrame(kit, frame, shapes.join(""));
  }
}
