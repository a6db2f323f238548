// The list of moves, and the edits of a line.
import { find, make, tell } from "./dom.js";
import { before, indexAt, lineAt, moveNumber, plyAt, withIndex } from "./paths.js";

/** @typedef {import("./sheet.js").Sheet} Sheet */
/** @typedef {import("./types.js").Path} Path */

/**
 * Put a ply after the one shown. Before the end of a line, `mode` says what becomes of the ply that is there.
 * @param {Sheet} sheet
 * @param {import("./types.js").Ply} ply
 * @param {string} mode `change`, `insert` or `variation`
 */
export function enterPly(sheet, ply, mode) {
  const index = indexAt(sheet.at) + 1;
  const at = withIndex(sheet.at, index);
  const next = plyAt(sheet.game, at);
  if (!next || mode === "insert") {
    sheet.edit((game) => lineAt(game, at).moves.splice(index, 0, ply), { at });
  } else if (next.move === ply.move && !hasNotes(ply)) {
    sheet.go(at);
  } else if (mode === "change" || next.move === ply.move) {
    sheet.edit((game) => addNotes(Object.assign(lineAt(game, at).moves[index], { move: ply.move }), ply), {
      at,
    });
  } else {
    const line = { comment: "", moves: [ply] };
    sheet.edit((game) => lineAt(game, at).moves[index].variations.push(line), {
      at: [...at, next.variations.length, 0],
    });
  }
}

/** @param {import("./types.js").Ply} ply */
export const hasNotes = (ply) =>
  Boolean(ply.mark || ply.comment || ply.glyphs.length || ply.variations.length);

/** @param {import("./types.js").Ply} ply @param {import("./types.js").Ply} notes */
export function addNotes(ply, { mark, comment, glyphs, variations }) {
  ply.mark = mark || ply.mark;
  ply.comment = `${ply.comment} ${comment}`.trim();
  ply.glyphs.push(...glyphs);
  ply.variations.push(...variations);
}

/** The comment that followed it joins the one before it. @param {import("./types.js").Ply} ply @param {number} index */
function removeVariation(ply, index) {
  const [{ comment_after: orphan }] = ply.variations.splice(index, 1);
  if (!orphan) return;
  const earlier = ply.variations[index - 1];
  if (earlier) earlier.comment_after = `${earlier.comment_after ?? ""} ${orphan}`.trim();
  else ply.comment = `${ply.comment} ${orphan}`.trim();
}

/** A variation goes with its last move. @param {Sheet} sheet */
export function deleteMove(sheet) {
  const at = sheet.at;
  const ply = plyAt(sheet.game, at);
  if (!ply) return;
  if (ply.comment || ply.variations.length)
    tell(
      `${ply.move} is deleted with its ${ply.variations.length ? "variations" : "comment"}. Undo brings all back.`,
    );
  const change = (/** @type {import("./types.js").Game} */ game) => {
    const { moves } = lineAt(game, at);
    moves.splice(indexAt(at), 1);
    const branch = at.length > 1 && plyAt(game, at.slice(0, -2));
    if (!moves.length && branch) removeVariation(branch, at[at.length - 2]);
  };
  sheet.edit(change, { at: before(at) });
}

/**
 * @param {Sheet} sheet
 * @param {number} firstSlot
 * @param {Path[]} faults The first illegal move of each line.
 * @param {boolean} marksNext Whether the move after the one shown is about to be changed.
 */
export function showMoves(sheet, firstSlot, faults, marksNext) {
  const illegal = new Set(faults.map(String));
  const next = String(withIndex(sheet.at, indexAt(sheet.at) + 1));

  /**
   * @param {import("./types.js").Line} line
   * @param {Path} way
   * @param {number} slot
   * @param {boolean} isPlayed
   * @returns {(Node | string)[]}
   */
  function listed(line, way, slot, isPlayed) {
    const nodes = comment(line.comment);
    let resuming = true;
    for (const [index, ply] of line.moves.entries()) {
      const at = [...way, index];
      const number = make("span", {}, `${moveNumber(slot + index, resuming)} `.trimStart());
      const button = make(
        "button",
        { type: "button", className: "ply", tabIndex: -1 },
        number,
        [ply.move + ply.mark, ...ply.glyphs].join(" "),
      );
      button.dataset.at = String(at);
      button.classList.toggle("unplayed", !isPlayed);
      button.classList.toggle("illegal", illegal.has(String(at)));
      button.classList.toggle("next", marksNext && String(at) === next);
      if (String(at) === String(sheet.at)) button.setAttribute("aria-current", "step");
      nodes.push(button, ...comment(ply.comment));
      for (const [count, inner] of ply.variations.entries()) {
        nodes.push(
          make("div", { className: "variation" }, ...listed(inner, [...at, count], slot + index, isPlayed)),
          ...comment(inner.comment_after ?? ""),
        );
      }
      isPlayed &&= !illegal.has(String(at));
      resuming = Boolean(wordsOf(ply.comment) || ply.variations.length);
    }
    return nodes;
  }

  const list = find("#moves");
  list.replaceChildren(...listed(sheet.game, [], firstSlot, true));
  // Only the list scrolls, so that on a phone the board stays in view.
  const top = /** @type {HTMLElement | null} */ (list.querySelector("[aria-current]"))?.offsetTop ?? 0;
  if (top < list.scrollTop + 30 || top > list.scrollTop + list.clientHeight - 36)
    list.scrollTop = top - list.clientHeight / 2;
}

/** Its commands show on the board and in the graph, and as written in the comment's box. @param {string} text */
const wordsOf = (text) => text.replace(/\[%[^[\]]*\]/g, "").trim();

/** @param {string} text @returns {(Node | string)[]} */
const comment = (text) =>
  wordsOf(text) ? [" ", make("span", { className: "comment" }, wordsOf(text)), " "] : [];
