// The move box: what is typed or pasted there, and where in the game it goes.
import { ask } from "./api.js";
import { find, input, tell } from "./dom.js";
import { addNotes, enterPly, hasNotes } from "./moves.js";
import { indexAt, lineAt, plyAt, withIndex } from "./paths.js";

/** @typedef {import("./sheet.js").Sheet} Sheet */
/** @typedef {import("./types.js").Ply} Ply */

/** What someone types: a move number, which is dropped, the move, and a mark. */
const TYPED = /^(?:\d+(?:\.+|…|\)))?(.*?)((?<=\w\w)[!?]{1,2})?,?$/s;
/** The start of a note, sign, tag, result or score. Such text is for the server's reader. */
const NO_MOVE = /^(?:[{([;$*½!=∞±∓⩲⩱+]|-\+|\?[!?]|(?:\d+|1\/2)[-–:]\d)/;
/** A word that is finished. One that ends in a dash waits for its second cell, unless it is the null move. */
const WORD = /^(\S*[^\s>–-]|(?:\d+\.+)?--)\s+/;

/** A box of one line drops line ends, so they stand in it as this sign. */
const LINE_END = " ⏎ ";

const box = input("#move");
let isBeingRead = false;
/** How the last move went in. */
let lastWay = "variation";

/** What a move entered before the end of a line does. A variation is the one way that loses nothing. */
export const mode = () => input('[name="mode"]:checked').value;

/** @param {string} value */
export function setMode(value = "variation") {
  input(`[name="mode"][value="${value}"]`).checked = true;
}

/** Whether the user has gone to an illegal move, which the next one entered then replaces. @param {Sheet} sheet */
export const isAtFault = (sheet) =>
  !sheet.justEntered &&
  mode() === "variation" &&
  sheet.faults.some((path) => String(path) === String(sheet.at)) &&
  Boolean(plyAt(sheet.game, withIndex(sheet.at, indexAt(sheet.at) + 1)));

/** @param {Sheet} sheet @param {Ply} ply */
function enter(sheet, ply) {
  const way = isAtFault(sheet) ? "change" : mode();
  if (isAtFault(sheet)) sheet.go(withIndex(sheet.at, indexAt(sheet.at) - 1));
  lastWay = way;
  // A correction is for one move.
  if (way === "change") setMode();
  const earlier = sheet.game;
  enterPly(sheet, ply, way);
  sheet.justEntered = sheet.game !== earlier;
}

/** @param {Sheet} sheet @param {string} word */
export function enterMove(sheet, word) {
  const [, text, mark = ""] = word.match(TYPED) ?? [];
  if (text) enter(sheet, { move: text.toLowerCase(), mark, glyphs: [], comment: "", variations: [] });
}

/** Enter the finished words. What may be unfinished stays in the box. @param {Sheet} sheet */
function takeWords(sheet) {
  let rest = box.value.trimStart();
  const selected = plyAt(sheet.game, sheet.at);
  // The first half of `d5 - d4` has gone in as a move.
  if (/^[-–] $/.test(rest) && sheet.justEntered && selected) {
    rest = selected.move + rest;
    sheet.undo();
    setMode(lastWay);
  }
  for (let word = rest.match(WORD); word && !NO_MOVE.test(rest); word = rest.match(WORD)) {
    enterMove(sheet, word[1]);
    rest = rest.slice(word[0].length);
  }
  if (!NO_MOVE.test(rest)) rest = rest.replace(/\s+/g, "");
  if (box.value !== rest) box.value = rest;
}

/** @param {Sheet} sheet @param {Ply} notes For the selected move or, before the first, for the line. */
function annotate(sheet, notes) {
  const { at } = sheet;
  sheet.edit((game) => {
    const [line, ply] = [lineAt(game, at), plyAt(game, at)];
    if (ply) addNotes(ply, notes);
    else line.comment = `${line.comment} ${notes.comment}`.trim();
  });
}

/** Have the server read the box. If it cannot, the text stays there. @param {Sheet} sheet */
async function takeText(sheet) {
  const text = box.value;
  isBeingRead = true;
  /** @type {import("./types.js").Game} */
  const typed = await ask("typed", {
    body: { text: text.replaceAll(LINE_END, "\n"), game: sheet.game, at: sheet.at },
  }).finally(() => {
    isBeingRead = false;
  });
  if (!box.value.startsWith(text)) return;
  const [notes, ...plies] = typed.moves;
  if (notes.variations.length && !plyAt(sheet.game, sheet.at))
    return tell("A variation needs a move before it.");
  box.value = box.value.slice(text.length);
  const tags = Object.entries(typed.tags).filter(
    ([name, value]) => value !== "*" && value !== sheet.game.tags[name],
  );
  if (tags.length)
    sheet.edit((game) => {
      Object.assign(game.tags, Object.fromEntries(tags));
      sheet.filled = sheet.filled.filter((name) => !(name in typed.tags));
    });
  if (hasNotes(notes)) annotate(sheet, notes);
  for (const ply of plies) enter(sheet, ply);
  takeWords(sheet);
}

/** Before anything else happens, what is left in the box goes in: as a move, or else as a comment. @param {Sheet} sheet */
export function finishTyping(sheet) {
  const text = box.value.trim();
  box.value = "";
  if (!NO_MOVE.test(text) && !/\s/.test(text)) return enterMove(sheet, text);
  annotate(sheet, { move: "", mark: "", glyphs: [], comment: text.replace(/^{|}$/g, ""), variations: [] });
}

/** @param {() => Sheet} current */
export function connectMoveBox(current) {
  box.addEventListener("input", () => isBeingRead || takeWords(current()));
  // Left to the browser, pasted lines would run together.
  box.addEventListener("paste", (event) => {
    event.preventDefault();
    const text = event.clipboardData?.getData("text/plain") ?? "";
    box.setRangeText(text.replace(/\r?\n/g, LINE_END), box.selectionStart ?? 0, box.selectionEnd ?? 0, "end");
    takeText(current());
  });
  find("#entry").addEventListener("submit", (event) => {
    event.preventDefault();
    if (isBeingRead) return;
    if (NO_MOVE.test(box.value) || /\s/.test(box.value)) takeText(current());
    else finishTyping(current());
  });
}
