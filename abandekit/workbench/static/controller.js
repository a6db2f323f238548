// The controller holds the page's state, and has a method for everything that changes the state. It never touches
// the DOM, so it can be tested in Node.js. It never interprets a game either, because that is the service's job.
//
// Editing: the user's actions wait in a queue. Each action is sent to the service together with the editor's state
// (`open.entry`), and the service answers with the editor's new state and with the view to show.
//
// Typing: after each key, a `type` action sends all the text that was typed since the last action of another kind.
// The service applies that text to the state from before the typing began. A `finish` action ends the typing.
//
// Saving: the game is saved shortly after each edit. Saving does not go through the queue, so it never delays a move.
// Until it is saved, the game is kept in the browser as a draft, which survives a reload.

/** @typedef {import("./types.js").OpenGame} OpenGame */
/** @typedef {import("./types.js").Action} Action */
/** @typedef {import("./types.js").Draft} Draft */
/** @typedef {import("./types.js").EditorState} EditorState */

const MILLISECONDS_BEFORE_SAVING = 300;
// The actions that cannot change the game.
const READ_ONLY_ACTIONS = ["show", "open", "go", "way"];

/** An error from the service. If `isUnanswered`, no answer arrived, and the request can be sent again. */
export class Refusal extends Error {
  /** @param {string} message */
  constructor(message, isUnanswered = false) {
    super(message);
    this.isUnanswered = isUnanswered;
  }
}

/** Return whether the game has edits, or waiting edits, that are not in its file yet. @param {OpenGame} open */
export const isUnsaved = (open) =>
  open.isEdited || open.waiting.some((action) => !READ_ONLY_ACTIONS.includes(action.do));

export class Controller {
  /** @type {import("./types.js").State} */
  state = {
    folder: null,
    showsFolder: false,
    search: "",
    only_faulty: false,
    after: "",
    drafts: [],
    open: null,
    work: {},
  };
  /** Counts the calls of `goTo`. A call gives up if a later call has begun. */
  #navigations = 0;
  /**
   * Makes the calls of `look` run in order, so that an old answer never replaces a newer answer.
   * @type {Promise<unknown>}
   */
  #looking = Promise.resolve();

  /**
   * @param {import("./types.js").Service} service
   * @param {import("./types.js").DraftStore} draftStore
   * @param {() => void} onChange
   */
  constructor(service, draftStore, onChange) {
    this.service = service;
    this.draftStore = draftStore;
    this.onChange = onChange;
  }

  /**
   * Show a message, or hide the message if `text` is empty. A message disappears after a while, unless it `stays`.
   * `offer` adds a button, such as Undo.
   * @param {string} text @param {{stays?: boolean, offer?: {label: string, run: () => unknown}}} [options]
   */
  showMessage(text, options = {}) {
    this.state.message = text ? { text, ...options } : undefined;
    this.onChange();
  }

  takeOffer() {
    const offer = this.state.message?.offer;
    this.showMessage("");
    return offer?.run();
  }

