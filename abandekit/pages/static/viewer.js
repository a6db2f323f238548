// Stepping through a game.
import { clickedPly, closest, find, markPly, STEP_KEYS, showFrame } from "./board.js";
import { puzzleOf } from "./puzzle.js";

/**
 * A position in the main line or a variation, with the index of the one to which each step leads.
 * @typedef {{id: string, status: string, frame: import("./board.js").Frame} & Record<Step, number>} Node
 * @typedef {"first" | "back" | "forward" | "last" | "enter" | "leave"} Step
 */

/** @type {{opening: number, kit: import("./board.js").Kit, nodes: Node[], words: Record<string, string>, questions?: Record<number, import("./puzzle.js").Choice[]>}} */
const { opening, kit, nodes, words, questions } = JSON.parse(find("#game").textContent ?? "");
const moves = find("#moves");
const MILLISECONDS_PER_PLY = 1000;
const PLAY = { label: find("#play").title, path: find("#play path").getAttribute("d") ?? "" };
const PAUSE = { label: words.pause, path: "M12 2a10 10 0 1 0 .01 0zM8 7h3v10H8zM13 7h3v10h-3z" };
// In pixels. Where there is room, the moves that come next are in view too.
const [MARGIN_ABOVE, MARGIN_BELOW] = [8, 72];
const solution = document.querySelector("details");
let current = opening;
let timer = 0;
const puzzle =
  questions &&
  puzzleOf(questions, nodes, kit.cells, (index, extra) =>
    show(index, { remembers: false, scrolls: false, extra }),
  );

/** @param {string} id */
const indexOf = (id) => nodes.findIndex((node) => node.id === id);
/** No step gives a puzzle away until its solution is opened. @param {Step} step */
const after = (step) => (solution?.open === false ? current : nodes[current][step]);
const isAtEnd = () => after("forward") === current;

/** @param {number} index */
function show(index, { remembers = true, scrolls = true, extra = "" } = {}) {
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
  // For screen readers.
  find("#note").textContent = parts.flatMap((part) => (part === link ? [] : [part.textContent])).join("\n");
  if (scrolls) bringIntoView(parts);
  try {
    if (remembers) history.replaceState(null, "", `#${node.id}`);
  } catch {
    // Mail previews and sandboxed frames have no address to keep.
  }
}

/** Scroll no further than it takes to show the move with all its words or, if they are too long, their start. @param {Element[]} parts */
function bringIntoView(parts) {
  if (!current) scrollTo(0, 0);
  const boxes = parts.map((part) => part.getBoundingClientRect());
  if (!boxes.length) return;
  const [board, text] = [".play", ".text"].map((selector) => find(selector).getBoundingClientRect());
  const covered = board.right > text.left ? board.bottom : 0;
  const roomAbove = boxes[0].top - covered - MARGIN_ABOVE;
  const lackBelow = boxes[boxes.length - 1].bottom - innerHeight + MARGIN_BELOW;
  scrollBy(0, Math.min(roomAbove, Math.max(0, lackBelow)));
}

/** @param {boolean} playing */
function setPlaying(playing) {
  clearInterval(timer);
  timer = playing ? setInterval(playOn, MILLISECONDS_PER_PLY) : 0;
  const { label, path } = playing ? PAUSE : PLAY;
  Object.assign(find("#play"), { ariaLabel: label, title: label });
  find("#play path").setAttribute("d", path);
}

function playOn() {
  show(after("forward"));
  if (isAtEnd()) setPlaying(false);
}

/** @param {number} index */
function go(index, scrolls = true) {
  setPlaying(false);
  show(index, { scrolls });
  followSolution();
}

/** While its solution is closed, a puzzle is solved from its start. */
function followSolution() {
  if (solution?.open) puzzle?.end();
  else puzzle?.begin();
}

/** @param {string} name A step, or "play". */
function act(name) {
  if (solution?.open === false) return ["first", "back"].includes(name) && go(0);
  if (name !== "play") return go(after(/** @type {Step} */ (name)));
  if (!timer && isAtEnd()) show(0);
  setPlaying(!timer && !isAtEnd());
}

/** @type {Record<string, string>} */
const KEYS = { ...STEP_KEYS, " ": "play" };

function followAddress() {
  const id = location.hash.replace(/^#(ply[-=]?)?/, "ply-");
  const index = indexOf(id);
  if (solution && index > 0) solution.open = true;
  setPlaying(false);
  show(index < 0 ? opening : index, { remembers: false });
  followSolution();
  if (index >= 0 || !/^ply-\d/.test(id)) return;
  const textContent = words.missing.replace("{ply}", id.slice("ply-".length));
  Object.assign(find("#missing"), { textContent, hidden: false });
  scrollTo(0, 0);
}

document.addEventListener("click", (event) => {
  const [button, id] = [closest(event, "button, summary"), clickedPly(event)];
  // The focus would stay on the button, and Space would press it again.
  if (event.detail && button instanceof HTMLElement) button.blur();
  if (button?.matches(".controls *")) act(button.id);
  if (!id || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  // Nothing moves under a finger, and a graph stays in view.
  go(indexOf(id), !matchMedia("(pointer: coarse)").matches && !closest(event, ".graph.above"));
});
matchMedia("(orientation: portrait)").addEventListener("change", () =>
  bringIntoView(markPly(nodes[current].id)),
);
// On paper, a game that was only opened shows its end.
addEventListener("beforeprint", () => {
  if (current || solution) return;
  showFrame(kit, nodes[nodes[0].last].frame);
  find("#status").textContent = nodes[nodes[0].last].status;
});
addEventListener("afterprint", () => solution || show(current, { remembers: false, scrolls: false }));
solution?.addEventListener("toggle", () => go(solution.open ? current : 0, false));
document.addEventListener("keydown", (event) => {
  const pressesButton = event.key === " " && closest(event, "button, summary");
  if (!KEYS[event.key] || pressesButton || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  act(KEYS[event.key]);
});
history.scrollRestoration = "manual";
addEventListener("hashchange", followAddress);
followAddress();
