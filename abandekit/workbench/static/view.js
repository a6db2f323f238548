// Updates the DOM from the controller's state. All HTML comes from the service, which escapes any text in it.
import { find, markPly, showFrame } from "../../pages/static/board.js";
import { analysisOf, isUnsaved } from "./controller.js";

/** @typedef {import("./types.js").State} State */
/** @typedef {import("./types.js").OpenGame} OpenGame */
/** @typedef {import("./types.js").View} View */
/** @typedef {ReturnType<typeof import("../../pages/static/move_input.js").createMoveInput>} MoveInput */

/** @param {string} selector */
export const input = (selector) => /** @type {HTMLInputElement} */ (find(selector));
/** @param {string} selector */
export const dialog = (selector) => /** @type {HTMLDialogElement} */ (find(selector));

/** The value from which each part of the page was last drawn. @type {Map<string, unknown>} */
const drawn = new Map();

/**
 * Call `draw` only if `value` has changed. Needless redrawing could replace an element in the middle of a click.
 * @param {string} part @param {unknown} value @param {() => void} draw
 */
function redraw(part, value, draw) {
  if (drawn.get(part) === value) return;
  drawn.set(part, value);
  draw();
}

/** Put HTML into the elements with these ids. @param {Record<string, string | undefined>} regions */
function fill(regions) {
  for (const [id, markup = ""] of Object.entries(regions))
    redraw(id, markup, () => Object.assign(find(`#${id}`), { innerHTML: markup }));
}

/** Show or hide the elements with these ids. @param {Record<string, unknown>} conditions */
function reveal(conditions) {
  for (const [id, condition] of Object.entries(conditions)) find(`#${id}`).hidden = !condition;
}

/** @param {string} selector @param {string} text */
function write(selector, text) {
  if (find(selector).textContent !== text) find(selector).textContent = text;
}

/** @param {State} state @param {MoveInput} moveInput */
export function show(state, moveInput) {
  const { folder, open, message, textEditor, form } = state;
  reveal({ folder: state.showsFolder, editor: open?.view, message, offer: message?.offer });
  write("#message span", message?.text ?? "");
  write("#offer", message?.offer?.label ?? "");
  for (const name of ["publish", "read_photos", "repair", "analyse", "evaluate"]) {
    const [job, bar] = [state.work[name], find(`#${name}-work progress`)];
    reveal({ [`${name}-work`]: job });
    if (job?.share) bar.setAttribute("value", String(job.share));
    else bar.removeAttribute("value");
  }
  redraw("text editor", textEditor, () => {
    if (!textEditor) return dialog("#text-editor").close();
    write("#text-editor h2", textEditor.file);
    const field = /** @type {HTMLTemplateElement} */ (find("#text-field")).content.cloneNode(true);
    find("#text-body").replaceChildren(textEditor.text === undefined ? "Loading the text…" : field);
    if (!dialog("#text-editor").open) dialog("#text-editor").showModal();
    if (textEditor.text === undefined) return;
    input("#file-text").value = textEditor.text;
    input("#file-text").focus();
  });
  redraw("form", form, () => {
    if (!form) return dialog("#form").close();
    find("#form-body").innerHTML = form.markup;
    if (!dialog("#form").open) dialog("#form").showModal();
    dialog("#form").scrollTo(0, 0);
  });
  // An open dialog covers everything else, so the message is moved into the dialog.
  const top = document.querySelector("dialog[open]") ?? document.body;
  if (find("#message").parentElement !== top) top.append(find("#message"));
  redraw("message", message, () => message && find("#message").scrollIntoView({ block: "nearest" }));
  if (folder) showFolder(state, folder);
  if (!open?.view) return;
  showGame(state, open, open.view);
  showBoard(open, open.view, moveInput);
}

