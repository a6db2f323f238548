// The game that is open: its edits, undo and redo, and saving each edit into its file.
import { ask, Refusal } from "./api.js";
import { tell } from "./dom.js";
import { dropDraft, keepDraft } from "./drafts.js";

/** @typedef {import("./types.js").Game} Game */
/** @typedef {import("./types.js").Path} Path */
/** @typedef {{game: Game, at: Path, filled: string[]}} Step */

const PAUSE_BEFORE_SAVING = 300;
const PAUSE_BEFORE_RETRYING = 3000;

export class Sheet {
  /** @type {Step[]} */ undone = [];
  /** @type {Step[]} */ done = [];
  /** Each tab keeps its own draft. */
  id = crypto.randomUUID();
  /** Whether the selected move is one that was entered, rather than stepped to. */
  justEntered = false;
  /** The first illegal move of each line, as last judged. @type {Path[]} */ faults = [];
  /** Whether its file holds nothing else. */
  isAlone = false;
  /** Faults in the file's text. @type {import("./types.js").Problem[]} */ fileProblems = [];
  /** Why the last saving failed. @type {Refusal | null} */ refusal = null;
  isSaved = true;
  isKept = true;
  onChange = () => {};
  onSaving = () => {};
  #timer = 0;
  #saving = Promise.resolve();
  #lastKind = "";
  #fileStamp = "";
  #isClosed = false;

  /** @param {Omit<import("./types.js").Draft, "id">} draft */
  constructor({ game, stored, name = this.id, filled = [], unanswered = null }) {
    this.game = game;
    this.stored = stored;
    this.name = name;
    this.filled = filled;
    this.unanswered = unanswered;
    /** @type {Path} */
    this.at = [game.moves.length - 1];
  }

  /** @param {Path} at */
  go(at) {
    this.at = at;
    this.#lastKind = "";
    this.justEntered = false;
    this.onChange();
  }

  /**
   * Change a copy of the game. Edits of one `kind` in a row, such as the letters of a name, are undone together.
   * @param {(game: Game) => unknown} change
   * @param {{at?: Path, kind?: string}} [options]
   */
  edit(change, { at = this.at, kind = "" } = {}) {
    if (!kind || kind !== this.#lastKind) this.done.push(this.#step());
    this.undone = [];
    this.#lastKind = kind;
    const game = structuredClone(this.game);
    change(game);
    this.#take({ game, at, filled: this.filled });
  }

  /** A result and score that the sheet states are evidence, and stay. @param {Record<string, string> | null} ending */
  fillIn(ending) {
    const game = structuredClone(this.game);
    const free = ["Result", "Score"].filter(
      (name) => this.filled.includes(name) || ["", "*", undefined].includes(game.tags[name]),
    );
    for (const name of free) {
      if (ending) game.tags[name] = ending[name];
      else if (this.filled.includes(name)) delete game.tags[name];
    }
    if (JSON.stringify(game.tags) !== JSON.stringify(this.game.tags))
      this.#take({ game, at: this.at, filled: ending ? free : [] });
  }

  undo() {
    this.#travel(this.done, this.undone);
  }

  redo() {
    this.#travel(this.undone, this.done);
  }

  /** @param {Step[]} from @param {Step[]} to */
  #travel(from, to) {
    const step = from.pop();
    if (!step) return;
    to.push(this.#step());
    this.justEntered = false;
    this.#lastKind = "";
    this.#take(step);
  }

  #step() {
    return { game: this.game, at: this.at, filled: this.filled };
  }

  /** @param {Step} step */
  #take(step) {
    Object.assign(this, step);
    this.saveSoon();
    this.onChange();
  }

  saveSoon(pause = PAUSE_BEFORE_SAVING) {
    this.isSaved = false;
    this.#keep();
    clearTimeout(this.#timer);
    if (!this.#isClosed) this.#timer = setTimeout(() => this.save(), pause);
    this.onSaving();
  }

  #keep() {
    const { id, name, game, stored, filled, unanswered } = this;
    this.isKept = keepDraft({ id, name, game, stored, filled, unanswered });
  }

  /** Stop trying to save. What is not saved stays among the drafts. */
  close() {
    this.#isClosed = true;
    clearTimeout(this.#timer);
  }

  /** One request at a time, as each needs the version that the one before it gives. */
  save() {
    this.#saving = this.#saving.then(() => this.#send());
    return this.#saving;
  }

  async #send() {
    if (this.isSaved || this.refusal?.status === 409) return;
    const { game, stored, unanswered } = this;
    this.unanswered ??= game;
    this.#keep();
    try {
      const answer = await ask("game", { body: { game, stored, draft: this.name, unanswered } });
      Object.assign(this, { refusal: null, unanswered: null });
      this.takePlace(answer);
      if (answer.notes.length) tell(answer.notes.join("\n"), true);
      this.isSaved = game === this.game;
      if (this.isSaved) dropDraft(this.id);
      else this.saveSoon();
    } catch (error) {
      this.refusal = error instanceof Refusal ? error : new Refusal(0, { error: String(error) });
      if (this.refusal.status !== 0) this.unanswered = unanswered;
      this.saveSoon(PAUSE_BEFORE_RETRYING);
    }
    this.onSaving();
  }

  /** What the server says of the game in its file. @param {Record<string, any>} answer */
  takePlace(answer) {
    Object.assign(this, { stored: answer.stored, fileProblems: answer.problems, isAlone: answer.is_alone });
  }

  /** While nothing is unsaved, the game follows what other programs do to its file. */
  async followFile() {
    const { stored } = this;
    if (!stored || !this.isSaved) return;
    const answer = await ask("game", { query: { ...stored, stamp: this.#fileStamp } }).catch(
      (error) => error,
    );
    if (!answer || stored !== this.stored || !this.isSaved) return;
    if (answer instanceof Error) {
      if (!(answer instanceof Refusal && answer.status === 404)) return;
      this.refusal = new Refusal(409, { error: `the game is no longer in ${stored.file}` });
      return this.saveSoon();
    }
    this.#fileStamp = answer.stamp;
    this.takePlace(answer);
    if (answer.stored.version !== stored.version) {
      // Undo would overwrite the other's change.
      Object.assign(this, { game: answer.game, done: [], undone: [], filled: [] });
      tell("The game was changed elsewhere, and is shown as it is now.", true);
      this.go([answer.game.moves.length - 1]);
    }
    this.onSaving();
  }

  /**
   * End a conflict by going on from the version at `stored`, or as a new game if that is null.
   * @param {import("./types.js").Stored | null} stored
   */
  resumeAt(stored) {
    Object.assign(this, { name: crypto.randomUUID(), stored, refusal: null, unanswered: null });
    this.saveSoon(0);
  }
}
