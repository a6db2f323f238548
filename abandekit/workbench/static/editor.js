// The page of one game: it has each change judged, and shows the verdict.
import { Analysis } from "./analysis.js";
import { ask, MILLISECONDS_BETWEEN_LOOKS, Refusal, request } from "./api.js";
import { find, input, make, onClick, pairing, sentence, tell } from "./dom.js";
import { connectEntry, focusEntry } from "./entry.js";
import { connectFields, finishField, showFields } from "./fields.js";
import { Mending } from "./mending.js";
import { connectMoveBox, enterMove, finishTyping, isAtFault, mode, setMode } from "./move-box.js";
import { showMoves } from "./moves.js";
import { indexAt, lineAt, moveNumber, pliesTo } from "./paths.js";
import { Pointing } from "./pointing.js";
import { connectSaveStatus, showSaveStatus } from "./save-status.js";

/** @typedef {import("./types.js").Judgement} Judgement */

/** @type {import("./sheet.js").Sheet} */ let sheet;
/** @type {Judgement | null} */ let judgement = null;
/** @type {Pointing | null} */ let pointing = null;
/** The board shows the game as judged, a candidate, or an earlier state while an answer is awaited or has failed. */
/** @type {"game" | "preview" | "waiting" | "failed"} */ let boardShows = "waiting";
/** Clicks that came while the board was waiting. @type {string[]} */ let earlyClicks = [];
/** The latest judging and closing. */
let [judging, closing] = [Promise.resolve(), Promise.resolve()];
/** Answers may overtake each other, and only that to the last question counts. */
let questions = 0;
/** The moves for which the result last filled itself in. Merely opening a game changes nothing. */
let filledFor = "";

const current = () => sheet;
const mending = new Mending(current, preview);
const analysis = new Analysis(current);
const mainLine = () => JSON.stringify(sheet.game.moves.map((ply) => ply.move));

/** @param {string} text */
const showStatus = (text, className = "") =>
  Object.assign(find("#status"), { textContent: sentence(text), className });

/** All that needs no answer from the server. */
function showSheet() {
  const isAtEnd = indexAt(sheet.at) === lineAt(sheet.game, sheet.at).moves.length - 1;
  const firstSlot = judgement?.first_slot ?? 1;
  showFields(sheet);
  showMoves(sheet, firstSlot, sheet.faults, mode() !== "variation");
  find("#prompt").textContent = moveNumber(firstSlot + pliesTo(sheet.at) - Number(isAtFault(sheet)));
  input("#move").placeholder = isAtFault(sheet) ? "The right move" : "d5, space";
  find("#modes").toggleAttribute("disabled", isAtEnd || isAtFault(sheet));
  input("#undo").disabled = !sheet.done.length;
  input("#redo").disabled = !sheet.undone.length;
  document.title = `${pairing(sheet.game.tags)} · abandekit`;
}

/** @param {import("./types.js").Game} game @param {number[]} at @returns {Promise<Judgement | null>} */
async function judge(game, at) {
  const question = ++questions;
  boardShows = "waiting";
  find("#board").ariaBusy = "true";
  try {
    const answer = await ask("judge", { body: { game, at } });
    return question === questions ? answer : null;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (question !== questions) return null;
    [boardShows, earlyClicks] = ["failed", []];
    showStatus(`Moves cannot be checked now: ${error.message}.`, "wrong");
    return null;
  }
}

function refresh() {
  judging = showVerdict();
  return judging;
}

async function showVerdict() {
  mending.forgetUnless(sheet.game);
  mending.endPreview();
  showSheet();
  const answer = await judge(sheet.game, sheet.at);
  if (!answer) return;
  judgement = answer;
  sheet.faults = answer.faults;
  boardShows = "game";
  // Past an illegal move, no move is legal.
  pointing = new Pointing(answer.reason && !isAtFault(sheet) ? { ...answer, legal: [] } : answer);
  pointing.show();
  find("#board").ariaBusy = "false";
  showStatus(answer.reason || answer.status, answer.reason ? "wrong" : "");
  showSheet();
  mending.show(answer);
  find("#analysis").hidden = !answer.can_be_analysed || !sheet.game.moves.length;
  analysis.show(answer.graph);
  if (filledFor !== mainLine()) {
    filledFor = mainLine();
    sheet.fillIn(answer.ending);
  }
  for (const cell of earlyClicks.splice(0)) clickCell(cell);
}

