// Lets the reader solve a puzzle by clicking on the board. The script knows no rules: pages/viewer.py
// lists the legal moves, and explains nodes and questions.
import { closest, find } from "./board.js";

/**
 * A legal move. `node` is the node to which it leads, or null if the record does not contain the move.
 * @typedef {{cells: string[], node: number | null, is_right: boolean}} Choice
 */

const MILLISECONDS_BEFORE_A_REPLY = 700;

/**
 * Set up a puzzle, and return the functions that begin and end the reader's attempt to solve it.
 * @param {Record<number, Choice[]>} questions The legal moves of each node at which the reader must move.
 * @param {{id: string, forward: number}[]} nodes
 * @param {Record<string, string>} cells The coordinates of each cell.
 * @param {(index: number, extra: string) => void} show A function that shows a node with extra SVG on top.
 */
export function createPuzzle(questions, nodes, cells, show) {
  // The node at which the puzzle is waiting for a move, or -1 if it is not waiting.
  let asked = -1;
  // The first cell of a move that needs two clicks, or "".
  let chosen = "";
  let timer = 0;

  /**
   * Show one of the sentences in #feedback, with the text `more` below it.
   * @param {string} feedback "move", "right", "solved", "wrong", or "" for no sentence.
   */
  function showFeedback(feedback, more = "") {
    for (const sentence of find("#feedback").children)
      sentence.toggleAttribute("hidden", sentence.getAttribute("data-feedback") !== feedback);
    find("#why").textContent = more;
    find("#again").hidden = feedback !== "wrong" || asked >= 0;
    find("#pass").hidden = !questions[asked]?.some((choice) => !choice.cells.length);
  }

  /** Show a node with clickable cells, and wait for a move. @param {number} index @param {string} feedback */
  function ask(index, feedback) {
    stop();
    asked = index;
    const targets = Object.entries(cells).map(([cell, place]) => {
      const kind = cell === chosen ? "target chosen" : "target";
      return `<circle class="${kind}" data-target="${cell}" transform="translate(${place})" r="28"/>`;
    });
    show(index, targets.join(""));
    showFeedback(feedback);
  }

  function stop() {
    clearTimeout(timer);
    asked = -1;
  }

  /** Play a line from this node, up to its end or the next question. @param {number} index */
  function playLine(index) {
    if (questions[index]) return ask(index, "right");
    show(index, "");
    const next = nodes[index].forward;
    if (next !== index) timer = setTimeout(() => playLine(next), MILLISECONDS_BEFORE_A_REPLY);
  }

  /** Tell the reader whether a move is right, and play the line that follows it. @param {Choice} choice */
  function answer({ node, is_right }) {
    const question = asked;
    chosen = "";
    if (node === null) return ask(question, "wrong");
    stop();
    const comments = [...document.querySelectorAll(`.comment[data-of="${nodes[node].id}"]`)];
    const isLast =
      node !== nodes[question].forward || !Object.keys(questions).some((index) => Number(index) > question);
    const feedback = !is_right ? "wrong" : isLast ? "solved" : "right";
    find("#again").onclick = () => ask(question, "move");
    showFeedback(feedback, comments.map((part) => part.textContent).join(" "));
    playLine(node);
  }

  /**
   * Handle a click on a cell. If the only legal move that uses the cell is a placement, play it at once.
   * Otherwise select the cell, and wait for a second click.
   * @param {string} cell
   */
  function click(cell) {
    const movesWith = (/** @type {string} */ name) =>
      questions[asked].filter((move) => move.cells.includes(name));
    const finished = movesWith(chosen).find(
      (move) => move.cells.includes(cell) && (cell !== chosen || move.cells.length === 1),
    );
    const begun = movesWith(cell);
    if (finished) return answer(finished);
    if (begun.length === 1 && begun[0].cells.length === 1) return answer(begun[0]);
    chosen = begun.length && cell !== chosen ? cell : "";
    ask(asked, "move");
  }

  document.addEventListener("click", (event) => {
    const cell = closest(event, "[data-target]")?.getAttribute("data-target");
    const pass = closest(event, "#pass") && questions[asked]?.find((choice) => !choice.cells.length);
    if (cell && asked >= 0) click(cell);
    else if (pass) answer(pass);
  });

  return {
    begin: () => questions[0] && ask(0, "move"),
    end() {
      stop();
      showFeedback("");
    },
  };
}
