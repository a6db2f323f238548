// Solving a puzzle by moving on the board. The page is given each legal move, and knows no rules.
import { closest, find } from "./board.js";

/** @typedef {{cells: string[], node: number | null, is_right: boolean}} Choice */

const MILLISECONDS_TO_A_REPLY = 700;

/**
 * @param {Record<number, Choice[]>} questions The legal moves of each node at which one is asked for.
 * @param {{id: string, forward: number}[]} nodes
 * @param {Record<string, string>} cells The place of each.
 * @param {(index: number, extra: string) => void} show Shows a node, with SVG on top.
 */
export function puzzleOf(questions, nodes, cells, show) {
  let [asked, chosen, timer] = [-1, "", 0];

  /** @param {string} verdict The name of one of the page's sentences. */
  function say(verdict, more = "") {
    for (const sentence of find("#verdict").children)
      sentence.toggleAttribute("hidden", sentence.getAttribute("data-says") !== verdict);
    find("#why").textContent = more;
    find("#again").hidden = verdict !== "wrong" || asked >= 0;
    find("#pass").hidden = !questions[asked]?.some((choice) => !choice.cells.length);
  }

  /** @param {number} index @param {string} verdict */
  function ask(index, verdict) {
    stop();
    asked = index;
    const targets = Object.entries(cells).map(([cell, place]) => {
      const kind = cell === chosen ? "target chosen" : "target";
      return `<circle class="${kind}" data-target="${cell}" transform="translate(${place})" r="28"/>`;
    });
    show(index, targets.join(""));
    say(verdict);
  }

  function stop() {
    clearTimeout(timer);
    asked = -1;
  }

  /** Show a line move by move, up to its end or the next question. @param {number} index */
  function playOn(index) {
    if (questions[index]) return ask(index, "right");
    show(index, "");
    const next = nodes[index].forward;
    if (next !== index) timer = setTimeout(() => playOn(next), MILLISECONDS_TO_A_REPLY);
  }

  /** @param {Choice} choice */
  function answer({ node, is_right }) {
    const question = asked;
    chosen = "";
    if (node === null) return ask(question, "wrong");
    stop();
    const words = [...document.querySelectorAll(`.comment[data-of="${nodes[node].id}"]`)];
    const isLast =
      node !== nodes[question].forward || !Object.keys(questions).some((index) => Number(index) > question);
    const verdict = !is_right ? "wrong" : isLast ? "solved" : "right";
    find("#again").onclick = () => ask(question, "move");
    say(verdict, words.map((part) => part.textContent).join(" "));
    playOn(node);
  }

  /** A first click makes a move, unless a longer one begins there too. @param {string} cell */
  function click(cell) {
    const from = (/** @type {string} */ first) => questions[asked].filter((own) => own.cells.includes(first));
    const finished = from(chosen).find(
      (own) => own.cells.includes(cell) && (cell !== chosen || own.cells.length === 1),
    );
    const begun = from(cell);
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
      say("");
    },
  };
}