  /**
   * Open the page that an address names: `new`, `draft=ID`, `file=NAME&game=N`, or the folder if it is empty.
   * @param {string} address
   * @param {string} [draftId] The draft that this tab had before a reload. If it exists, it is opened instead.
   */
  async goTo(address, draftId) {
    const [navigation, names, last] = [++this.#navigations, new URLSearchParams(address), this.state.open];
    if (last) this.#finishInput(last);
    Object.assign(this.state, { open: null, showsFolder: false, message: undefined, form: undefined });
    for (const name of ["repair", "analyse", "evaluate"]) this.cancel(name);
    if (last) await this.flush(last);
    const refusal = await this.look().catch(asRefusal);
    if (navigation !== this.#navigations) return;
    const draft = this.state.drafts.find(({ id }) => id === (draftId ?? names.get("draft")));
    const file = names.get("file");
    if (refusal) this.showMessage(`${refusal.message}.`);
    else if (draft) await this.#openDraft(draft);
    else if (file) await this.#openStored({ file, index: Number(names.get("game")) }, navigation);
    else if (address) await this.#openNew(last?.view?.fields ?? {});
    if (navigation === this.#navigations) this.state.showsFolder = !this.state.open;
    this.onChange();
  }

  /**
   * Check whether files have changed, and repeat requests that got no answer. The page calls this every few
   * seconds.
   */
  async tick() {
    const { open, showsFolder } = this.state;
    if (showsFolder) await this.look();
    if (!open) return;
    // The files are not checked while the user enters moves, because reading a large folder would delay the moves.
    const isBusy = open.isBusy;
    open.isBusy = false;
    if (open.failure) await this.flush(open);
    if (!isBusy) await this.#watch(open);
  }

  // The folder

  /** Update the folder's page if a file has changed. With `force`, update it in any case. */
  look(force = false) {
    const next = this.#looking.then(async () => {
      const { folder, search, only_faulty, after } = this.state;
      this.state.drafts = Object.entries(this.draftStore.all()).flatMap(([id, kept]) => asDraft(id, kept));
      const stamp = (!force && folder?.stamp) || "";
      this.state.folder = (await this.service.ask("look", { stamp, search, only_faulty, after })) ?? folder;
      this.onChange();
    });
    this.#looking = next.catch(() => {});
    return next;
  }

  /** @param {{search?: string, only_faulty?: boolean, after?: string}} filter */
  filter(filter) {
    Object.assign(this.state, filter);
    return this.look(true);
  }

  /** @param {string} id */
  discardDraft(id) {
    const kept = this.draftStore.all()[id];
    this.draftStore.put(id, null);
    const run = () => this.draftStore.put(id, kept) && this.look();
    this.showMessage("The unsaved changes are discarded.", { offer: { label: "Undo", run } });
    return this.look();
  }

  /**
   * Send a request that changes the folder's files, and offer to undo the change.
   * @param {[string, object]} call The name of the call, and its request.
   */
  async change([name, request]) {
    // The answer may contain a second form to fill in, such as the form for approving an entry list.
    const { feedback, change, stays, form } = await this.service.ask(name, request);
    this.state.form = form;
    this.showMessage(feedback, { stays, offer: this.#offerToUndo(change) });
    await this.#lookAgain();
  }

  #offerToUndo = (/** @type {number} */ change) =>
    change ? { label: "Undo", run: () => this.change(["reverse", { number: change }]) } : undefined;

  async #lookAgain() {
    await this.look(true);
    if (this.state.open) await this.#watch(this.state.open);
  }

  /** Show the form for the event, for a player, for a pairing or for byes. @param {object} which */
  async openForm(which) {
    this.state.form = await this.service.ask("form", which);
    this.showMessage("");
  }

  closeForm() {
    this.state.form = undefined;
    this.onChange();
  }

  /** @param {boolean} [all] Whether to pair every round of a round robin. */
  pair(all = false) {
    this.showMessage("Pairing…", { stays: true });
    return this.change(["pair", { all }]);
  }

  /**
   * Add files to the folder, and return whether all were added. A refused file does not stop the others.
   * @param {import("./types.js").Upload[]} uploads
   */
  async add(uploads) {
    /** @type {string[]} */ const lines = [];
    /** @type {{feedback: string, change?: number, existing_file?: string, address?: string}[]} */ const added =
      [];
    const wasEmpty = this.state.folder?.is_empty !== false && !this.state.open;
    for (const upload of uploads) {
      try {
        added.push(await this.service.ask("add", upload));
        lines.push(added[added.length - 1].feedback);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        lines.push(`${upload.name || "The text"} was not added. ${error.message}.`);
      }
    }
    const { change = 0, existing_file = "", address = "" } = (uploads.length === 1 && added[0]) || {};
    // A user who adds a single game to an empty folder wants to see that game, so it is opened.
    if (wasEmpty && address) await this.goTo(address);
    const replace = () =>
      this.change(["add", { ...uploads[0], replaces: existing_file, instead_of: change }]);
    const offer = existing_file
      ? { label: `Replace ${existing_file} instead`, run: replace }
      : this.#offerToUndo(change);
    this.showMessage(lines.join("\n"), {
      stays: Boolean(existing_file) || added.length < uploads.length,
      offer,
    });
    await this.#lookAgain();
    return added.length === uploads.length;
  }

  async publish() {
    const result = await this.#work("publish", {});
    if (result) this.showMessage(result.feedback);
    await this.look(true);
  }

  /**
   * Open a file in the text editor. If the browser has kept unsaved text of that file, show that text.
   * @param {string} [file]
   */
  async editText(file = this.state.open?.stored?.file) {
    // The dialog opens before the text arrives, so that keys do not reach the game and Esc can cancel.
    const waiting = { file: file ?? "" };
    this.state.textEditor = waiting;
    this.onChange();
    let loaded;
    try {
      if (this.state.open) await this.flush(this.state.open);
      loaded = this.draftStore.all()[`text ${file}`] ?? (await this.service.ask("text", { file }));
    } finally {
      if (this.state.textEditor === waiting) this.state.textEditor = loaded;
      this.onChange();
    }
  }

  /** @param {string} text */
  typeText(text) {
    const editor = this.state.textEditor;
    if (editor) this.draftStore.put(`text ${editor.file}`, Object.assign(editor, { text }));
  }

  /** @param {"save" | "discard" | "keep"} how */
  async closeText(how) {
    const editor = this.state.textEditor;
    if (editor && how === "save" && editor.text === undefined) return;
    if (editor && how === "save") await this.change(["save_text", editor]);
    if (editor && how !== "keep") this.draftStore.put(`text ${editor.file}`, null);
    this.state.textEditor = undefined;
    this.onChange();
  }

  /**
   * Run a long call, and show its progress in `state.work`. Return its answer, or null if it was cancelled.
   * @param {string} name @param {object} request
   */
  async #work(name, request) {
    this.cancel(name);
    const job = { share: 0, aborter: new AbortController() };
    const onProgress = (/** @type {number} */ share) => {
      job.share = share;
      this.onChange();
    };
    this.state.work[name] = job;
    this.onChange();
    try {
      return await this.service.work(name, request, onProgress, job.aborter.signal);
    } catch (error) {
      if (job.aborter.signal.aborted) return null;
      throw error;
    } finally {
      if (this.state.work[name] === job) this.cancel(name);
    }
  }

  /** @param {string} name */
  cancel(name) {
    this.state.work[name]?.aborter.abort();
    delete this.state.work[name];
    this.onChange();
  }

  // Opening a game

  /** @param {Partial<OpenGame> & Pick<OpenGame, "entry">} start @param {Action[]} actions */
  async #open(start, actions) {
    const id = crypto.randomUUID();
    /** @type {OpenGame} */
    const open = {
      id,
      name: id,
      text: "",
      taken: 0,
      waiting: [],
      done: [],
      undone: [],
      against: "",
      ...start,
    };
    this.state.open = open;
    await this.#send(open, ...actions);
    return open;
  }