/** @param {State} state @param {import("./types.js").FolderView} folder */
function showFolder({ showsFolder, drafts }, { title, is_empty, has_site, regions }) {
  if (showsFolder) document.title = `${title} · abandekit`;
  write("#folder h1", title);
  fill(regions);
  reveal({ empty: is_empty, overview: !is_empty, publish: !is_empty, "open-site": has_site });
  reveal({ "all-entrants": regions.entrants, "all-files": regions.files, "all-changes": regions.changes });
  redraw("drafts", JSON.stringify(drafts), () => {
    const notices = drafts.map(({ id, title }) => {
      const template = /** @type {HTMLTemplateElement} */ (find("#draft"));
      const notice = /** @type {DocumentFragment} */ (template.content.cloneNode(true));
      Object.assign(find("a", notice), { href: `#draft=${id}`, textContent: title });
      find("button", notice).dataset.with = JSON.stringify(id);
      return notice;
    });
    find("#drafts").replaceChildren(...notices);
  });
}

/** @param {State} state @param {OpenGame} open @param {View} view */
function showGame(state, open, view) {
  const { file, preview, entry } = open;
  const { controls, regions, fields } = view;
  const analysis = analysisOf(open);
  document.title = `${fields.White || "?"} – ${fields.Black || "?"} · abandekit`;
  fill({ ...regions, graph: analysis?.graph ?? regions.graph, mistakes: analysis?.mistakes });
  fill({
    "file-problems": file?.problems,
    candidates: open.repairs?.markup,
    "first-candidate": open.repairs?.first,
    conflict: open.conflict?.conflict,
  });
  fill({ best: open.evaluation?.markup });
  showFields(open, fields);
  showSaving(open);
  showScoresheets(open);
  let word = file?.is_broken ? "invalid" : view.state;
  if (word === "valid" && file?.problems) word = "doubtful";
  Object.assign(find("#state"), {
    className: `state ${word}`,
    textContent: word[0].toUpperCase() + word.slice(1),
  });
  write("#uncounted span", file?.uncounted ?? "");
  reveal({
    previewing: preview,
    status: !preview,
    conflict: open.conflict,
    gone: file?.gone && !open.conflict,
    // A game that is still being entered does not count yet, which is not worth a notice.
    uncounted: file?.uncounted && (fields.Result || !open.done.length) && !isUnsaved(open),
    pass: controls.has_pass,
    promote: controls.in_variation,
    colour: entry.way === "draw",
    check: regions.moves || regions.problems || file?.problems,
    "ask-doubts": view.has_doubts && !open.repairs && !open.isAnswering,
    "find-slip":
      view.may_have_a_slip && !view.has_doubts && !file?.is_broken && !open.repairs && !state.work.repair,
    stops: controls.may_stop_early,
    stands: controls.may_stand && !file?.is_broken,
    "edit-text": file?.problems && file.has_editable_text,
    analysis: view.analysis_key,
    trying: controls.is_trying,
    notes: controls.selected || !controls.is_trying,
    unreadable: !controls.is_trying,
    analyse: !state.work.analyse && (!analysis || analysis.again),
    annotate: analysis,
    remove: open.stored && !file?.gone,
  });
  find("#candidates").setAttribute("aria-busy", String(Boolean(open.isAnswering)));
  write("#analyse", analysis ? "Search longer" : "Where was it won?");
  redraw("new", open.id, () => find("#editor").classList.toggle("new", !regions.moves));
  for (const button of document.querySelectorAll("[data-way]"))
    button.setAttribute(
      "aria-pressed",
      String([entry.way, entry.trying].includes(button.getAttribute("data-way") ?? "-")),
    );
  for (const id of ["#change", "#insert", "#delete", "#variation", '[name="mark"]'])
    input(id).disabled = !controls.selected;
  input("#undo").disabled = !open.done.length;
  input("#redo").disabled = !open.undone.length;
  for (const [index, candidate] of [...find("#candidates").querySelectorAll(".candidate")].entries())
    candidate.classList.toggle("shown", index === preview?.index);
  redraw(
    "trying",
    controls.is_trying,
    () => controls.is_trying && find("#board").scrollIntoView({ block: "nearest" }),
  );
  // What the user types next is meant as an answer, and not as the game's next move.
  redraw("doubt", open.repairs, () => {
    const isIdle =
      document.activeElement === document.body || (input("#move").matches(":focus") && !open.text);
    const field = /** @type {HTMLElement | null} */ (document.querySelector("#other-move"));
    if (isIdle && !matchMedia("(pointer: coarse)").matches) field?.focus({ preventScroll: true });
  });
  redraw("comparison", open.repairs, () => scrollWithin("#candidates .versions", ".differs"));
}

