// Lets the reader solve a puzzle on the board. The script knows no rules: pages/questions.py prepares the answer to
// every try, and pages/viewer.py explains nodes.
import { find } from "./board.js";
import { createMoveInput } from "./move_input.js";

/**
 * A position in which the reader must move.
 * @typedef {object} Question
 * @property {import("./move_input.js").Choices} choices
 * @property {boolean} may_pass
 * @property {Record<string, {node: number, is_right: boolean}>} recorded The legal moves that the record contains.
 * @property {string[]} sentences Why tries are illegal, with {1} and {2} in place of the clicked cells.
 * @property {Record<string, Record<string, number>>} refusals The index of the sentence for a first and a second
 *   cell. The key "*" stands for every second cell that is not listed.
 */

const MILLISECONDS_BEFORE_A_REPLY = 700;

/**
 * Return the sentence that says why a try is illegal, or "" if the try is a legal move.
 * @param {Question} question @param {string} move A move as move_input.js reports it, or "pass".
 */
function whyIllegal({ choices, sentences, refusals }, move) {
  if (move === "pass" || Object.values(choices.moves).flatMap(Object.values).includes(move)) return "";
  const [first, second = first] = move.split("->");
  const sentence = sentences[refusals[first][second] ?? refusals[first]["*"]];
  return sentence.replaceAll("{1}", first).replaceAll("{2}", second);
}

/**
 * Set up a puzzle, and return the functions that begin and end the reader's attempt to solve it.
 * @param {Record<number, Question>} questions The question of each node at which the reader must move.
 * @param {{id: string, forward: number}[]} nodes
 * @param {Record<string, string>} cells The coordinates of each cell.
 * @param {(index: number) => void} show A function that shows a node.
 */
export function createPuzzle(questions, nodes, cells, show) {
  const board = find("#board");
  const input = createMoveInput(board, answer);
  // The node at which the puzzle is waiting for a move, or -1 if it is not waiting.
  let asked = -1;
  let timer = 0;
  // Whether the reader made the last move with the keyboard. The focus then follows what there is to do next.
  let usesKeyboard = false;

  /**
   * Show one of the sentences in #feedback, with the text `more` below it, and the buttons that apply.
   * @param {string} feedback "move", "right", "solved" or "wrong". With "illegal" or "", there is no such sentence.
   */
  function showFeedback(feedback, more = "") {
    for (const sentence of find("#feedback").children)
      sentence.toggleAttribute("hidden", sentence.getAttribute("data-feedback") !== feedback);
    Object.assign(find("#why"), { textContent: more, className: feedback === "illegal" ? "fault" : "" });
    find("#again").hidden = feedback !== "wrong" || asked >= 0;
    find("#pass").hidden = !questions[asked]?.may_pass;
    document.querySelector("#onward")?.toggleAttribute("hidden", feedback !== "solved");
    if (!usesKeyboard || !feedback) return;
    if (asked >= 0) board.focus();
    else
      find(".solving")
        .querySelector(/** @type {"button"} */ ("button:not([hidden])"))
        ?.focus();
  }

  /** Show a node, and wait for a move. @param {number} index @param {string} feedback */
  function ask(index, feedback) {
    stop();
    asked = index;
    show(index);
    input.offer(cells, questions[index].choices);
    showFeedback(feedback);
  }

  function stop() {
    clearTimeout(timer);
    asked = -1;
    input.offer(cells, null);
    input.cancel();
  }

  /** Play a line from this node, up to its end or the next question. @param {number} index */
  function playLine(index) {
    if (questions[index]) return ask(index, "right");
    show(index);
    const next = nodes[index].forward;
    if (next !== index) timer = setTimeout(() => playLine(next), MILLISECONDS_BEFORE_A_REPLY);
  }

  /** Tell the reader whether a try is right, and play the line that follows it. @param {string} move */
  function answer(move) {
    const question = asked;
    usesKeyboard = Boolean(document.querySelector("#board:focus-visible, #pass:focus-visible"));
    const reason = whyIllegal(questions[question], move);
    if (reason) return showFeedback("illegal", reason);
    if (!(move in questions[question].recorded)) return showFeedback("wrong");
    const { node, is_right } = questions[question].recorded[move];
    stop();
    const comments = [...document.querySelectorAll(`.comment[data-of="${nodes[node].id}"]`)];
    const isLast =
      node !== nodes[question].forward || !Object.keys(questions).some((index) => Number(index) > question);
    const feedback = !is_right ? "wrong" : isLast ? "solved" : "right";
    find("#again").onclick = () => ask(question, "move");
    showFeedback(feedback, comments.map((part) => part.textContent).join(" "));
    playLine(node);
  }

  find("#pass").onclick = () => answer("pass");
  return {
    begin() {
      usesKeyboard = false;
      if (questions[0]) ask(0, "move");
    },
    end() {
      stop();
      showFeedback("");
    },
  };
}
