// The game's problems, repair's candidates, and another sheet beside this one.
import { cancelWork, work } from "./api.js";
import { find, input, make, onClick, pairing, sentence, tell } from "./dom.js";
import { setTag } from "./fields.js";
import { moveNumber } from "./paths.js";
import { editText } from "./text-editor.js";

/** @typedef {import("./sheet.js").Sheet} Sheet */
/** @typedef {import("./types.js").Candidate} Candidate */
/** @typedef {import("./types.js").Judgement} Judgement */
/** @typedef {import("./types.js").Listed} Listed */

const MOST_CANDIDATES = 5;

export class Mending {
  /** The folder's games. @type {Listed[]} */ games = [];
  /** Those that may be second sheets. @type {Listed[]} */ others = [];
  firstSlot = 1;
  /** The open game's players and round, as the library compares them. @type {string[]} */ pairingKey = [];
  /** The game for which the candidates were found. @type {import("./types.js").Game | null} */ searched =
    null;

  /**
   * @param {() => Sheet} current
   * @param {(candidate: Candidate | null) => unknown} preview Shows a candidate on the board, or else the game again.
   */
  constructor(current, preview) {
    this.current = current;
    this.preview = preview;
    onClick("#find-slip", () => this.search());
    find("#against").addEventListener("change", () => this.search());
    onClick("#stops", () => this.#settle("Termination", "unrecorded"));
    onClick("#stands", () => this.#settle("Ruling", "The result stands"));
    onClick("#edit-text", async () => {
      await current().save();
      editText(current().stored?.file ?? "");
    });
  }

  /** Both need the result that the players handed in. @param {string} name @param {string} value */
  #settle(name, value) {
    setTag(this.current(), name, value);
    const hasResult = input('[name="Result"]').value;
    if (!hasResult) tell("Now give the result that was handed in.");
    input(hasResult ? `[name="${name}"]` : '[name="Result"]').focus();
  }

  /** The sheets to compare with: those of the same players first, then those of the round that share one. */
  offer() {
    const { stored } = this.current();
    const [white, black, round] = this.pairingKey;
    const ofPlayers = (/** @type {Listed} */ { pairing_key: key }) => key[0] === white && key[1] === black;
    const inRound = (/** @type {Listed} */ other) => other.pairing_key[2] === round;
    const sharesPlayer = (/** @type {Listed} */ other) =>
      other.pairing_key.slice(0, 2).some((name) => ["", white, black].includes(name));
    const others = this.games.filter((other) => other.file !== stored?.file || other.index !== stored.index);
    const ofRound = others.filter((other) => !ofPlayers(other) && sharesPlayer(other) && inRound(other));
    this.others = [...others.filter(ofPlayers), ...ofRound].slice(0, 50);
    const options = this.others.map(
      (other, index) => new Option(`${pairing(other.tags)} (${other.file})`, String(index)),
    );
    find("#against").replaceChildren(new Option("Compare with a second sheet…", ""), ...options);
    find("#against").hidden = !options.length;
    const twin = this.others.findIndex((other) => ofPlayers(other) && inRound(other));
    return twin < 0 ? "" : String(twin);
  }

  /** @param {Judgement} judgement */
  show(judgement) {
    const sheet = this.current();
    const problems = [...sheet.fileProblems, ...judgement.problems];
    const hasFileError = sheet.fileProblems.some((problem) => problem.severity === "error");
    const state = hasFileError
      ? "invalid"
      : judgement.state === "valid" && sheet.fileProblems.length
        ? "doubtful"
        : judgement.state;
    const has = (/** @type {string[]} */ ...codes) =>
      judgement.problems.some((problem) => codes.includes(problem.code));
    this.firstSlot = judgement.first_slot;
    if (String(this.pairingKey) !== String(judgement.pairing_key)) {
      this.pairingKey = judgement.pairing_key;
      this.offer();
    }
    Object.assign(find("#state"), { className: `state ${state}`, textContent: sentence(state) });
    find("#problems").replaceChildren(...problems.map((problem) => this.#problem(problem)));
    find("#find-slip").hidden = !judgement.may_have_a_slip || this.searched === sheet.game;
    find("#stops").hidden =
      Boolean(judgement.ending || sheet.game.tags.Ruling) || !has("unfinished", "score-mismatch");
    find("#stands").hidden =
      judgement.state !== "invalid" || has("syntax", "bad-tag") || Boolean(sheet.game.tags.Ruling);
    find("#check").hidden = !sheet.game.moves.length && !problems.length;
    find("#edit-text").hidden = !sheet.fileProblems.length;
  }

  /** @param {import("./types.js").Problem} problem */
  #problem(problem) {
    const place = problem.cell
      ? ` (cell ${problem.cell})`
      : problem.line
        ? ` (line ${problem.line} of the file)`
        : "";
    const button = make(
      "button",
      { type: "button", className: `problem ${problem.severity}` },
      sentence(problem.message) + place,
    );
    if (problem.hint) button.append(make("small", {}, sentence(problem.hint)));
    button.addEventListener("click", () => {
      const last = this.current().game.moves.length - 1;
      this.current().go(problem.path ?? [Math.min(last, (problem.ply ?? Infinity) - 1)]);
    });
    return button;
  }

  /** Candidates are for one state of the game. */
  forgetUnless(/** @type {import("./types.js").Game | null} */ game) {
    if (game && this.searched === game) return;
    this.searched = null;
    cancelWork(find("#searching"));
    for (const id of ["#candidates", "#side-by-side"]) find(id).replaceChildren();
    this.offer();
  }

  async search() {
    const { game } = this.current();
    const choice = input("#against").value;
    const other = choice ? this.others[Number(choice)] : null;
    this.searched = game;
    find("#find-slip").hidden = true;
    const against = other && { file: other.file, index: other.index, version: other.version };
    /** @type {import("./types.js").Slips | null} */
    const slips = await work("repair", { game, against }, find("#searching")).catch((error) => {
      tell(error.message, true);
      return null;
    });
    if (game !== this.current().game) return;
    if (!slips && find("#searching").hidden) find("#find-slip").hidden = false;
    if (!slips) return;
    const notes = slips.notes.map((note) => make("p", { className: "key" }, note));
    if (slips.other && !slips.differences.length)
      notes.push(make("p", { className: "key" }, "The two sheets have the same moves."));
    find("#candidates").replaceChildren(
      ...slips.candidates.slice(0, MOST_CANDIDATES).map((each) => this.#candidate(each)),
      ...notes,
    );
    this.#sideBySide(slips);
  }

  /** @param {Candidate} candidate */
  #candidate(candidate) {
    const show = make("button", { type: "button" }, "Show on the board");
    const take = make("button", { type: "button", className: "main" }, "Take it");
    const chance = make(
      "span",
      { className: "key" },
      `${Math.max(1, Math.round(100 * candidate.weight))}% likely`,
    );
    const box = make(
      "div",
      { className: "candidate" },
      make("p", {}, sentence(candidate.explanation)),
      make("div", { className: "actions" }, take, show, chance),
    );
    show.addEventListener("click", () => {
      const wasShown = box.classList.contains("shown");
      this.endPreview();
      box.classList.toggle("shown", !wasShown);
      this.preview(wasShown ? null : candidate);
      if (!wasShown) find("#board").scrollIntoView({ block: "nearest" });
    });
    take.addEventListener("click", () =>
      this.current().edit((game) => Object.assign(game, candidate.game), { at: [candidate.first_change] }),
    );
    return box;
  }

  endPreview() {
    document.querySelector(".candidate.shown")?.classList.remove("shown");
  }

  /** @param {import("./types.js").Slips} slips */
  #sideBySide({ other, differences }) {
    const box = find("#side-by-side");
    box.replaceChildren();
    if (!other) return;
    const own = this.current().game.moves.map((ply) => ply.move);
    const waiting = [...differences];
    const rows = [];
    for (let here = 0, there = 0; here < own.length || there < other.length; ) {
      const difference =
        waiting[0]?.at === here && waiting[0].other_at === there ? waiting.shift() : undefined;
      const { ours, theirs } = difference ?? { ours: 1, theirs: 1 };
      const texts = [
        moveNumber(this.firstSlot + here),
        own.slice(here, here + ours).join(" "),
        other.slice(there, there + theirs).join(" "),
      ];
      rows.push(
        make(
          "tr",
          { className: difference ? "differs" : "" },
          ...texts.map((text, column) => make("td", {}, text || (column ? "–" : ""))),
        ),
      );
      here += ours;
      there += theirs;
    }
    const headings = ["Move", "This sheet", "The other"].map((text) => make("th", {}, text));
    box.append(make("table", {}, make("thead", {}, make("tr", {}, ...headings)), make("tbody", {}, ...rows)));
    box.scrollTop = (rows.find((row) => row.className)?.offsetTop ?? 0) - box.clientHeight / 2;
  }
}