/** @param {string} cell */
function clickCell(cell) {
  finishTyping(sheet);
  if (boardShows === "waiting") earlyClicks.push(cell);
  if (boardShows !== "game" || !pointing) return;
  const move = pointing.click(cell);
  if (move) enterMove(sheet, move);
  else pointing.show();
}

/** @param {import("./types.js").Candidate | null} candidate */
async function preview(candidate) {
  if (!candidate) return refresh();
  const answer = await judge(candidate.game, [candidate.first_change]);
  if (!answer) return;
  [boardShows, earlyClicks] = ["preview", []];
  new Pointing({ ...answer, legal: [] }).show();
  const move = candidate.game.moves[candidate.first_change]?.move ?? "";
  showStatus(`Preview: after ${moveNumber(answer.first_slot + candidate.first_change)} ${move}`, "preview");
}

/** The address names the game, and the history holds what a reload needs besides. */
function remember() {
  const { stored, id, filled } = sheet;
  const address = stored ? { file: stored.file, game: String(stored.index) } : { draft: id };
  const state = { draft: id, filled, version: stored?.version };
  const hash = `#${new URLSearchParams(Object.entries(address))}`;
  if (hash !== location.hash || JSON.stringify(state) !== JSON.stringify(history.state))
    history.replaceState(state, "", hash);
}

function onSaving() {
  showSaveStatus(sheet);
  remember();
  find("#set-aside").hidden = !(sheet.isAlone && sheet.isSaved);
  if (sheet.isSaved && boardShows === "failed") refresh();
  else if (sheet.isSaved && judgement) mending.show(judgement);
}

async function setAside() {
  const { backup } = await ask("set-aside", { body: sheet.stored ?? {} });
  sheet.stored = null;
  tell(`The game is out of the event. Its file is kept as ${backup}.`, true);
  location.hash = "";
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
  [judgement, earlyClicks] = [null, []];
  filledFor = mainLine();
  Object.assign(sheet, { onChange: refresh, onSaving });
  setMode();
  onSaving();
  mending.games = games;
  find("#editor").hidden = false;
  if (sheet.game.moves.length) focusEntry();
  else input('[name="White"]').focus();
  await refresh();
  const verdict = /** @type {Judgement | null} */ (judgement);
  if (sheet !== opened || !verdict?.may_have_a_slip || !sheet.isSaved) return;
  const fault = verdict.faults.find((path) => path.length === 1);
  if (fault) sheet.go(fault);
  input("#against").value = mending.offer();
  await mending.search();
}

function finishInput() {
  finishField(sheet);
  finishTyping(sheet);
}

/** Resolves once the game that was open is saved, or cannot be. */
export function closeEditor() {
  if (!find("#editor").hidden) closing = close();
  return closing;
}

async function close() {
  // The address is another page's by now.
  sheet.onSaving = () => {};
  finishInput();
  find("#editor").hidden = true;
  // The verdict on the last move may fill in the result.
  await judging;
  sheet.onChange = () => {};
  questions++;
  mending.forgetUnless(null);
  analysis.forget();
  await sheet.save();
  sheet.close();
}

connectFields(current);
connectMoveBox(current);
connectEntry(current);
connectSaveStatus(current);
find("#board").addEventListener("click", ({ target }) => {
  const cell = target instanceof Element && target.getAttribute("data-target");
  if (!cell) return;
  clickCell(cell);
  focusEntry();
});
find("#download").addEventListener("submit", (event) => {
  event.preventDefault();
  download();
});
addEventListener("beforeunload", (event) => {
  if (sheet && !sheet.isSaved && !sheet.isKept) event.preventDefault();
});
addEventListener("pagehide", () => find("#editor").hidden || finishInput());
onClick("#set-aside", setAside);
setInterval(
  () => find("#editor").hidden || document.hidden || sheet.followFile(),
  MILLISECONDS_BETWEEN_LOOKS,
);
