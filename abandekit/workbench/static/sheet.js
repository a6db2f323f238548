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
  /** The tags that filled themselves in, and so follow the moves. @type {string[]} */ filled = [];
  /** Faults in the file's text. @type {import("./types.js").Problem[]} */ fileProblems = [];
  /** Why the last saving failed. @type {Refusal | null} */ refusal = null;
  isSaved = true;
  isKept = true;
  onChange = () => {};
  onSaving = () => {};
  #timer = 0;
  #saving = Promise.resolve();
  #lastKind = "";

  /** @param {import("./types.js").Draft} draft */
  constructor({ id, game, stored }) {
    this.id = id;
    this.game = game;
    this.stored = stored;
    /** @type {Path} */
    this.at = [game.moves.length - 1];
  }

  /** @param {Path} at */
  go(at) {
    this.at = at;
    this.#lastKind = "";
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
    this.isKept = keepDraft({ id: this.id, game: this.game, stored: this.stored });
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.save(), pause);
    this.onSaving();
  }

  /** Stop trying to save. What is not saved stays among the drafts. */
  close() {
    clearTimeout(this.#timer);
  }

  /** One request at a time, as each needs the version that the one before it gives. */
  save() {
    this.#saving = this.#saving.then(() => this.#send());
    return this.#saving;
  }

  async #send() {
    if (this.isSaved || this.refusal?.status === 409) return;
    const game = this.game;
    try {
      const answer = await ask("game", { body: { game, stored: this.stored, draft: this.id } });
      Object.assign(this, { stored: answer.stored, fileProblems: answer.problems, refusal: null });
      if (answer.notes.length) tell(answer.notes.join("\n"), true);
      this.isSaved = game === this.game;
      if (this.isSaved) dropDraft(this.id);
      else this.saveSoon();
    } catch (error) {
      this.refusal = error instanceof Refusal ? error : new Refusal(0, { error: String(error) });
      if (this.refusal.status === 0) this.saveSoon(PAUSE_BEFORE_RETRYING);
    }
    this.onSaving();
  }

  /**
   * End a conflict by going on from the version at `stored`, or as a new game if that is null.
   * @param {import("./types.js").Stored | null} stored
   */
  resumeAt(stored) {
    dropDraft(this.id);
    Object.assign(this, { id: crypto.randomUUID(), stored, refusal: null });
    this.saveSoon(0);
  }
}