/** @param {OpenGame} open @param {View} view @param {MoveInput} moveInput */
function showBoard({ preview, waiting, evaluation }, view, moveInput) {
  const { kit, frame } = preview?.view ?? view;
  const [choices, drawing] = preview ? [null, ""] : [view.choices, waiting.length ? "" : evaluation?.drawing];
  redraw("board", JSON.stringify([kit, frame, choices, drawing]), () => {
    showFrame(kit, frame, drawing);
    moveInput.offer(kit.cells, choices);
  });
  find("#board").setAttribute("aria-busy", String(waiting.length > 0));
  markPly(view.ply);
  for (const link of find("#moves").querySelectorAll("a")) link.tabIndex = -1;
  redraw("selection", view, () => scrollWithin("#moves", "[aria-current]"));
  redraw("preview", preview, () => preview && find("#board").scrollIntoView({ block: "nearest" }));
}

/**
 * Scroll a box until its element `inner` is visible. The page itself does not scroll, so that the board stays in
 * view on a phone.
 * @param {string} selector @param {string} inner
 */
function scrollWithin(selector, inner) {
  const box = document.querySelector(selector);
  if (!box) return;
  const { top } = box.getBoundingClientRect();
  const y = (box.querySelector(inner)?.getBoundingClientRect().top ?? top - box.scrollTop) - top;
  if (y < 0 || y > box.clientHeight - 30) box.scrollTop += y - box.clientHeight / 2;
}

/** @param {OpenGame} open @param {Record<string, string>} fields */
function showFields({ text, taken, unfinished, waiting }, fields) {
  const beingEdited = [unfinished, ...waiting].map((action) => action?.name || action?.do);
  for (const element of find("#editor").querySelectorAll("[name]")) {
    const field = /** @type {HTMLInputElement} */ (element);
    const value = fields[field.name] ?? "";
    if (field instanceof HTMLSelectElement && ![...field.options].some((option) => option.value === value))
      field.add(new Option(value, value));
    if (!beingEdited.includes(field.name) && field.value !== value) field.value = value;
  }
  const box = input("#move");
  if (box.value !== text.slice(taken)) box.value = text.slice(taken);
  box.setAttribute("rows", String(Math.min(5, box.value.trim().split("\n").length)));
  for (const side of ["White", "Black"]) {
    write(`.seat[data-side="${side.toLowerCase()}"] .name`, fields[side] || side);
    write(`.seat[data-side="${side.toLowerCase()}"] .colour`, fields[side] ? side : "");
  }
}

/** @param {OpenGame} open */
function showSaving(open) {
  const { stored, failure, conflict, file, isKept } = open;
  let text = stored && !file?.gone ? `Saved in ${stored.file}` : "";
  if (open.view?.controls.has_undecided_lines) text = "Some moves are not saved";
  if (isUnsaved(open)) text = conflict ? "Not saved" : "Saving…";
  if (failure && isUnsaved(open))
    text = `Not saved. ${failure}.${isKept ? " Your changes are kept in this browser." : ""}`;
  else if (failure) text = `${failure}.`;
  write("#saved", text);
  find("#saved").classList.toggle("unsaved", Boolean(failure || conflict));
}

/** @param {OpenGame} open */
function showScoresheets({ file, against }) {
  const names = file?.sheets?.map((sheet) => sheet.name) ?? [];
  redraw("sheets", JSON.stringify(names), () => {
    const options = names.map((name) => new Option(name, name));
    find("#against").replaceChildren(new Option("Compare with a second scoresheet…", ""), ...options);
  });
  input("#against").value = names.includes(against) ? against : "";
  reveal({ against: names.length });
}
