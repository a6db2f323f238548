// Stepping through a game.
import { find, STEP_KEYS, showFrame } from "./board.js";

/**
 * @typedef {object} Node A position in the main line or a variation.
 * @property {string} id
 * @property {number} [back]
 * @property {number[]} next
 * @property {string} comment
 * @property {string} status
 * @property {string} reason Why the move that follows is illegal.
 * @property {import("./board.js").Frame} frame
 */

/** @type {{opening: number, kit: import("./board.js").Kit, nodes: Node[]}} */
const { opening, kit, nodes } = JSON.parse(find("#game").textContent ?? "");
const moves = find("#moves");
const MILLISECONDS_PER_PLY = 1000;
let current = opening;
let timer = 0;

/** @param {string} id */
const indexOf = (id) => nodes.findIndex((node) => node.id === id);
/** A variation's ids begin with that of the move that it stands in for. @param {number} index */
const lineOf = (index) => nodes[index].id.replace(/\d+$/, "");
/** @param {number} index */
const forward = (index) => nodes[index].next.find((next) => lineOf(next) === lineOf(index));

/** @param {number} index */
function show(index, remember = true) {
  current = index;
  const node = nodes[index];
  showFrame(kit, node.frame);
  find("#status").textContent = node.status;
  find("#note").textContent = [node.comment, node.reason].filter(Boolean).join("\n");
  for (const id of ["#first", "#back"]) find(id).ariaDisabled = String(index === 0);
  for (const id of ["#forward", "#last"]) find(id).ariaDisabled = String(forward(index) === undefined);
  markMove(index);
  document.querySelector(".graph .current")?.classList.remove("current");
  document.querySelector(`.graph [data-ply="${node.id.split("-")[1]}"]`)?.classList.add("current");
  try {
    if (remember) history.replaceState(null, "", `#${node.id}`);
  } catch {
    // Mail previews and sandboxed frames have no address to keep.
  }
}

/** @param {number} index */
function markMove(index) {
  const hadFocus = moves.contains(document.activeElement);
  moves.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const link = index ? find(`[data-node="${index}"]`, moves) : null;
  link?.setAttribute("aria-current", "step");
  if (hadFocus) link?.focus({ preventScroll: true });
  // Only the list scrolls, so that on a phone the board stays in view.
  const top = link ? link.offsetTop : 0;
  if (top < moves.scrollTop || top > moves.scrollTop + moves.clientHeight - 40) {
    moves.scrollTop = top - moves.clientHeight / 2;
  }
}

/** @param {boolean} playing */
function setPlaying(playing) {
  clearInterval(timer);
  timer = playing ? setInterval(playOn, MILLISECONDS_PER_PLY) : 0;
  find("#play").ariaPressed = String(playing);
}

function playOn() {
  show(forward(current) ?? current);
  if (forward(current) === undefined) setPlaying(false);
}

/** @param {number | undefined} index */
function go(index) {
  setPlaying(false);
  if (index !== undefined) show(index);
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
    setPlaying(!timer);
  },
  // The next alternative to the move shown or, if it has none, the first to the move that follows.
  enter() {
    const others = nodes[nodes[current].back ?? -1]?.next ?? [];
    const branch = nodes[current].next.find((next) => next !== forward(current));
    go(others[others.indexOf(current) + 1] ?? branch);
  },
  // To the move that the variation stands in for or, if that is illegal, to the position before it.
  leave() {
    let before = current;
    while (before && lineOf(before) === lineOf(current)) before = nodes[before].back ?? 0;
    const replaced = indexOf(nodes[current].id.replace(/-v\d+-\d+$/, ""));
    go(replaced < 0 ? before : replaced);
  },
};
/** @type {Record<string, string>} */
const KEYS = {
  ...STEP_KEYS,
  " ": "play",
};

function followAddress() {
  const index = indexOf(location.hash.replace(/^#(ply[-=]?)?/, "ply-"));
  setPlaying(false);
  show(index < 0 ? opening : index, false);
}

/** @param {Event} event @param {string} selector */
const closest = (event, selector) =>
  event.target instanceof Element ? event.target.closest(selector) : null;

for (const button of document.querySelectorAll(".controls button")) {
  button.addEventListener("click", actions[button.id]);
}
moves.addEventListener("click", (event) => {
  const link = closest(event, "[data-node]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(Number(link.getAttribute("data-node")));
});
find(".graph svg").addEventListener("click", (event) => {
  const column = closest(event, "[data-ply]");
  if (column) go(indexOf(`ply-${column.getAttribute("data-ply")}`));
});
document.addEventListener("keydown", (event) => {
  const pressesButton = event.key === " " && closest(event, "button");
  if (!KEYS[event.key] || pressesButton || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  actions[KEYS[event.key]]();
});
addEventListener("hashchange", followAddress);
followAddress();
