// The keys, and the buttons that step through and edit the moves.
import { STEP_KEYS } from "../../pages/static/board.js";
import { find, input, onClick } from "./dom.js";
import { enterMove, finishTyping, setMode } from "./move-box.js";
import { deleteMove } from "./moves.js";
import { alternative, before, indexAt, lineAt, plyAt, withIndex } from "./paths.js";

/** @typedef {import("./sheet.js").Sheet} Sheet */

/** @type {Record<string, string>} */
const KEYS = {
  ...STEP_KEYS,
  F2: "change",
  Insert: "insert",
  Delete: "delete",
  Backspace: "takeBack",
};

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
    enter: () => go(alternative(current().game, current().at)),
    leave: () => go(current().at.length > 1 ? current().at.slice(0, -2) : current().at),
    change: () => inPlaceOf("change"),
    insert: () => inPlaceOf("insert"),
    variation: () => inPlaceOf("variation"),
    delete: () => deleteMove(current()),
    takeBack: () => indexAt(current().at) === last() && deleteMove(current()),
    undo: () => current().undo(),
    redo: () => current().redo(),
    pass: () => enterMove(current(), "pass"),
    unreadable: () => enterMove(current(), "?"),
  };
}

/** @param {() => Sheet} current */
export function connectEntry(current) {
  const actions = actionsOn(current);
  const box = input("#move");
  for (const name of Object.keys(actions).filter((id) => document.getElementById(id))) {
    onClick(`#${name}`, () => {
      finishTyping(current());
      actions[name]();
      focusEntry();
    });
  }
  find("#modes").addEventListener("change", () => current().onChange());
  find("#moves").addEventListener("click", ({ target }) => {
    const at = target instanceof Element && target.closest("[data-at]")?.getAttribute("data-at");
    if (!at) return;
    finishTyping(current());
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
    finishTyping(current());
    actions[name]();
  });
}
