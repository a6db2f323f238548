// The move box, the keys, and the buttons that step through and edit the moves.
import { STEP_KEYS } from "../../pages/static/board.js";
import { find, input, onClick } from "./dom.js";
import { deleteMove, enterMove } from "./moves.js";
import { before, indexAt, lineAt, plyAt, withIndex } from "./paths.js";

/** @typedef {import("./sheet.js").Sheet} Sheet */

/** @type {Record<string, string>} */
const KEYS = {
  ...STEP_KEYS,
  Enter: "change",
  F2: "change",
  Insert: "insert",
  Delete: "delete",
  Backspace: "takeBack",
};
const TYPING = "abandekit typing";

/** What a move entered before the end of a line does. A variation is the one way that loses nothing. */
export const mode = () => input('[name="mode"]:checked').value;

/** @param {string} value */
export function setMode(value = "variation") {
  input(`[name="mode"][value="${value}"]`).checked = true;
}

/** On a touch screen, focus would bring up the keyboard over the board. */
export function focusEntry() {
  if (!matchMedia("(pointer: coarse)").matches) input("#move").focus({ preventScroll: true });
}

/** @param {() => Sheet} current @returns {Record<string, () => void>} */
function actionsOn(current) {
  /** @param {import("./types.js").Path} at */
  const go = (at, newMode = "variation") => {
    setMode(newMode);
    current().go(at);
  };
  const last = () => lineAt(current().game, current().at).moves.length - 1;
  /** Step before the selected move, so that the next one entered takes its place in some way. @param {string} newMode */
  const inPlaceOf = (newMode) => {
    const { game, at } = current();
    if (plyAt(game, at)) go(withIndex(at, indexAt(at) - 1), newMode);
  };
  return {
    first: () => go([-1]),
    back: () => go(before(current().at)),
    forward: () => go(withIndex(current().at, Math.min(last(), indexAt(current().at) + 1))),
    last: () => go(withIndex(current().at, last())),
    // The first alternative to the move shown or, from inside a variation's first move, the next.
    enter() {
      const { game, at } = current();
      const next = [...at.slice(0, -2), at[at.length - 2] + 1, 0];
      if (plyAt(game, at)?.variations[0]?.moves.length) go([...at, 0, 0]);
      else if (at.length > 1 && plyAt(game, at.slice(0, -2))?.variations[next[next.length - 2]]?.moves.length)
        go(next);
    },
    leave: () => go(current().at.length > 1 ? current().at.slice(0, -2) : current().at),
    change: () => inPlaceOf("change"),
    insert: () => inPlaceOf("insert"),
    variation: () => inPlaceOf("variation"),
    delete: () => deleteMove(current()),
    takeBack: () => indexAt(current().at) === last() && deleteMove(current()),
    undo: () => current().undo(),
    redo: () => current().redo(),
    pass: () => enterMove(current(), "pass", mode()),
    unreadable: () => enterMove(current(), "?", mode()),
  };
}

/** @param {() => Sheet} current */
export function connectEntry(current) {
  const actions = actionsOn(current);
  const box = input("#move");
  /** Enter each word of the box, but for the last if that may be unfinished. */
  const take = (all = false) => {
    const words = box.value.split(/\s+/);
    box.value = all ? "" : (words.pop() ?? "");
    for (const word of words) enterMove(current(), word.replace(/,$/, ""), mode());
    sessionStorage.setItem(TYPING, box.value);
  };
  box.value = sessionStorage.getItem(TYPING) ?? "";
  box.addEventListener("input", (event) =>
    take(event instanceof InputEvent && event.inputType === "insertFromPaste"),
  );
  find("#entry").addEventListener("submit", (event) => {
    event.preventDefault();
    take(true);
  });
  for (const name of Object.keys(actions).filter((id) => document.getElementById(id))) {
    onClick(`#${name}`, () => {
      actions[name]();
      focusEntry();
    });
  }
  find("#modes").addEventListener("change", () => current().onChange());
  find("#moves").addEventListener("click", ({ target }) => {
    const at = target instanceof Element && target.closest("[data-at]")?.getAttribute("data-at");
    if (!at) return;
    setMode();
    current().go(at.split(",").map(Number));
    focusEntry();
  });
  document.addEventListener("keydown", (event) => {
    const isInEmptyBox = event.target === box && !box.value;
    if (find("#editor").hidden || !(isInEmptyBox || event.target === document.body) || event.altKey) return;
    const shortcut = { z: event.shiftKey ? "redo" : "undo", y: "redo" }[event.key.toLowerCase()];
    const name = event.ctrlKey || event.metaKey ? shortcut : KEYS[event.key];
    // A key that is held down must not eat up the game.
    if (!name || (event.repeat && ["delete", "takeBack"].includes(name))) return;
    event.preventDefault();
    actions[name]();
  });
}