  /**
   * Open a new game. It takes its event, date and round from the tags of the game that was open last.
   * @param {Record<string, string>} last
   */
  #openNew(last) {
    const shared = ["Event", "Date", "Round"].filter((name) => last[name]).map((name) => [name, last[name]]);
    const tags = { ...this.state.folder?.new_tags, ...Object.fromEntries(shared) };
    return this.#open({ entry: { game: { tags } } }, [{ do: "show" }]);
  }

  /** @param {Draft} draft */
  async #openDraft({ id, title, waiting, ...kept }) {
    const open = await this.#open(kept, [
      ...waiting,
      kept.isTyping ? { do: "type", value: kept.text } : { do: "show" },
    ]);
    if (open.isKept !== false) this.draftStore.put(id, null);
    await this.flush(open);
  }

  /**
   * Open a saved game. An invalid game opens at its first illegal move, and the search for its slip starts.
   * @param {object} place @param {number} navigation
   */
  async #openStored(place, navigation) {
    const { game, stored, ...file } = await this.service.ask("watch", { stored: place });
    if (navigation !== this.#navigations) return;
    if (file.gone) return this.showMessage(file.gone, { stays: true });
    const open = await this.#open({ entry: { game }, stored, file }, [{ do: "open" }]);
    if (open.view?.may_have_a_slip && !file.is_broken) this.findSlip(secondScoresheetOf(open));
  }

  /**
   * Update the open game if another tab or program has changed the folder. A game with unsaved edits is left
   * alone.
   * @param {OpenGame} open
   */
  async #watch(open) {
    const [known, hadSecond] = [open.stored, secondScoresheetOf(open)];
    if (!known || isUnsaved(open)) return;
    const answer = await this.service.ask("watch", { stored: known, stamp: open.file?.stamp ?? "" });
    if (!answer || known !== open.stored || isUnsaved(open) || open.waiting.length) return;
    const { game, stored = known, ...file } = answer;
    Object.assign(open, { stored, file });
    if (stored.version !== known.version) {
      // The undo history is cleared, because undoing would overwrite the change in the file.
      Object.assign(open, { entry: { game }, done: [], undone: [], repairs: undefined, analysis: undefined });
      Object.assign(open, { text: open.text.slice(open.taken), taken: 0, isTyping: false });
      if (!this.state.message)
        this.showMessage("The game was changed in its file. You now see the new version.");
      await this.#send(open, { do: "open" });
    }
    if (!hadSecond && secondScoresheetOf(open) && open === this.state.open) {
      const offer = { label: "Compare", run: () => this.findSlip(secondScoresheetOf(open)) };
      this.showMessage("The folder has a second scoresheet of this game.", { stays: true, offer });
    }
    this.onChange();
  }

  // Acting on the game

  /**
   * Apply an action to the open game. Any text that is still in the move box or in a field is entered first.
   * @param {Action} action
   */
  act(action) {
    const open = this.state.open;
    if (!open) return;
    this.#finishInput(open);
    return this.#send(open, action);
  }

  /** Handle a change in the move box. `box` is the text that the move box now contains. @param {string} box */
  type(box) {
    const open = this.state.open;
    if (!open) return;
    Object.assign(open, { text: open.text.slice(0, open.taken) + box, isTyping: true });
    // The new action contains the whole text, so it replaces a `type` action that has not been sent yet.
    if (open.waiting.length > 1 && open.waiting[open.waiting.length - 1].do === "type") open.waiting.pop();
    return this.#send(open, { do: "type", value: open.text });
  }

  /**
   * Remember the text of a field while the user types in it. The text enters the game with the next action.
   * @param {Action} action
   */
  fillIn(action) {
    const open = this.state.open;
    if (!open) return;
    if (open.unfinished && (open.unfinished.name ?? open.unfinished.do) !== (action.name ?? action.do))
      this.act({ do: "show" });
    open.unfinished = action;
    this.#changed(open);
  }

  /** Queue the text that is still in the move box or in a field. @param {OpenGame} open */
  #finishInput(open) {
    if (open.isTyping) open.waiting.push({ do: "finish", value: open.text });
    if (open.unfinished) open.waiting.push(open.unfinished);
    if (open.isTyping) Object.assign(open, { text: "", taken: 0 });
    Object.assign(open, { unfinished: undefined, isTyping: false });
  }

  /**
   * Add actions to the queue, and return a promise that resolves when the queue is empty.
   * If the service does not answer, the promise resolves early, and the remaining actions stay in the queue.
   * @param {OpenGame} open @param {Action[]} actions
   */
  #send(open, ...actions) {
    open.waiting.push(...actions);
    Object.assign(open, { preview: undefined, isBusy: open.isBusy || actions.length > 0 });
    this.#changed(open);
    open.acting = (open.acting ?? Promise.resolve()).then(async () => {
      while (open.waiting.length) {
        const refusal = await this.#perform(open, open.waiting[0]).catch(asRefusal);
        if (refusal?.isUnanswered) open.failure = refusal.message;
        else if (open.waiting.shift()?.do === "finish") open.entry.before_typing = null;
        this.#changed(open);
        if (refusal?.isUnanswered) return;
        if (refusal) this.showMessage(refusal.message, { stays: true });
      }
      this.#evaluate(open);
    });
    return open.acting;
  }

  /** @param {OpenGame} open @param {Action} action */
  async #perform(open, action) {
    if (action.do === "undo" && open.entry.trial?.length) action = { do: "go", value: "back" };
    if (action.do === "undo") return this.#restore(open, open.done, open.undone);
    if (action.do === "redo") return this.#restore(open, open.undone, open.done);
    const answer = await this.service.ask("act", { entry: open.entry, action });
    if (answer.is_changed) {
      open.undone = [];
      this.#recordEdit(open, open.done, answer.feedback);
    }
    Object.assign(open, {
      entry: answer.entry,
      view: answer.view,
      failure: open.isEdited ? open.failure : "",
    });
    this.#leaveInBox(open, action, answer.rest);
  }

  /**
   * Undo or redo: restore the last state in `from`, and add the present state to `to`.
   * @param {OpenGame} open @param {EditorState[]} from @param {EditorState[]} to
   */
  async #restore(open, from, to) {
    if (!from.length) return;
    const { entry, view } = await this.service.ask("act", {
      entry: from[from.length - 1],
      action: { do: "show" },
    });
    from.pop();
    this.#recordEdit(open, to, "");
    Object.assign(open, { entry, view });
  }

  /**
   * Prepare for an edit: add the present state to `history`, schedule saving, and show the service's feedback.
   * @param {OpenGame} open @param {EditorState[]} history @param {string} feedback
   */
  #recordEdit(open, history, feedback) {
    history.push({ ...open.entry, before_typing: null });
    Object.assign(open, { isEdited: true, repairs: undefined });
    clearTimeout(open.timer);
    open.timer = setTimeout(() => this.#save(open), MILLISECONDS_BEFORE_SAVING);
    if (open !== this.state.open) return;
    this.cancel("repair");
    // An Undo button in an earlier message must go, because it would now undo a different edit.
    if (feedback || this.state.message?.offer === this.#undo)
      this.showMessage(feedback, { offer: this.#undo });
  }

  #undo = { label: "Undo", run: () => this.act({ do: "undo" }) };

  /**
   * Leave only `rest` in the move box. That is the end of the typed text, which the service could not enter.
   * @param {OpenGame} open @param {Action} action @param {string} rest
   */
  #leaveInBox(open, { do: name, value = "" }, rest) {
    const taken = value.slice(0, value.length - rest.length);
    if (name === "type" && open.isTyping && open.text.startsWith(taken)) open.taken = taken.length;
    if (name !== "finish" || !rest.trim()) return;
    if (open.text)
      return this.showMessage(`“${rest.trim()}” was not entered into the game.`, { stays: true });
    open.text = rest;
    if (open === this.state.open)
      this.showMessage("The text in the move box was not entered. Correct it, or clear it with Esc.");
  }

  /** Store any unsaved work as a draft, and redraw the page. @param {OpenGame} open */
  #changed(open) {
    const { name, entry, text, isTyping, unfinished, stored, unanswered, isEdited, view } = open;
    const waiting = unfinished ? [...open.waiting, unfinished] : open.waiting;
    const title = `${view?.fields.White || "?"} – ${view?.fields.Black || "?"}`;
    const needsDraft = isUnsaved(open) || unfinished || text.slice(open.taken).trim();
    const draft = needsDraft
      ? { title, name, entry, waiting, text, isTyping, stored, unanswered, isEdited }
      : null;
    // The draft is written only if it has changed. Otherwise it would reappear after another tab had taken it over.
    if (JSON.stringify(draft) !== (open.storedDraft ?? "null"))
      open.isKept = this.draftStore.put(open.id, draft);
    open.storedDraft = JSON.stringify(draft);
    this.onChange();
  }

  // Saving

  /** Send the waiting actions and save the game. The promise also resolves if saving fails. @param {OpenGame} open */
  async flush(open) {
    await this.#send(open);
    await this.#save(open);
  }

  /**
   * Save the game. Saves run one at a time, because each needs the version that the previous save returned.
   * @param {OpenGame} open
   */
  #save(open) {
    clearTimeout(open.timer);
    open.saving = (open.saving ?? Promise.resolve()).then(async () => {
      if (!open.isEdited || open.conflict) return;
      const [{ game }, { stored, unanswered }] = [open.entry, open];
      open.unanswered ??= game;
      this.#changed(open);
      const answer = await this.service
        .ask("save", { game, stored, draft: open.name, unanswered })
        .catch(asRefusal);
      if (answer instanceof Refusal) {
        Object.assign(open, {
          failure: answer.message,
          unanswered: answer.isUnanswered ? open.unanswered : unanswered,
        });
      } else if (answer.conflict) {
        Object.assign(open, { conflict: answer, failure: "", unanswered: undefined });
      } else {
        const { notes, stored: place, ...file } = answer;
        const isEdited = JSON.stringify(game) !== JSON.stringify(open.entry.game);
        Object.assign(open, {
          stored: place,
          file: { ...open.file, ...file, gone: "", uncounted: "" },
          isEdited,
          failure: "",
          unanswered: undefined,
        });
        if (notes.length) this.showMessage(notes.join("\n"), { stays: true });
      }
      this.#changed(open);
    });
    return open.saving;
  }

  /**
   * Resolve a conflict: take the version in the file, overwrite that version, or save our version as a new game.
   * Taking the version in the file is an ordinary edit, so it can be undone.
   * @param {"theirs" | "mine" | "both"} which
   */
  async resolve(which) {
    const open = this.state.open;
    if (!open) return;
    const theirs = which === "both" ? undefined : open.conflict?.theirs;
    if (which === "theirs") await this.act({ do: "adopt", game: theirs?.game, value: "last" });
    Object.assign(open, {
      name: crypto.randomUUID(),
      stored: theirs?.stored,
      conflict: undefined,
      isEdited: true,
    });
    await this.flush(open);
  }

  /** Remove the open game from its file, and show the folder. */
  async removeGame() {
    const open = this.state.open;
    if (!open) return;
    this.#finishInput(open);
    await this.flush(open);
    if (!open.stored) return;
    const { feedback, change } = await this.service.ask("remove_game", open.stored);
    Object.assign(open, { isEdited: false, waiting: [] });
    await this.goTo("");
    this.showMessage(feedback, { stays: true, offer: this.#offerToUndo(change) });
  }

  /** @param {string} what @param {string} format @returns {Promise<{name: string, content: string}>} */
  async download(what, format) {
    await this.act({ do: "show" });
    const file = await this.service.ask("download", { entry: this.state.open?.entry, what, format });
    if (file.feedback) this.showMessage(file.feedback, { stays: true });
    return file;
  }

  // Repair and analysis

  /** Search for the slip in the open game. @param {string} [against] The name of a second scoresheet. */
  async findSlip(against = this.state.open?.against ?? "") {
    const open = this.state.open;
    if (!open) return;
    open.against = against;
    await this.act({ do: "show" });
    const second = open.file?.sheets?.find(({ name }) => name === against);
    // An edit during the search cancels the search, so the result always belongs to the present game.
    open.repairs =
      (await this.#work("repair", { game: open.entry.game, against: second?.stored })) ?? undefined;
    this.onChange();
  }

  /**
   * Show a repair candidate on the board. If that candidate is already shown, show the game again.
   * @param {number} index
   */
  async preview(index) {
    const open = this.state.open;
    const action = open?.repairs?.actions[index];
    if (!open || !action) return;
    const isShown = open.preview?.index === index;
    const answer = isShown ? null : await this.service.ask("act", { entry: open.entry, action });
    open.preview = answer && open.repairs ? { index, view: answer.view } : undefined;
    this.onChange();
  }

  /** @param {number} index */
  takeCandidate(index) {
    const action = this.state.open?.repairs?.actions[index];
    return action && this.act(action);
  }

  async analyse() {
    await this.act({ do: "show" });
    const open = this.state.open;
    if (!open) return;
    const subject = { play: open.view?.play, subject: JSON.stringify(open.entry.game) };
    const result = await this.#work("analyse", open.entry.game);
    if (result) open.analysis = { ...result, ...subject };
    this.onChange();
  }

  /**
   * While the user is trying moves, have the engine evaluate the position, and play its answer if one is due.
   * @param {OpenGame} open
   */
  async #evaluate(open) {
    const question = open === this.state.open && open.view?.question;
    const subject = question ? JSON.stringify([question, open.view?.wants_answer]) : "";
    if (open !== this.state.open || subject === (open.evaluation?.subject ?? "")) return;
    /** @type {OpenGame["evaluation"]} */ const evaluation = { subject };
    open.evaluation = evaluation;
    if (!question) return this.cancel("evaluate");
    Object.assign(evaluation, await this.#work("evaluate", question));
    const isStillAsked = open.evaluation === evaluation && !open.waiting.length;
    if (isStillAsked && evaluation.best && open.view?.wants_answer)
      await this.act({ do: "play", value: evaluation.best });
    this.onChange();
  }

  /**
   * Add the analysis to the game's notes. Do nothing if the game was edited after the analysis, because those
   * edits would be lost.
   */
  async annotate() {
    const open = this.state.open;
    if (open?.isTyping || open?.unfinished || open?.waiting.length) await this.act({ do: "show" });
    if (open?.analysis?.subject === JSON.stringify(open?.entry.game))
      await this.act({ do: "take", game: open.analysis.game });
  }
}

/**
 * Return the name of another scoresheet with the same players and round, or "" if there is none.
 * @param {OpenGame} open
 */
const secondScoresheetOf = (open) => open.file?.sheets?.find((sheet) => sheet.is_same_pairing)?.name ?? "";

/**
 * Return an item of the draft store as a list of one draft. The list is empty if the item is a file's text.
 * @param {string} id @param {any} kept @returns {Draft[]}
 */
function asDraft(id, kept) {
  if (kept.entry) return [{ ...kept, id }];
  if (!kept.game) return [];
  // A draft that version 0.3 stored has the game instead of the editor's state.
  const { game, stored, name = id, unanswered } = kept;
  const title = `${game.tags.White || "?"} – ${game.tags.Black || "?"}`;
  return [
    {
      id,
      title,
      name,
      entry: { game },
      waiting: [{ do: "open" }],
      text: "",
      stored,
      unanswered,
      isEdited: true,
    },
  ];
}

/** Return a caught error if it is a Refusal, and throw it again otherwise. @param {unknown} error */
function asRefusal(error) {
  if (error instanceof Refusal) return error;
  throw error;
}
