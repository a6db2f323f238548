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

/** Return whether the move box or a field has text that is not in the game yet. @param {OpenGame} open */
const hasInput = (open) => Boolean(open.unfinished || open.text.slice(open.taken).trim());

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
  /** @type {Promise<unknown>} */
  #scanning = Promise.resolve();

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
   * Show a message until the user does something else, or hide the message if `text` is empty.
   * @param {string} text @param {Omit<import("./types.js").Message, "text">} [options]
   */
  showMessage(text, options = {}) {
    this.state.message = text ? { text, ...options } : undefined;
    this.onChange();
  }

  /** @param {Refusal} refusal */
  showRefusal = ({ message, isUnanswered }) => this.showMessage(`${message}.`, { isUnanswered });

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
    if (refusal) this.showRefusal(refusal);
    else if (draft) await this.#openDraft(draft);
    else if (file) await this.#openStored({ file, index: Number(names.get("game")) }, navigation);
    else if (address) await this.#openNew(last?.view?.fields ?? {});
    if (navigation === this.#navigations) this.state.showsFolder = !this.state.open;
    this.onChange();
  }

  /** Check whether files have changed, and repeat requests that got no answer. The page calls this regularly. */
  async tick() {
    const { open, showsFolder } = this.state;
    if (open?.failure) await this.flush(open);
    // The files are not checked while the user enters moves, because reading a large folder would delay the moves.
    if (open?.isBusy) open.isBusy = false;
    else if (open) await this.#watch(open);
    else if (showsFolder) await this.look();
    if (this.state.message?.isUnanswered) this.showMessage("");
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
    const { feedback, change, form } = await this.service.ask(name, request);
    this.state.form = form;
    this.showMessage(feedback, { offer: this.#offerToUndo(change) });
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
    this.showMessage("Pairing…");
    return this.change(["pair", { all }]);
  }

  /**
   * Add files to the folder, and return whether all were added. A refused file does not stop the others.
   * @param {import("./types.js").Upload[]} uploads
   */
  async add(uploads) {
    const wasEmpty = this.state.folder?.is_empty !== false && !this.state.open;
    const answers = [];
    for (const upload of uploads) {
      const answer = await this.#addFile(upload).catch(asRefusal);
      if (!answer) {
        answers.push({
          feedback: `Cancelled. ${upload.name} and any later files were not added.`,
          isRefused: true,
        });
        break;
      }
      const refusal =
        answer instanceof Refusal && `${upload.name || "The text"} was not added. ${answer.message}.`;
      answers.push(refusal ? { feedback: refusal, isRefused: true } : answer);
    }
    const { change, existing_file, second_sheet, address } = answers.length === 1 ? answers[0] : {};
    // A user who adds a single game to an empty folder wants to see that game, so it is opened.
    if (wasEmpty && address) await this.goTo(address);
    let offer = this.#offerToUndo(change);
    if (second_sheet) offer = { label: "Compare", run: () => this.goTo(second_sheet) };
    if (existing_file) {
      const request = { ...uploads[0], replaces: existing_file, instead_of: change };
      offer = { label: `Replace ${existing_file} instead`, run: () => this.change(["add", request]) };
    }
    this.showMessage(answers.map(({ feedback }) => feedback).join("\n"), { offer });
    await this.#lookAgain();
    return !answers.some(({ isRefused }) => isRefused);
  }

  /**
   * Add one file, and return the service's answer, or null if the user has cancelled the reading of a photo.
   * @param {import("./types.js").Upload} upload
   */
  async #addFile(upload) {
    const answer = await this.service.ask("add", upload);
    if (!answer.is_photo) return answer;
    // Photos that are dropped while others are being read wait for their turn.
    const filed = this.#scanning.then(async () => {
      const isRead = await this.#work("read_photos", { photos: upload });
      return isRead && this.service.ask("add_photos", { photos: upload });
    });
    this.#scanning = filed.catch(() => {});
    return filed;
  }

  async publish() {
    this.showMessage("");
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
   * Open a saved game. It opens at its first illegal move.
   * A scanned game shows its first doubt. Otherwise, repair starts if the game may have a slip, or has a second
   * scoresheet to compare.
   * @param {object} place @param {number} navigation
   */
  async #openStored(place, navigation) {
    const { game, stored, ...file } = await this.service.ask("watch", { stored: place });
    if (navigation !== this.#navigations) return;
    if (file.gone) return this.showMessage(file.gone);
    const open = await this.#open({ entry: { game }, stored, file }, [{ do: "open" }]);
    const second = secondScoresheetOf(open);
    if (open.view?.has_doubts) this.answerDoubt();
    else if ((open.view?.may_have_a_slip || second) && !file.is_broken) this.findSlip(second);
  }

  /**
   * Update the open game if another tab or program has changed the folder. A game with unsaved edits is left
   * alone. Saving that game then finds the conflict.
   * @param {OpenGame} open
   */
  async #watch(open) {
    const { stored: known, entry, unfinished } = open;
    if (!known || isUnsaved(open)) return;
    const hadSecond = secondScoresheetOf(open);
    const wasEditing = hasInput(open) || open.view?.controls.is_editing;
    const answer = await this.service.ask("watch", { stored: known, stamp: open.file?.stamp ?? "" });
    if (!answer) return;
    const { game, stored = known, ...file } = answer;
    const action = { do: "adopt", game, value: wasEditing ? "editing" : "" };
    const next =
      stored.version !== known.version && (await this.service.ask("act", { entry, action }).catch(asRefusal));
    const hasUserActed = open.stored !== known || open.entry !== entry || open.unfinished !== unfinished;
    if (next instanceof Refusal || hasUserActed || open.waiting.length) return;
    Object.assign(open, { stored, file });
    if (next) {
      // The undo history is cleared, because undoing would overwrite the change in the file.
      Object.assign(open, { entry: next.entry, view: next.view, done: [], undone: [], repairs: undefined });
      Object.assign(open, { text: open.text.slice(open.taken), taken: 0 });
    }
    if (!hadSecond && secondScoresheetOf(open) && open === this.state.open)
      this.findSlip(secondScoresheetOf(open));
    this.#changed(open);
  }

  // Acting on the game

  /**
   * Apply an action to the open game. Any text that is still in the move box or in a field is entered first.
   * @param {Action} action
   */
  act(action) {
    const open = this.state.open;
    if (!open) return;
    if (action.do !== "show") this.state.message = undefined;
    this.#finishInput(open);
    return this.#send(open, action);
  }

  /** Handle a change in the move box. `box` is the text that the move box now contains. @param {string} box */
  type(box) {
    const open = this.state.open;
    if (!open) return;
    this.state.message = undefined;
    Object.assign(open, { text: open.text.slice(0, open.taken) + box, isTyping: true });
    // The new action contains the whole text, so it replaces a waiting `type` action. The first action in the
    // queue may already have been sent, and must stay.
    if (open.waiting.length > 1 && open.waiting[open.waiting.length - 1].do === "type") open.waiting.pop();
    return this.#send(open, { do: "type", value: open.text });
  }

  /**
   * Remember the text of a field while the user types in it. The text enters the game with the next action.
   * It cannot reach another move: every action that could change the selection enters the text first, the engine
   * waits with its answer, and `#watch` keeps the selection on the same move.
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
        const done = refusal?.isUnanswered ? null : open.waiting.shift();
        if (done?.do === "finish") open.entry.before_typing = null;
        this.#changed(open);
        if (refusal?.isUnanswered) return;
        if (refusal) this.showMessage(refusal.message);
      }
      this.#evaluate(open);
    });
    return open.acting;
  }

  /**
   * Have the service apply one action. To undo or redo is to show a state from the history again.
   * @param {OpenGame} open @param {Action} action
   */
  async #perform(open, action) {
    const from = { undo: open.done, redo: open.undone }[action.do];
    if (from && !from.length) return;
    // Undoing never turns Change or Insert back on.
    const way = open.entry.way === "draw" ? "draw" : "next";
    const request = from
      ? { entry: { ...from.at(-1), way }, action: { do: "show" } }
      : { entry: open.entry, action };
    const { entry, view, is_changed, rest } = await this.service.ask("act", request);
    if (from || is_changed) {
      if (from) from.pop();
      else open.undone = [];
      const history = from === open.done ? open.undone : open.done;
      history.push({ ...open.entry, before_typing: null, awaits_answer: false });
      // An edit of an unsaved line changes nothing in the file.
      if (JSON.stringify(view.game) !== JSON.stringify(open.view?.game)) this.#saveSoon(open);
    }
    Object.assign(open, { entry, view, failure: open.isEdited ? open.failure : "" });
    this.#leaveInBox(open, action, rest);
  }

  /** @param {OpenGame} open */
  #saveSoon(open) {
    Object.assign(open, { isEdited: true, repairs: undefined });
    clearTimeout(open.timer);
    open.timer = setTimeout(() => this.#save(open), MILLISECONDS_BEFORE_SAVING);
    if (open === this.state.open) this.cancel("repair");
  }

  /**
   * Leave only `rest` in the move box. That is the end of the typed text, which the service could not enter.
   * @param {OpenGame} open @param {Action} action @param {string} rest
   */
  #leaveInBox(open, { do: name, value = "" }, rest) {
    const taken = value.slice(0, value.length - rest.length);
    if (name === "type" && open.isTyping && open.text.startsWith(taken)) open.taken = taken.length;
    if (name !== "finish" || !rest.trim()) return;
    if (open.text) return this.showMessage(`“${rest.trim()}” was not entered into the game.`);
    open.text = rest;
    if (open === this.state.open)
      this.showMessage("The text in the move box was not entered. Correct it, or clear it with Esc.");
  }

  /** Store any unsaved work as a draft, and redraw the page. @param {OpenGame} open */
  #changed(open) {
    const { name, entry, text, isTyping, unfinished, stored, unanswered, isEdited, view } = open;
    const waiting = unfinished ? [...open.waiting, unfinished] : open.waiting;
    const title = `${view?.fields.White || "?"} – ${view?.fields.Black || "?"}`;
    const needsDraft = isUnsaved(open) || hasInput(open) || view?.controls.has_undecided_lines;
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
      if (!open.isEdited || open.conflict || !open.view) return;
      const [{ game }, { stored, unanswered }] = [open.view, open];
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
        const isEdited = JSON.stringify(game) !== JSON.stringify(open.view.game);
        Object.assign(open, {
          stored: place,
          file: { ...open.file, ...file, gone: "", uncounted: "" },
          isEdited,
          failure: "",
          unanswered: undefined,
        });
        if (notes.length) this.showMessage(notes.join("\n"));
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
    if (which === "theirs") await this.act({ do: "adopt", game: theirs?.game });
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
    this.showMessage(feedback, { offer: this.#offerToUndo(change) });
  }

  /** @param {string} what @param {string} format @returns {Promise<{name: string, content: string}>} */
  async download(what, format) {
    await this.act({ do: "show" });
    const file = await this.service.ask("download", { entry: this.state.open?.entry, what, format });
    this.showMessage(file.feedback);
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
      (await this.#work("repair", { game: open.view?.game, against: second?.stored })) ?? undefined;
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

  /**
   * Answer a doubt of the open game, and show the next doubt. Without an answer, show the first doubt.
   * @param {string} [answer] A ply and a move, such as `12=d4`.
   */
  async answerDoubt(answer = "") {
    const open = this.state.open;
    if (!open || open.isAnswering) return;
    open.isAnswering = true;
    if (answer) this.state.message = undefined;
    try {
      await this.act({ do: "show" });
      const game = JSON.stringify(open.view?.game);
      const { action, ...panel } = await this.service.ask("question", { game: open.view?.game, answer });
      // The new game would overwrite an edit that the user has made meanwhile.
      if (open.waiting.length || game !== JSON.stringify(open.view?.game)) return;
      await this.#send(open, action);
      open.repairs = panel;
    } finally {
      open.isAnswering = false;
      this.onChange();
    }
    // The user may have left the game before the answer arrived.
    if (open !== this.state.open) await this.flush(open);
  }

  /** Analyse the open game. If it has an analysis already, search longer. */
  async analyse() {
    await this.act({ do: "show" });
    const open = this.state.open;
    if (!open) return;
    const request = analysisOf(open)?.again ?? { game: open.view?.game };
    open.analysis = (await this.#work("analyse", request)) ?? open.analysis;
    this.onChange();
  }

  /** Add the analysis to the game's notes. */
  annotate = () => this.state.open?.analysis && this.act(this.state.open.analysis.action);

  /**
   * While the user is trying moves, have the engine evaluate the position, and play its answer if one is due.
   * @param {OpenGame} open
   */
  async #evaluate(open) {
    if (open !== this.state.open) return;
    const question = open.view?.question;
    if (JSON.stringify(question) !== open.evaluation?.subject) {
      const evaluation = { subject: JSON.stringify(question) };
      open.evaluation = evaluation;
      if (!question) return this.cancel("evaluate");
      Object.assign(evaluation, await this.#work("evaluate", question));
      this.onChange();
    }
    // The answer moves the selection, so it waits while the user is typing.
    const isDue = open.entry.awaits_answer && !open.waiting.length && !hasInput(open);
    if (isDue && open.evaluation?.best && open === this.state.open)
      this.act({ do: "play", value: open.evaluation.best });
  }
}

/** Return the last analysis, unless the game's moves have changed since. @param {OpenGame} open */
export const analysisOf = ({ analysis, view }) =>
  analysis?.key === view?.analysis_key ? analysis : undefined;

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
  const fresh = { waiting: [{ do: "open" }], text: "", isEdited: true };
  return [{ id, title, name, entry: { game }, stored, unanswered, ...fresh }];
}

/** Return a caught error if it is a Refusal, and throw it again otherwise. @param {unknown} error */
function asRefusal(error) {
  if (error instanceof Refusal) return error;
  throw error;
}
