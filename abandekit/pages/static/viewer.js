// Stepping through a game.
import { find, markInGraphs, STEP_KEYS, showFrame } from "./board.js";

/**
 * @typedef {object} Node A position in the main line or a variation.
 * @property {string} id
 * @property {number} [back]
 * @property {number[]} next
 * @property {string} status
 * @property {import("./board.js").Frame} frame
 */

/** @type {{opening: number, kit: import("./board.js").Kit, nodes: Node[]}} */
const { opening, kit, nodes } = JSON.parse(find("#game").textContent ?? "");
const moves = find("#moves");
const MILLISECONDS_PER_PLY = 1000;
const PLAY_FACES = {
  Play: find("#play path").getAttribute("d"),
  Pause: "M12 2a10 10 0 1 0 .01 0zM8 7h3v10H8zM13 7h3v10h-3z",
};
// In pixels. Where there is room, the moves that come next are in view too.
const [MARGIN_ABOVE, MARGIN_BELOW] = [8, 72];
const solution = document.querySelector("details");
let current = opening;
let timer = 0;

/** @param {string} id */
const indexOf = (id) => nodes.findIndex((node) => node.id === id);
/** A variation's ids begin with that of the move that it stands in for. @param {number} index */
const lineOf = (index) => nodes[index].id.replace(/\d+$/, "");
/** @param {number} index */
const onward = (index) => (solution?.open === false ? [] : nodes[index].next);
/** @param {number} index */
const forward = (index) => onward(index).find((next) => lineOf(next) === lineOf(index));
/** A move, and the words that go with it. @param {number} index */
const partsOf = (index) => [...document.querySelectorAll(`[data-of="${nodes[index].id}"]`)];

/** @param {number} index */
function show(index, { remembers = true, scrolls = true } = {}) {
  current = index;
  const node = nodes[index];
  showFrame(kit, node.frame);
  find("#status").textContent = node.status;
  find("#missing").hidden = true;
  for (const id of ["#first", "#back"]) find(id).ariaDisabled = String(index === 0);
  for (const id of ["#forward", "#last"]) find(id).ariaDisabled = String(forward(index) === undefined);
  mark(index);
  if (scrolls) bringIntoView(index);
  try {
    if (remembers) history.replaceState(null, "", `#${node.id}`);
  } catch {
    // Mail previews and sandboxed frames have no address to keep.
  }
}

/** @param {number} index */
function mark(index) {
  const link = partsOf(index).find((part) => part instanceof HTMLAnchorElement);
  const comments = partsOf(index).filter((part) => part !== link);
  if (moves.contains(document.activeElement)) link?.focus({ preventScroll: true });
  moves.querySelector("[aria-current]")?.removeAttribute("aria-current");
  link?.setAttribute("aria-current", "step");
  for (const comment of document.querySelectorAll(".comment.current")) comment.classList.remove("current");
  for (const comment of comments) comment.classList.add("current");
  markInGraphs(nodes[index].id.slice("ply-".length));
  // For screen readers.
  find("#note").textContent = comments.map((comment) => comment.textContent).join("\n");
}

/** Scroll no further than it takes to show the move with all its words or, if they are too long, their start. @param {number} index */
function bringIntoView(index) {
  if (!index) scrollTo(0, 0);
  const boxes = partsOf(index).map((part) => part.getBoundingClientRect());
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
  const face = playing ? "Pause" : "Play";
  Object.assign(find("#play"), { ariaLabel: `${face} (space)`, title: `${face} (space)` });
  find("#play path").setAttribute("d", PLAY_FACES[face] ?? "");
}

function playOn() {
  show(forward(current) ?? current);
  if (forward(current) === undefined) setPlaying(false);
}

/** @param {number | undefined} index */
function go(index, scrolls = true) {
  setPlaying(false);
  if (index !== undefined) show(index, { scrolls });
}

/** @type {Record<string, () => void>} */
const actions = {
  first: () => go(0),
  back: () => go(nodes[current].back),
  forward: () => go(forward(current)),
  last() {
    let index = current;
    for (let next = forward(index); next !== undefined; next = forward(index)) index = next;
    go(index);
  },
  play() {
    if (!timer && forward(current) === undefined) show(0);
    setPlaying(!timer && forward(current) !== undefined);
  },
  // The next alternative to the move shown or, if it has none, the first to the move that follows.
  enter() {
    const others = nodes[nodes[current].back ?? -1]?.next ?? [];
    const branch = onward(current).find((next) => next !== forward(current));
    go(others[others.indexOf(current) + 1] ?? branch);
  },
  // To the move that the variation stands in for.
  leave: () => go(indexOf(nodes[current].id.replace(/-v\d+-\d+$/, ""))),
};
/** @type {Record<string, string>} */
const KEYS = {
  ...STEP_KEYS,
  " ": "play",
};

function followAddress() {
  const id = location.hash.replace(/^#(ply[-=]?)?/, "ply-");
  const index = indexOf(id);
  if (solution && index > 0) solution.open = true;
  setPlaying(false);
  show(index < 0 ? opening : index, { remembers: false });
  if (index >= 0 || !/^ply-\d/.test(id)) return;
  const textContent = `The link leads to ${id.replace("-", " ")}, which this game does not reach.`;
  Object.assign(find("#missing"), { textContent, hidden: false });
  scrollTo(0, 0);
}

/** @param {Event} event @param {string} selector */
const closest = (event, selector) =>
  event.target instanceof Element ? event.target.closest(selector) : null;

for (const button of document.querySelectorAll(".controls button")) {
  button.addEventListener("click", actions[button.id]);
}
// After a click the focus would stay on the button, and Space would press it again.
document.addEventListener("click", (event) => {
  const button = closest(event, "button, summary");
  if (event.detail && button instanceof HTMLElement) button.blur();
});
moves.addEventListener("click", (event) => {
  const link = closest(event, "a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  // Nothing moves under a finger.
  go(indexOf(link.getAttribute("data-of") ?? ""), !matchMedia("(pointer: coarse)").matches);
});
for (const graph of document.querySelectorAll(".graph svg")) {
  graph.addEventListener("click", (event) => {
    const column = closest(event, "[data-ply]");
    if (column) go(indexOf(`ply-${column.getAttribute("data-ply")}`), graph.matches(".beside *"));
  });
}
solution?.addEventListener("toggle", () => go(solution.open ? current : 0, false));
document.addEventListener("keydown", (event) => {
  const pressesButton = event.key === " " && closest(event, "button, summary");
  if (!KEYS[event.key] || pressesButton || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  actions[KEYS[event.key]]();
});
history.scrollRestoration = "manual";
addEventListener("hashchange", followAddress);
followAddress();
