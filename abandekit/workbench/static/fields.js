// The fields of the game's tags, and the notes on a move.
import { find, input, tell } from "./dom.js";
import { indexAt, lineAt, plyAt } from "./paths.js";

/** @typedef {import("./sheet.js").Sheet} Sheet */

const fields = () =>
  /** @type {HTMLInputElement[]} */ ([...document.querySelectorAll("#editor .fields [name]")]);

/** A table's or a game's number names no variant. @param {string | undefined} value */
const isNumber = (value) => /^\s*#?\d+(\.\d*)?\s*$/.test(value ?? "");

/** @param {Record<string, string>} tags */
function variantIn(tags) {
  const [game, board] = [tags.Game, tags.Board].map((value) => (isNumber(value) ? "" : value));
  return `${game || "Abande"} ${board || "hex"}`;
}

/** @param {Record<string, string>} tags @param {string[]} variant */
export function setVariant(tags, [game, board]) {
  for (const [name, value, usual] of [
    ["Game", game, "Abande"],
    ["Board", board, "hex"],
  ]) {
    if (value !== usual && isNumber(tags[name])) tags[`${name}Number`] = tags[name];
    if (value !== usual) tags[name] = value;
    else if (!isNumber(tags[name])) delete tags[name];
  }
}

/** @param {Sheet} sheet @param {string} name @param {string} value */
export function setTag(sheet, name, value) {
  const change = (/** @type {import("./types.js").Game} */ game) => {
    sheet.filled = sheet.filled.filter((filled) => filled !== name);
    delete game.closing[name];
    if (name === "variant") setVariant(game.tags, value.split(" "));
    else if (value) game.tags[name] = value;
    else delete game.tags[name];
  };
  sheet.edit(change, { kind: name });
}

/** A field that is taken only when it is left, while it is typed in. @type {HTMLInputElement | null} */
let unfinished = null;

/** @param {Sheet} sheet */
export function finishField(sheet) {
  const field = unfinished;
  unfinished = null;
  if (field) setTag(sheet, field.name, field.value.trim());
}

/** @param {Sheet} sheet */
export function showFields(sheet) {
  const { tags } = sheet.game;
  for (const field of fields()) {
    const value = field.name === "variant" ? variantIn(tags) : (tags[field.name] ?? "").replace(/^\*$/, "");
    if (field instanceof HTMLSelectElement && ![...field.options].some((option) => option.value === value)) {
      field.add(new Option(value, value));
    }
    if (field !== unfinished && field.value.trim() !== value) field.value = value;
  }
  for (const side of ["White", "Black"]) {
    find(`.seat[data-side="${side.toLowerCase()}"] .name`).textContent = tags[side] || side;
    find(`.seat[data-side="${side.toLowerCase()}"] .colour`).textContent = tags[side] ? side : "";
  }
  const ply = plyAt(sheet.game, sheet.at);
  const [comment, text] = [input("#comment"), (ply ?? lineAt(sheet.game, sheet.at)).comment];
  if (comment.value.trim() !== text) comment.value = text;
  comment.placeholder = ply ? `A comment on ${ply.move}` : "A comment before the first move";
  input("#mark").value = ply?.mark ?? "";
  for (const control of [...find("#selected").children, find("#mark")])
    control.toggleAttribute("disabled", !ply);
}

/** @param {() => Sheet} current */
export function connectFields(current) {
  for (const field of fields()) {
    // A name is taken letter by letter, but half a score or position would only be an error.
    field.addEventListener("input", () => {
      if (["Score", "Position"].includes(field.name)) unfinished = field;
      else setTag(current(), field.name, field.value.trim());
    });
    field.addEventListener("blur", () => finishField(current()));
    field.addEventListener("keydown", (key) => {
      if (key.key !== "Enter") return;
      key.preventDefault();
      complete(field, current());
      const next = field.name === "White" ? input('[name="Black"]') : input("#move");
      next.focus();
    });
  }
  find("#comment").addEventListener("input", () => {
    const [sheet, text] = [current(), input("#comment").value.trim()];
    const { at } = sheet;
    sheet.edit((game) => Object.assign(plyAt(game, at) ?? lineAt(game, at), { comment: text }), {
      kind: `comment ${at}`,
    });
  });
  find("#mark").addEventListener("change", () => {
    const { at } = current();
    current().edit((game) =>
      Object.assign(lineAt(game, at).moves[indexAt(at)], { mark: input("#mark").value }),
    );
  });
}

/**
 * Finish a name that begins like exactly one of the event's. Undo takes that back.
 * @param {HTMLInputElement} field
 * @param {Sheet} sheet
 */
function complete(field, sheet) {
  const typed = field.value.toLowerCase();
  const names = [...(field.list?.options ?? [])].map((option) => option.value);
  const fitting = names.filter((name) => typed && name.toLowerCase().startsWith(typed));
  if (fitting.length !== 1 || fitting[0] === field.value) return;
  if (fitting[0].length > typed.length)
    tell(
      `“${field.value}” is taken for ${fitting[0]}. If it is someone else, type the name again and press Tab.`,
    );
  sheet.go(sheet.at);
  setTag(sheet, field.name, fitting[0]);
}
