// The page's one state, and all that changes it. It knows nothing of the page, and leaves the game to the service.
//
// Actions wait in a queue. Each goes to the service with the game's entry, and comes back as a new entry and its view.
// Typing is one action that grows: `type` has all the text since the last other action, and the service reads it from
// the entry as it was before. `finish` ends that. Saving follows apart from the queue, so that it never delays a move.

/** @typedef {import("./types.js").Open} Open */
/** @typedef {import("./types.js").Action} Action */
/** @typedef {import("./types.js").Draft} Draft */
/** @typedef {import("./types.js").Entry} Entry */

const PAUSE_BEFORE_SAVING = 300;
const ONLY_LOOKING = ["show", "open", "go", "way"];

/** The service's refusal. `isSilence` says that it gave no answer, so that the question can be asked again. */
export class Refusal extends Error {
  /** @param {string} message */
  constructor(message, isSilence = false) {
    super(message);
    this.isSilence = isSilence;
  }
}

/** Whether the user has done something to the game that is not in its file yet. @param {Open} open */
export const isUnsaved = (open) =>
  open.isEdited || open.waiting.some((action) => !ONLY_LOOKING.includes(action.do));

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
  /** Only the last change of address counts. */
  #journeys = 0;
  /** One look at a time, so that no older answer replaces a newer one. @type {Promise<unknown>} */
  #looking = Promise.resolve();

  /**
   * @param {import("./types.js").Service} service
   * @param {import("./types.js").Shelf} shelf
   * @param {() => void} onChange
   */
  constructor(service, shelf, onChange) {
    this.service = service;
    this.shelf = shelf;
    this.onChange = onChange;
  }

  /** @param {string} text @param {{stays?: boolean, offer?: {label: string, run: () => unknown}}} [options] */
  tell(text, options = {}) {
    this.state.message = text ? { text, ...options } : undefined;
    this.onChange();
  }

  takeOffer() {
    const offer = this.state.message?.offer;
    this.tell("");
    return offer?.run();
  }

  /**
   * Show what an address names: the folder, `new`, `draft=ID`, or `file=NAME&game=N`.
   * @param {string} address
   * @param {string} [draftId] That of this tab before a reload. What it had not saved comes before the file.
   */
  async goTo(address, draftId) {
    const [journey, names, last] = [++this.#journeys, new URLSearchParams(address), this.state.open];
    if (last) this.#finishInput(last);
    Object.assign(this.state, { open: null, showsFolder: false, message: undefined, form: undefined });
    for (const name of ["repair", "analyse", "ponder"]) this.cancel(name);
    if (last) await this.settle(last);
    const refusal = await this.look().catch(asRefusal);
    if (journey !== this.#journeys) return;
    const draft = this.state.drafts.find(({ id }) => id === (draftId ?? names.get("draft")));
    const file = names.get("file");
    if (refusal) this.tell(`${refusal.message}.`);
    else if (draft) await this.#openDraft(draft);
    else if (file) await this.#openStored({ file, index: Number(names.get("game")) }, journey);
    else if (address) await this.#openNew(last?.view?.fields ?? {});
    if (journey === this.#journeys) this.state.showsFolder = !this.state.open;
    this.onChange();
  }

  /** Follow the files, and try again what got no answer. The page calls this every few seconds. */
  async tick() {
    const { open, showsFolder } = this.state;
    if (showsFolder) await this.look();
    if (!open) return;
    // Reading a large folder again would slow the moves down.
    const isBusy = open.isBusy;
    open.isBusy = false;
    if (open.trouble) await this.settle(open);
    if (!isBusy) await this.#watch(open);
  }

  // The folder

  /** Read the folder again if a file has changed, or in any case `anew`. */
  look(anew = false) {
    const next = this.#looking.then(async () => {
      const { folder, search, only_faulty, after } = this.state;
      this.state.drafts = Object.entries(this.shelf.all()).flatMap(([id, kept]) => asDraft(id, kept));
      const stamp = (!anew && folder?.stamp) || "";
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
    const kept = this.shelf.all()[id];
    this.shelf.put(id, null);
    const run = () => this.shelf.put(id, kept) && this.look();
    this.tell("The unsaved changes are discarded.", { offer: { label: "Undo", run } });
    return this.look();
  }

  /** Change the folder's files, and offer to undo that. @param {string} name @param {object} message */
  async #changeFiles(name, message) {
    // An answer with a form asks for one more step, such as the approval of an entry list.
    const { said, change, stays, form } = await this.service.ask(name, message);
    this.state.form = form;
    this.tell(said, { stays, offer: this.#offerToUndo(change) });
    await this.#lookAgain();
  }

  #offerToUndo = (/** @type {number} */ change) =>
    change ? { label: "Undo", run: () => this.reverse(change) } : undefined;

  async #lookAgain() {
    await this.look(true);
    if (this.state.open) await this.#watch(this.state.open);
  }

  reverse = (/** @type {number} */ number) => this.#changeFiles("reverse", { number });
  removeFile = (/** @type {string} */ file) => this.#changeFiles("remove_file", { file });
  rename = (/** @type {object} */ names) => this.#changeFiles("rename", names);

  /** Show a form of the event, a player or a pairing. @param {object} which */
  async openForm(which) {
    this.state.form = await this.service.ask("form", which);
    this.tell("");
  }

  closeForm() {
    this.state.form = undefined;
    this.onChange();
  }

  /** A form that is refused stays open. @param {string} call @param {object} fields */
  submit = (call, fields) => this.#changeFiles(call, fields);

  /** @param {boolean} [all] Whether to pair every round of a round robin. */
  pair(all = false) {
    this.tell("Pairing…", { stays: true });
    return this.#changeFiles("pair", { all });
  }

  takeBackRound = (/** @type {number} */ round) => this.#changeFiles("take_back_round", { round });

  /** One that is refused does not stop the others. Returns whether all went in. @param {import("./types.js").Upload[]} uploads */
  async add(uploads) {
    /** @type {string[]} */ const said = [];
    /** @type {{said: string, change: number, namesake: string, address: string}[]} */ const added = [];
    const wasEmpty = this.state.folder?.is_empty !== false && !this.state.open;
    for (const upload of uploads) {
      try {
        added.push(await this.service.ask("add", upload));
        said.push(added[added.length - 1].said);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        said.push(`${upload.name || "The text"} was not added. ${error.message}.`);
      }
    }
    const { change = 0, namesake = "", address = "" } = (uploads.length === 1 && added[0]) || {};
    // Whoever brings one game to an empty folder wants to see it.
    if (wasEmpty && address) await this.goTo(address);
    const replace = () => this.#changeFiles("add", { ...uploads[0], replaces: namesake, instead_of: change });
    const offer = namesake
      ? { label: `Replace ${namesake} instead`, run: replace }
      : this.#offerToUndo(change);
    this.tell(said.join("\n"), { stays: Boolean(namesake) || added.length < uploads.length, offer });
    await this.#lookAgain();
    return added.length === uploads.length;
  }

  async publish() {
    const result = await this.#work("publish", {});
    if (result) this.tell(result.said);
    await this.look(true);
  }

  /** Open a file's own text, with what was typed there and not saved. @param {string} [file] */
  async editText(file = this.state.open?.stored?.file) {
    // The dialog opens before the text arrives, so that it takes the keys, and Esc can cancel it.
    const waiting = { file: file ?? "" };
    this.state.textEditor = waiting;
    this.onChange();
    let loaded;
    try {
      if (this.state.open) await this.settle(this.state.open);
      loaded = this.shelf.all()[`text ${file}`] ?? (await this.service.ask("text", { file }));
    } finally {
      if (this.state.textEditor === waiting) this.state.textEditor = loaded;
      this.onChange();
    }
  }

  /** @param {string} text */
  typeText(text) {
    const editor = this.state.textEditor;
    if (editor) this.shelf.put(`text ${editor.file}`, Object.assign(editor, { text }));
  }

  /** @param {"save" | "discard" | "keep"} how */
  async closeText(how) {
    const editor = this.state.textEditor;
    if (editor && how === "save" && editor.text === undefined) return;
    if (editor && how === "save") await this.#changeFiles("save_text", editor);
    if (editor && how !== "keep") this.shelf.put(`text ${editor.file}`, null);
    this.state.textEditor = undefined;
    this.onChange();
  }

  /** Long work, with its progress in the state. Null if it was cancelled. @param {string} name @param {object} message */
  async #work(name, message) {
    this.cancel(name);
    const job = { share: 0, stopper: new AbortController() };
    const onProgress = (/** @type {number} */ share) => {
      job.share = share;
      this.onChange();
    };
    this.state.work[name] = job;
    this.onChange();
    try {
      return await this.service.work(name, message, onProgress, job.stopper.signal);
    } catch (error) {
      if (job.stopper.signal.aborted) return null;
      throw error;
    } finally {
      if (this.state.work[name] === job) this.cancel(name);
    }
  }

  /** @param {string} name */
  cancel(name) {
    this.state.work[name]?.stopper.abort();
    delete this.state.work[name];
    this.onChange();
  }

  // Opening a game

  /** @param {Partial<Open> & Pick<Open, "entry">} start @param {Action[]} actions */
  async #open(start, actions) {
    const id = crypto.randomUUID();
    /** @type {Open} */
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

  /** The next game is likely of the same occasion as the last. @param {Record<string, string>} last */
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
    if (open.isKept !== false) this.shelf.put(id, null);
    await this.settle(open);
  }

  /** A faulty game opens at its first illegal move, and the search for its slip begins. @param {object} place @param {number} journey */
  async #openStored(place, journey) {
    const { game, stored, ...file } = await this.service.ask("watch", { stored: place });
    if (journey !== this.#journeys) return;
    if (file.gone) return this.tell(file.gone, { stays: true });
    const open = await this.#open({ entry: { game }, stored, file }, [{ do: "open" }]);
    if (open.view?.may_have_a_slip && !file.is_broken) this.findSlip(twinOf(open));
  }

  /** While nothing is unsaved, the game follows what others do to its file and its folder. @param {Open} open */
  async #watch(open) {
    const [known, hadTwin] = [open.stored, twinOf(open)];
    if (!known || isUnsaved(open)) return;
    const answer = await this.service.ask("watch", { stored: known, stamp: open.file?.stamp ?? "" });
    if (!answer || known !== open.stored || isUnsaved(open) || open.waiting.length) return;
    const { game, stored = known, ...file } = answer;
    Object.assign(open, { stored, file });
    if (stored.version !== known.version) {
      // Undo would overwrite the other's change.
      Object.assign(open, { entry: { game }, done: [], undone: [], slips: undefined, analysis: undefined });
      Object.assign(open, { text: open.text.slice(open.taken), taken: 0, isTyping: false });
      if (!this.state.message) this.tell("The game's file has changed, and is shown as it is now.");
      await this.#send(open, { do: "open" });
    }
    if (!hadTwin && twinOf(open) && open === this.state.open) {
      const offer = { label: "Compare", run: () => this.findSlip(twinOf(open)) };
      this.tell("The folder has a second sheet of this game.", { stays: true, offer });
    }
    this.onChange();
  }

  // Acting on the game

  /** Do something to the open game, after what is left in the move box or a field. @param {Action} action */
  act(action) {
    const open = this.state.open;
    if (!open) return;
    this.#finishInput(open);
    return this.#send(open, action);
  }

  /** Take what the move box now holds. @param {string} box */
  type(box) {
    const open = this.state.open;
    if (!open) return;
    Object.assign(open, { text: open.text.slice(0, open.taken) + box, isTyping: true });
    // Each reading is of the whole text, so one that has not begun is of no use any more.
    if (open.waiting.length > 1 && open.waiting[open.waiting.length - 1].do === "type") open.waiting.pop();
    return this.#send(open, { do: "type", value: open.text });
  }

  /** Note what a field holds while it is typed in. It goes into the game with the next action. @param {Action} action */
  fillIn(action) {
    const open = this.state.open;
    if (!open) return;
    if (open.unfinished && (open.unfinished.name ?? open.unfinished.do) !== (action.name ?? action.do))
      this.act({ do: "show" });
    open.unfinished = action;
    this.#changed(open);
  }

  /** @param {Open} open */
  #finishInput(open) {
    if (open.isTyping) open.waiting.push({ do: "finish", value: open.text });
    if (open.unfinished) open.waiting.push(open.unfinished);
    if (open.isTyping) Object.assign(open, { text: "", taken: 0 });
    Object.assign(open, { unfinished: undefined, isTyping: false });
  }

  /** Have actions done, one at a time and in their order. @param {Open} open @param {Action[]} actions */
  #send(open, ...actions) {
    open.waiting.push(...actions);
    Object.assign(open, { preview: undefined, isBusy: open.isBusy || actions.length > 0 });
    this.#changed(open);
    open.acting = (open.acting ?? Promise.resolve()).then(async () => {
      while (open.waiting.length) {
        const refusal = await this.#perform(open, open.waiting[0]).catch(asRefusal);
        if (refusal?.isSilence) open.trouble = refusal.message;
        else if (open.waiting.shift()?.do === "finish") open.entry.before_typing = null;
        this.#changed(open);
        if (refusal?.isSilence) return;
        if (refusal) this.tell(refusal.message, { stays: true });
      }
      this.#ponder(open);
    });
    return open.acting;
  }

  /** @param {Open} open @param {Action} action */
  async #perform(open, action) {
    if (action.do === "undo" && open.entry.trial?.length) action = { do: "go", value: "back" };
    if (action.do === "undo") return this.#travel(open, open.done, open.undone);
    if (action.do === "redo") return this.#travel(open, open.undone, open.done);
    const answer = await this.service.ask("act", { entry: open.entry, action });
    if (answer.is_changed) {
      open.undone = [];
      this.#noteEdit(open, open.done, answer.said);
    }
    Object.assign(open, {
      entry: answer.entry,
      view: answer.view,
      trouble: open.isEdited ? open.trouble : "",
    });
    this.#leaveInBox(open, action, answer.rest);
  }

  /** @param {Open} open @param {Entry[]} from @param {Entry[]} to */
  async #travel(open, from, to) {
    if (!from.length) return;
    const { entry, view } = await this.service.ask("act", {
      entry: from[from.length - 1],
      action: { do: "show" },
    });
    from.pop();
    this.#noteEdit(open, to, "");
    Object.assign(open, { entry, view });
  }

  /** Remember the entry that is about to give way, and have the new one saved. @param {Open} open @param {Entry[]} history @param {string} said */
  #noteEdit(open, history, said) {
    history.push({ ...open.entry, before_typing: null });
    Object.assign(open, { isEdited: true, slips: undefined });
    clearTimeout(open.timer);
    open.timer = setTimeout(() => this.#save(open), PAUSE_BEFORE_SAVING);
    if (open !== this.state.open) return;
    this.cancel("repair");
    // An earlier offer to undo would now undo something else.
    if (said || this.state.message?.offer === this.#undo) this.tell(said, { offer: this.#undo });
  }

  #undo = { label: "Undo", run: () => this.act({ do: "undo" }) };

  /** Let the move box show the `rest` of a typed text, which has not gone into the game. @param {Open} open @param {Action} action @param {string} rest */
  #leaveInBox(open, { do: name, value = "" }, rest) {
    const taken = value.slice(0, value.length - rest.length);
    if (name === "type" && open.isTyping && open.text.startsWith(taken)) open.taken = taken.length;
    if (name !== "finish" || !rest.trim()) return;
    if (open.text) return this.tell(`“${rest.trim()}” is not in the game.`, { stays: true });
    open.text = rest;
    if (open === this.state.open)
      this.tell("What is left in the move box is not in the game. Mend it, or clear it with Esc.");
  }

  /** Keep what is not saved on the shelf, and show the state. @param {Open} open */
  #changed(open) {
    const { name, entry, text, isTyping, unfinished, stored, unanswered, isEdited, view } = open;
    const waiting = unfinished ? [...open.waiting, unfinished] : open.waiting;
    const title = `${view?.fields.White || "?"} – ${view?.fields.Black || "?"}`;
    const hasNews = isUnsaved(open) || unfinished || text.slice(open.taken).trim();
    const draft = hasNews
      ? { title, name, entry, waiting, text, isTyping, stored, unanswered, isEdited }
      : null;
    // Unless it has changed, a draft that another tab has taken over must not come back.
    if (JSON.stringify(draft) !== (open.shelved ?? "null")) open.isKept = this.shelf.put(open.id, draft);
    open.shelved = JSON.stringify(draft);
    this.onChange();
  }

  // Saving

  /** Resolves once all that was done to a game is saved, or cannot be. @param {Open} open */
  async settle(open) {
    await this.#send(open);
    await this.#save(open);
  }

  /** One request at a time, as each needs the version that the one before it gives. @param {Open} open */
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
          trouble: answer.message,
          unanswered: answer.isSilence ? open.unanswered : unanswered,
        });
      } else if (answer.conflict) {
        Object.assign(open, { conflict: answer, trouble: "", unanswered: undefined });
      } else {
        const { notes, stored: place, ...file } = answer;
        const isEdited = JSON.stringify(game) !== JSON.stringify(open.entry.game);
        Object.assign(open, {
          stored: place,
          file: { ...open.file, ...file, gone: "", uncounted: "" },
          isEdited,
          trouble: "",
          unanswered: undefined,
        });
        if (notes.length) this.tell(notes.join("\n"), { stays: true });
      }
      this.#changed(open);
    });
    return open.saving;
  }

  /** End a conflict. Taking theirs is an edit like any other, which can be undone. @param {"theirs" | "mine" | "both"} which */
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
    await this.settle(open);
  }

  /** Take the open game out of its file, and go to the folder. */
  async removeGame() {
    const open = this.state.open;
    if (!open) return;
    this.#finishInput(open);
    await this.settle(open);
    if (!open.stored) return;
    const { said, change } = await this.service.ask("remove_game", open.stored);
    Object.assign(open, { isEdited: false, waiting: [] });
    await this.goTo("");
    this.tell(said, { stays: true, offer: this.#offerToUndo(change) });
  }

  /** @param {string} what @param {string} format @returns {Promise<{name: string, content: string}>} */
  async download(what, format) {
    await this.act({ do: "show" });
    const file = await this.service.ask("download", { entry: this.state.open?.entry, what, format });
    if (file.said) this.tell(file.said, { stays: true });
    return file;
  }

  // Mending and analysing

  /** @param {string} [against] The name of a second sheet. */
  async findSlip(against = this.state.open?.against ?? "") {
    const open = this.state.open;
    if (!open) return;
    open.against = against;
    await this.act({ do: "show" });
    const sheet = open.file?.sheets?.find(({ name }) => name === against);
    // Any edit meanwhile cancels this.
    open.slips = (await this.#work("repair", { game: open.entry.game, against: sheet?.stored })) ?? undefined;
    this.onChange();
  }

  /** Show a candidate on the board or, the second time, the game again. @param {number} index */
  async preview(index) {
    const open = this.state.open;
    const action = open?.slips?.takings[index];
    if (!open || !action) return;
    const isShown = open.preview?.index === index;
    const answer = isShown ? null : await this.service.ask("act", { entry: open.entry, action });
    open.preview = answer && open.slips ? { index, view: answer.view } : undefined;
    this.onChange();
  }

  /** @param {number} index */
  takeCandidate(index) {
    const action = this.state.open?.slips?.takings[index];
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

  /** Have the position thought about while moves are tried, and a tried move answered. @param {Open} open */
  async #ponder(open) {
    const question = open === this.state.open && open.view?.question;
    const subject = question ? JSON.stringify([question, open.view?.wants_answer]) : "";
    if (open !== this.state.open || subject === (open.pondered?.subject ?? "")) return;
    /** @type {Open["pondered"]} */ const pondered = { subject };
    open.pondered = pondered;
    if (!question) return this.cancel("ponder");
    Object.assign(pondered, await this.#work("ponder", question));
    const isStillAsked = open.pondered === pondered && !open.waiting.length;
    if (isStillAsked && pondered.best && open.view?.wants_answer)
      await this.act({ do: "play", value: pondered.best });
    this.onChange();
  }

  /** The analysed game would take the place of any notes written since, so it is taken only while there are none. */
  async annotate() {
    const open = this.state.open;
    if (open?.isTyping || open?.unfinished || open?.waiting.length) await this.act({ do: "show" });
    if (open?.analysis?.subject === JSON.stringify(open?.entry.game))
      await this.act({ do: "take", game: open.analysis.game });
  }
}

/** The name of the other sheet of a game's pairing, or "". @param {Open} open */
const twinOf = (open) => open.file?.sheets?.find((sheet) => sheet.is_twin)?.name ?? "";

/** A draft from the shelf, which holds texts of files too. @param {string} id @param {any} kept @returns {Draft[]} */
function asDraft(id, kept) {
  if (kept.entry) return [{ ...kept, id }];
  if (!kept.game) return [];
  // Version 0.3 kept the game alone.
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

/** @param {unknown} error */
function asRefusal(error) {
  if (error instanceof Refusal) return error;
  throw error;
}
