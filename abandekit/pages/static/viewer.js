// Lets the reader step through one game or puzzle of the viewer. pages/viewer.py makes its data.
import { clickedPly, closest, find, markPly, STEP_KEYS, showFrame } from "./board.js";
import { createPuzzle } from "./puzzle.js";

/**
 * A position in the main line or a variation, with the index of the node to which each action leads.
 * @typedef {{id: string, status: string, frame: import("./board.js").Frame} & Record<Action, number>} Node
 * @typedef {"first" | "back" | "forward" | "last" | "enter" | "leave"} Action
 */

const MILLISECONDS_PER_PLY = 1000;
// The pixels to keep free around the current move. The larger margin below keeps the next moves in view.
const [MARGIN_ABOVE, MARGIN_BELOW] = [8, 72];
/** @type {Record<string, string>} */
const KEYS = { ...STEP_KEYS, " ": "play" };

/** Put a name such as `ply-16` into the page's address. @param {string} name */
export function setAddress(name) {
  try {
    history.replaceState(null, "", `#${name}`);
  } catch {
    // Mail previews and sandboxed frames do not let a page change its address.
  }
}

/**
 * Bring to life the game that is in the page, and return the functions by which contents.js controls it.
 * @param {string} prefix What goes before a ply's id in the page's address, such as "game-2-".
 * @param {AbortSignal} signal The signal that the game has been taken out of the page.
 */
export function createViewer(prefix, signal) {
  /** @type {{opening: number, kit: import("./board.js").Kit, nodes: Node[], words: Record<string, string>, questions?: Record<number, import("./puzzle.js").Question>}} */
  const { opening, kit, nodes, words, questions } = JSON.parse(find("#game").textContent ?? "");
  const moves = find("#moves");
  const PLAY = { label: find("#play").title, path: find("#play path").getAttribute("d") ?? "" };
  const PAUSE = { label: words.pause, path: "M12 2a10 10 0 1 0 .01 0zM8 7h3v10H8zM13 7h3v10h-3z" };
  const solution = document.querySelector("details");
  let current = opening;
  let timer = 0;
  const puzzle =
    questions &&
    createPuzzle(questions, nodes, kit.cells, (index) =>
      show(index, { updatesAddress: false, scrolls: false }),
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
  function show(index, { updatesAddress = true, scrolls = true } = {}) {
    current = index;
    const node = nodes[index];
    showFrame(kit, node.frame);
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
    if (updatesAddress) setAddress(prefix + node.id);
  }

  /**
   * Scroll as little as possible to show a move with its comments. If they do not fit, show their beginning.
   * @param {Element[]} parts
   */
  function bringIntoView(parts) {
    if (!current) scrollTo(0, 0);
    const boxes = parts.map((part) => part.getBoundingClientRect());
    // At the start of a game, the list of the page's games stays in view.
    if (!boxes.length || (prefix && !current)) return;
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

  /** Show the ply that an address names, such as `ply-16`. If there is no such ply, say so. @param {string} name */
  function showPly(name) {
    const id = name.replace(/^(ply[-=]?)?/, "ply-");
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

  /** @param {MouseEvent} event */
  function onClick(event) {
    const [button, id] = [closest(event, "button, summary"), clickedPly(event)];
    // After a mouse click, take the focus off the button. Otherwise Space would press the button again.
    if (event.detail && button instanceof HTMLElement) button.blur();
    if (button?.matches(".controls *")) act(button.id);
    if (!id || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    // Do not scroll on a touch screen, where the text would move under the finger, or away from a clicked graph.
    go(indexOf(id), !matchMedia("(pointer: coarse)").matches && !closest(event, ".graph.above"));
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const isForAControl = closest(event, event.key === " " ? "button, summary, select" : "select");
    if (!KEYS[event.key] || isForAControl || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    act(KEYS[event.key]);
  }

  /** If the viewer is still at the start of the game, print the last position instead. */
  function beforePrint() {
    if (current || solution) return;
    showFrame(kit, nodes[nodes[0].last].frame);
    find("#status").textContent = nodes[nodes[0].last].status;
  }

  for (const link of moves.querySelectorAll("a")) link.hash = prefix + link.dataset.of;
  if (solution && opening) solution.open = true;
  solution?.addEventListener("toggle", () => go(solution.open ? current : 0, false), { signal });
  document.addEventListener("click", onClick, { signal });
  document.addEventListener("keydown", onKey, { signal });
  const keepInView = () => bringIntoView(markPly(nodes[current].id));
  matchMedia("(orientation: portrait)").addEventListener("change", keepInView, { signal });
  signal.addEventListener("abort", () => {
    setPlaying(false);
    puzzle?.end();
  });
  const afterPrint = () => solution || show(current, { updatesAddress: false, scrolls: false });
  return { showPly, beforePrint, afterPrint };
}
