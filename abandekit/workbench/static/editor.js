// The page of one game: it has each change judged, and shows the verdict.
import { ask, Refusal, request } from "./api.js";
import { find, input, make, pairing, sentence } from "./dom.js";
import { connectEntry, focusEntry, mode, setMode } from "./entry.js";
import { connectFields, showFields } from "./fields.js";
import { Mending } from "./mending.js";
import { enterMove, showMoves } from "./moves.js";
import { indexAt, lineAt, moveNumber, pliesTo } from "./paths.js";
import { Pointing } from "./pointing.js";
import { connectSaveStatus, showSaveStatus } from "./save-status.js";

/** @typedef {import("./types.js").Judgement} Judgement */

/** @type {import("./sheet.js").Sheet} */ let sheet;
/** @type {Judgement | null} */ let judgement = null;
/** Null while the board is not the game's, and so takes no clicks. @type {Pointing | null} */ let pointing =
  null;
/** Answers may overtake each other, and only that to the last question counts. */
let questions = 0;
/** The moves for which the result last filled itself in. Merely opening a game changes nothing. */
let filledFor = "";

const current = () => sheet;
const mending = new Mending(current, preview);
const mainLine = () => JSON.stringify(sheet.game.moves.map((ply) => ply.move));

/** @param {string} text */
const showStatus = (text, className = "") =>
  Object.assign(find("#status"), { textContent: sentence(text), className });

/** All that needs no answer from the server. */
function showSheet() {
  const isAtEnd = indexAt(sheet.at) === lineAt(sheet.game, sheet.at).moves.length - 1;
  const firstSlot = judgement?.first_slot ?? 1;
  showFields(sheet);
  showMoves(sheet, firstSlot, judgement?.faults ?? [], mode() !== "variation");
  find("#prompt").textContent = moveNumber(firstSlot + pliesTo(sheet.at));
  find("#modes").toggleAttribute("disabled", isAtEnd);
  input("#undo").disabled = !sheet.done.length;
  input("#redo").disabled = !sheet.undone.length;
  document.title = `${pairing(sheet.game.tags)} · abandekit`;
}

/** @param {import("./types.js").Game} game @param {number[]} at @returns {Promise<Judgement | null>} */
async function judge(game, at) {
  const question = ++questions;
  pointing = null;
  find("#board").ariaBusy = "true";
  try {
    const answer = await ask("judge", { body: { game, at } });
    return question === questions ? answer : null;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (question === questions) showStatus(`Moves cannot be checked now: ${error.message}.`, "wrong");
    return null;
  }
}

async function refresh() {
  mending.forgetUnless(sheet.game);
  mending.endPreview();
  showSheet();
  const answer = await judge(sheet.game, sheet.at);
  if (!answer) return;
  judgement = answer;
  pointing = new Pointing(answer);
  pointing.show();
  find("#board").ariaBusy = "false";
  showStatus(answer.reason || answer.status, answer.reason ? "wrong" : "");
  showSheet();
  mending.show(answer);
  if (filledFor !== mainLine()) {
    filledFor = mainLine();
    sheet.fillIn(answer.ending);
  }
}

/** @param {import("./types.js").Candidate | null} candidate */
async function preview(candidate) {
  if (!candidate) return refresh();
  const answer = await judge(candidate.game, [candidate.first_change]);
  if (!answer) return;
  new Pointing({ ...answer, legal: [] }).show();
  const move = candidate.game.moves[candidate.first_change]?.move ?? "";
  showStatus(`Preview: after ${moveNumber(answer.first_slot + candidate.first_change)} ${move}`, "preview");
}

function onSaving() {
  showSaveStatus(sheet);
  const { stored, id } = sheet;
  const address = stored ? { file: stored.file, game: String(stored.index) } : { draft: id };
  history.replaceState(null, "", `#${new URLSearchParams(Object.entries(address))}`);
  if (sheet.isSaved && !pointing) refresh();
  else if (sheet.isSaved && judgement) mending.show(judgement);
}

async function download() {
  const [what, format, extension] = input("#download select").value.split(" ");
  const response = await request("download", { body: { game: sheet.game, at: sheet.at, what, format } });
  const name =
    pairing(sheet.game.tags)
      .replace(/[^\p{L}\p{N}]+/gu, "-")
      .replace(/^-|-$/g, "") || "game";
  const link = make("a", { href: URL.createObjectURL(await response.blob()), download: name + extension });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/**
 * Show a game. A faulty one opens at its first illegal move, and the search for its slip begins.
 * @param {import("./sheet.js").Sheet} opened
 * @param {import("./types.js").Listed[]} games The folder's, among which may be a second sheet.
 */
export async function openEditor(opened, games) {
  sheet = opened;
  judgement = null;
  filledFor = mainLine();
  Object.assign(sheet, { onChange: refresh, onSaving });
  setMode();
  showSaveStatus(sheet);
  const twin = mending.offer(games);
  find("#editor").hidden = false;
  if (sheet.game.moves.length) focusEntry();
  else input('[name="White"]').focus();
  await refresh();
  const verdict = /** @type {Judgement | null} */ (judgement);
  if (sheet !== opened || !verdict?.may_have_a_slip || !sheet.isSaved) return;
  const fault = verdict.faults.find((path) => path.length === 1);
  if (fault) sheet.go(fault);
  input("#against").value = twin;
  await mending.search();
}

/** Resolves once the game that was open is saved, or cannot be. */
export async function closeEditor() {
  if (find("#editor").hidden) return;
  find("#editor").hidden = true;
  questions++;
  mending.forgetUnless(null);
  input("#move").value = "";
  Object.assign(sheet, { onChange() {}, onSaving() {} });
  await sheet.save();
  sheet.close();
}

connectFields(current);
connectEntry(current);
connectSaveStatus(current);
find("#board").addEventListener("click", ({ target }) => {
  const cell = target instanceof Element && target.getAttribute("data-target");
  if (!cell || !pointing) return;
  const move = pointing.click(cell);
  if (move) enterMove(sheet, move, mode());
  else pointing.show();
  focusEntry();
});
find("#download").addEventListener("submit", (event) => {
  event.preventDefault();
  download();
});
addEventListener("beforeunload", (event) => {
  if (sheet && !sheet.isSaved && !sheet.isKept) event.preventDefault();
});
