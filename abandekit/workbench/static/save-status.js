// Whether the game is saved, and the ways out of a conflict.
import { find, onClick, sentence } from "./dom.js";

/** @typedef {import("./sheet.js").Sheet} Sheet */

/** @param {import("./types.js").Line} line @returns {string} */
function inWords({ comment, moves }) {
  const plies = moves.flatMap((ply) => [
    ply.move + ply.mark,
    ply.comment && `{${ply.comment}}`,
    ...ply.variations.flatMap((line) => [
      `(${inWords(line)})`,
      line.comment_after && `{${line.comment_after}}`,
    ]),
  ]);
  return [comment && `{${comment}}`, ...plies].filter(Boolean).join(" ");
}

/** @param {Sheet} sheet */
export function showSaveStatus({ stored, isSaved, isKept, refusal }) {
  const isConflict = refusal?.status === 409;
  let text = isSaved ? (stored ? `Saved in ${stored.file}` : "") : "Saving…";
  if (refusal)
    text = isConflict
      ? "Not saved"
      : `Not saved: ${refusal.message}.${isKept ? " Your changes are kept in this browser." : ""}`;
  Object.assign(find("#saved"), { textContent: sentence(text), className: refusal ? "unsaved" : "" });
  find("#conflict").hidden = !isConflict;
  if (!isConflict) return;
  /** @type {import("./types.js").Game | undefined} */
  const theirs = refusal.answer.game;
  find("#conflict-reason").textContent = refusal.message;
  for (const id of ["#theirs", "#take-theirs", "#keep-mine"]) find(id).hidden = !theirs;
  if (theirs)
    find("#theirs").textContent = `${Object.entries(theirs.tags)
      .map((tag) => tag.join(": "))
      .join(" · ")}\n${inWords(theirs)}`;
}

/** @param {() => Sheet} current */
export function connectSaveStatus(current) {
  onClick("#keep-mine", () => current().resumeAt(current().refusal?.answer.stored));
  onClick("#keep-both", () => current().resumeAt(null));
  // This is an edit like any other, so undo brings one's own version back.
  onClick("#take-theirs", () => {
    const [theirs, stored] = [current().refusal?.answer.game, current().refusal?.answer.stored];
    current().edit((game) => Object.assign(game, theirs), { at: [theirs.moves.length - 1] });
    current().resumeAt(stored);
  });
}
