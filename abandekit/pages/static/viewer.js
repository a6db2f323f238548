// The viewer's script, which lets the reader step through a game. pages/viewer.py makes its data.
import { clickedPly, closest, find, markPly, STEP_KEYS, showFrame } from "./board.js";
import { createPuzzle } from "./puzzle.js";

/**
 * A position in the main line or a variation, with the index of the node to which each action leads.
 * @typedef {{id: string, status: string, frame: import("./board.js").Frame} & Record<Action, number>} Node
 * @typedef {"first" | "back" | "forward" | "last" | "enter" | "leave"} Action
 */

/** @type {{opening: number, kit: import("./board.js").Kit, nodes: Node[], words: Record<string, string>, questions?: Record<number, import("./puzzle.js").Choice[]>}} */
const { opening, kit, nodes, words, questions } = JSON.parse(find("#game").textContent ?? "");
const moves = find("#moves");
const MILLISECONDS_PER_PLY = 1000;
const PLAY = { label: find("#play").title, path: find("#play path").getAttribute("d") ?? "" };
const PAUSE = { label: words.pause, path: "M12 2a10 10 0 1 0 .01 0zM8 7h3v10H8zM13 7h3v10h-3z" };
// The pixels to keep free around the current move. The larger margin below keeps the next moves in view.
const [MARGIN_ABOVE, MARGIN_BELOW] = [8, 72];
const solution = document.querySelector("details");
let current = opening;
let timer = 0;
const puzzle =
  questions &&
  createPuzzle(questions, nodes, kit.cells, (index, extra) =>
    show(index, { updatesAddress: false, scrolls: false, extra }),
  );

/** @param {string} id */
const indexOf = (id) => nodes.findIndex((node) => node.id === id);
/**
 * Return the index of the node to which an action leads. While a puzzle's solution is closed, actions do not
 * move, because they would reveal the solution.
 * @param {Action} action
 */
const targetOf = (action) => (solution?.open === false ? current : nodes[current][action]);
const isAtEnd = () => targetOf("forward") === current;

/** Show the node with this index: its board, its status text and its move. @param {number} index */
function show(index, { updatesAddress = true, scrolls = true, extra = "" } = {}) {
  current = index;
  const node = nodes[index];
  showFrame(kit, node.frame, extra);
  find("#status").textContent = node.status;
  find("#missing").hidden = true;
  for (const id of ["#first", "#back"]) find(id).ariaDisabled = String(index === 0);
  for (const id of ["#forward", "#last"]) find(id).ariaDisabled = String(isAtEnd());
  const parts = markPly(node.id);
  const link = parts.find((part) => part instanceof HTMLAnchorElement);
  if (moves.contains(document.activeElement)) link?.focus({ preventScroll: true });
  // #note is invisible. It makes a screen reader read out the move's comments.
  find("#note").textContent = parts.flatMap((part) => (part === link ? [] : [part.textContent])).join("\n");
  if (scrolls) bringIntoView(parts);
  try {
    if (updatesAddress) history.replaceState(null, "", `#${node.id}`);
  } catch {
    // Mail previews and sandboxed frames do not let a page change its address.
  }
}

/**
 * Scroll as little as possible to show a move with its comments. If they do not fit, show their beginning.
 * @param {Element[]} parts
 */
function bringIntoView(parts) {
  if (!current) scrollTo(0, 0);
  const boxes = parts.map((part) => part.getBoundingClientRect());
  if (!boxes.length) return;
  const [board, text] = [".play", ".text"].map((selector) => find(selector).getBoundingClientRect());
  const covered = board.right > text.left ? board.bottom : 0;
  const roomAbove = boxes[0].top - covered - MARGIN_ABOVE;
  const overflowBelow = boxes[boxes.length - 1].bottom - innerHeight + MARGIN_BELOW;
  scrollBy(0, Math.min(roomAbove, Math.max(0, overflowBelow)));
}

/** Start or stop playing the game automatically. @param {boolean} playing */
function setPlaying(playing) {
  clearInterval(timer);
  timer = playing ? setInterval(playNextPly, MILLISECONDS_PER_PLY) : 0;
  const { label, path } = playing ? PAUSE : PLAY;
  Object.assign(find("#play"), { ariaLabel: label, title: label });
  find("#play path").setAttribute("d", path);
}

function playNextPly() {
  show(targetOf("forward"));
  if (isAtEnd()) setPlaying(false);
}

/** Go to a node that the reader has chosen, and stop playing automatically. @param {number} index */
function go(index, scrolls = true) {
  setPlaying(false);
  show(index, { scrolls });
  updatePuzzle();
}

/** Start the puzzle from its beginning if the solution is closed, and end it if the solution is open. */
function updatePuzzle() {
  if (solution?.open) puzzle?.end();
  else puzzle?.begin();
}

/** Handle a key or a button. @param {string} name A navigation action, or "play". */
function act(name) {
  if (solution?.open === false) return ["first", "back"].includes(name) && go(0);
  if (name !== "play") return go(targetOf(/** @type {Action} */ (name)));
  if (!timer && isAtEnd()) show(0);
  setPlaying(!timer && !isAtEnd());
}

/** @type {Record<string, string>} */
const KEYS = { ...STEP_KEYS, " ": "play" };

/** Show the ply that the address names, as in game.html#ply-16. If there is no such ply, say so. */
function showPlyFromAddress() {
  const id = location.hash.replace(/^#(ply[-=]?)?/, "ply-");
  const index = indexOf(id);
  if (solution && index > 0) solution.open = true;
  setPlaying(false);
  show(index < 0 ? opening : index, { updatesAddress: false });
  updatePuzzle();
  if (index >= 0 || !/^ply-\d/.test(id)) return;
  const textContent = words.missing.replace("{ply}", id.slice("ply-".length));
  Object.assign(find("#missing"), { textContent, hidden: false });
  scrollTo(0, 0);
}

document.addEventListener("click", (event) => {
  const [button, id] = [closest(event, "button, summary"), clickedPly(event)];
  // After a mouse click, take the focus off the button. Otherwise Space would press the button again.
  if (event.detail && button instanceof HTMLElement) button.blur();
  if (button?.matches(".controls *")) act(button.id);
  if (!id || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  // Do not scroll on a touch screen, where the text would move under the finger, or away from a clicked graph.
  go(indexOf(id), !matchMedia("(pointer: coarse)").matches && !closest(event, ".graph.above"));
});
matchMedia("(orientation: portrait)").addEventListener("change", () =>
  bringIntoView(markPly(nodes[current].id)),
);
// If the viewer is still at the start of the game, print the last position instead.
addEventListener("beforeprint", () => {
  if (current || solution) return;
  showFrame(kit, nodes[nodes[0].last].frame);
  find("#status").textContent = nodes[nodes[0].last].status;
});
addEventListener("afterprint", () => solution || show(current, { updatesAddress: false, scrolls: false }));
solution?.addEventListener("toggle", () => go(solution.open ? current : 0, false));
document.addEventListener("keydown", (event) => {
  const pressesButton = event.key === " " && closest(event, "button, summary");
  if (!KEYS[event.key] || pressesButton || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  act(KEYS[event.key]);
});
history.scrollRestoration = "manual";
addEventListener("hashchange", showPlyFromAddress);
showPlyFromAddress();
