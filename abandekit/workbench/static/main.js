// Connects the page's events (keys, clicks, pasting and dropping) to the controller.
//
// A button's attributes say what the button does:
// - `data-act` is an action on the game, in JSON.
// - `data-way` is an editing mode to turn on. Pressing the button again leaves the mode on.
// - `data-do` names one of the `commands` below, or a method of the controller. `data-with` is its argument, in JSON.
import { clickedPly, closest, find, STEP_KEYS } from "../../pages/static/board.js";
import { createMoveInput } from "../../pages/static/move_input.js";
import { service } from "./api.js";
import { Controller, isUnsaved, Refusal } from "./controller.js";
import { openDraftStore } from "./drafts.js";
import { dialog, input, show } from "./view.js";

/** @typedef {import("./types.js").Action} Action */

const MILLISECONDS_BETWEEN_TICKS = 2000;
// No key that edits text, such as Backspace or Delete, ever changes the game.
/** @type {Record<string, Action>} */
const KEYS = {
  ...Object.fromEntries(Object.entries(STEP_KEYS).map(([key, value]) => [key, { do: "go", value }])),
  F2: { do: "way", value: "change" },
  Insert: { do: "way", value: "insert" },
  Escape: { do: "way", value: "next" },
  "Ctrl+d": { do: "delete" },
  "Ctrl+e": { do: "way", value: "change" },
  "Ctrl+i": { do: "way", value: "insert" },
  "Ctrl+z": { do: "undo" },
  "Ctrl+y": { do: "redo" },
  "Ctrl+Shift+z": { do: "redo" },
};

const moveInput = createMoveInput(find("#board"), (value) => {
  const isDrawing = state.open?.entry.way === "draw";
  controller.act(isDrawing ? { do: "draw", name: input("#colour").value, value } : { do: "play", value });
  if (document.activeElement !== find("#board")) focusBox();
});
const folderId = find('meta[name="abandekit-folder"]').getAttribute("content");
export const controller = new Controller(service, openDraftStore(`abandekit ${folderId} `), () => {
  show(state, moveInput);
  updateAddress();
});
const { state } = controller;
const box = input("#move");
let remembered = "";

/** Make the page's address name the open game, and put the draft's id into the browser's history for a reload. */
function updateAddress() {
  const { open, showsFolder } = state;
  const names = open?.stored
    ? { file: open.stored.file, game: String(open.stored.index) }
    : { draft: open?.id ?? "" };
  const hash = open ? `#${new URLSearchParams(Object.entries(names))}` : "";
  const place = `${hash} ${open?.id}`;
  // While a page is loading, neither a game nor the folder is shown. The address that the user chose must then stay.
  if (place === remembered || !(open || showsFolder)) return;
  remembered = place;
  history.replaceState({ draft: open?.id }, "", hash || "#");
}

/** @param {string} address */
async function follow(address) {
  remembered = "";
  moveInput.cancel();
  await controller.goTo(new URL(address).hash.slice(1), history.state?.draft);
  if (!state.open) return;
  find("#page").scrollTo(0, 0);
  if (state.open.view?.regions.moves || state.open.stored) focusBox();
  else input('[name="White"]').focus();
}

/** Focus the move box, except on a touch screen, where the keyboard would then cover the board. */
function focusBox() {
  const focused = document.activeElement;
  if (!matchMedia("(pointer: coarse)").matches) box.focus({ preventScroll: true });
  else if (focused !== box && focused instanceof HTMLElement) focused.blur();
}

/** @param {Blob} file @returns {Promise<import("./types.js").Upload>} */
const asUpload = (file, replaces = "") =>
  new Promise((resolve, onerror) => {
    const reader = new FileReader();
    const name = file instanceof File ? file.name : "";
    const onload = () =>
      resolve({ name, replaces, content: String(reader.result).split("base64,")[1] ?? "" });
    Object.assign(reader, { onload, onerror }).readAsDataURL(file);
  });

/** @param {Blob[]} files @param {string} [replaces] */
const addFiles = async (files, replaces = "") =>
  controller.add(await Promise.all(files.map((file) => asUpload(file, replaces))));

/** @param {string} srcdoc */
function print(srcdoc) {
  document.querySelector("#printing")?.remove();
  const frame = Object.assign(document.createElement("iframe"), { id: "printing", srcdoc });
  frame.sandbox.add("allow-same-origin", "allow-modals");
  frame.onload = () => frame.contentWindow?.print();
  document.body.append(frame);
  controller.showMessage("For a PDF, choose “Save as PDF” in the print dialog.");
}

/**
 * Download a file, or open the print dialog for it. Its content is in base64.
 * @param {{name: string, content: string, is_to_print?: boolean}} file
 */
export function saveAs({ name, content, is_to_print }) {
  const bytes = Uint8Array.from(atob(content), (character) => character.charCodeAt(0));
  if (is_to_print) return print(new TextDecoder().decode(bytes));
  const href = URL.createObjectURL(new Blob([bytes]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * Set the Termination or Ruling tag, to explain why the result does not follow from the moves.
 * Both tags need a result, so ask for the result if it is missing. Otherwise focus the tag's field for editing.
 * @param {string[]} tag
 */
async function explainResult([name, value]) {
  await controller.act({ do: "tag", name, value });
  const hasResult = state.open?.view?.fields.Result;
  if (!hasResult) controller.showMessage("Now choose the result that the players handed in.");
  input(hasResult ? `[name="${name}"]` : '[name="Result"]').focus();
}

/**
 * The buttons' commands that need the DOM, and therefore cannot be methods of the controller.
 * @type {Record<string, (argument: any) => unknown>}
 */
export const commands = {
  explainResult,
  /** Open a collapsed part of the page, and scroll to it. @param {string} selector */
  reveal: (selector) => Object.assign(find(selector), { open: true }).scrollIntoView(),
  /** @param {number} ply */
  answerWithOtherMove: (ply) => controller.answerDoubt(`${ply}=${input("#other-move").value}`),
  openAdding: () => dialog("#adding").showModal(),
  async addText(field = "#pasted") {
    if (!(await addFiles([new Blob([input(field).value])]))) return;
    input(field).value = "";
    dialog("#adding").close();
  },
  /** @param {string} file */
  replaceFile(file) {
    find("#replacement").dataset.replaces = file;
    find("#replacement").click();
  },
  async download() {
    const [what, format] = input("#download select").value.split(" ");
    saveAs(await controller.download(what, format));
  },
  async printout(which) {
    const file = await service.ask("printout", which);
    saveAs(file);
    if (!file.is_to_print) controller.showMessage(file.feedback);
  },
};

/** Apply an action that the user has chosen. Half a move on the board is forgotten. @param {Action} action */
function act(action) {
  moveInput.cancel();
  controller.act(action);
}

/**
 * Return the action for a mouse event on a move or on the graph.
 * @param {MouseEvent} event @returns {Action | undefined}
 */
function pointedAt(event) {
  const ply = clickedPly(event);
  return ply ? { do: "go", value: ply } : undefined;
}

/**
 * Return the action for a click on one of the editor's buttons.
 * @param {MouseEvent} event @returns {Action | undefined}
 */
function actionOf(event) {
  const button = closest(event, "button");
  if (button?.matches(".controls *"))
    return ["undo", "redo"].includes(button.id) ? { do: button.id } : { do: "go", value: button.id };
  // The second click of a double click is ignored. Pass is an exception, because a game ends with two passes.
  if (!(button instanceof HTMLElement) || (event.detail > 1 && button.id !== "pass")) return undefined;
  const { way, act } = button.dataset;
  return way ? { do: "way", value: way } : act && JSON.parse(act);
}

// The moves react to mousedown. A click could be lost, because each answer of the service redraws them, possibly
// before the mouse button is released.
document.addEventListener("mousedown", (event) => {
  const action = !event.button && event.detail < 2 && pointedAt(event);
  // The focus must not change, because that could shift the page under the pointer.
  if (action || closest(event, "#editor button")) event.preventDefault();
  if (!action) return;
  act(action);
  focusBox();
});

document.addEventListener("click", (event) => {
  if (pointedAt(event)) event.preventDefault();
  const action = actionOf(event) ?? (event.detail ? undefined : pointedAt(event));
  const button = closest(event, "[data-do]");
  if (action) {
    act(action);
    focusBox();
  } else if (button instanceof HTMLElement && event.detail < 2) {
    const [name, argument] = [
      button.dataset.do ?? "",
      JSON.parse(button.dataset.with ?? "null") ?? undefined,
    ];
    (commands[name] ?? Reflect.get(controller, name).bind(controller))(argument);
  }
});

/** @param {HTMLInputElement} field @returns {Action} */
const actionOfField = ({ name, value }) =>
  ["comment", "mark"].includes(name) ? { do: name, value } : { do: "tag", name, value };

document.addEventListener("input", ({ target }) => {
  const field = /** @type {HTMLInputElement} */ (target);
  if (field === box) controller.type(box.value);
  else if (field.name) controller.fillIn(actionOfField(field));
  else if (field.id === "file-text") controller.typeText(field.value);
  else if (field.matches(".filters *"))
    controller.filter({ search: input("#search").value, only_faulty: input("#only-faulty").checked });
});

document.addEventListener("change", ({ target }) => {
  const field = /** @type {HTMLInputElement} */ (target);
  if (field.name && field instanceof HTMLSelectElement) controller.act({ do: "show" });
  else if (field.id === "against") controller.findSlip(field.value);
  else if (field.id === "after") controller.filter({ after: field.value });
  else if (field.files?.length && !field.name) {
    dialog("#adding").close();
    addFiles([...field.files], field.dataset.replaces);
    field.value = "";
  }
});

// The values of fields with the same name, such as the tie-breaks, are joined with commas.
document.addEventListener("submit", async (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (!form.dataset.call) return;
  event.preventDefault();
  // A double click must not submit the form twice.
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  const data = new FormData(form, event.submitter);
  /** @type {Record<string, unknown>} */ const fields = {};
  for (const [name, value] of data) {
    if (!(value instanceof File)) fields[name] = data.getAll(name).join(",");
    else if (value.name) fields[name] = await asUpload(value);
  }
  await controller.change([form.dataset.call, fields]).finally(() => form.removeAttribute("aria-busy"));
});

// Leaving a field enters its text into the game. Switching to another window does not.
document.addEventListener("focusout", ({ target }) => {
  const isLeft = target !== document.activeElement;
  if (isLeft && (target === box ? state.open?.isTyping : state.open?.unfinished))
    controller.act({ do: "show" });
});
document.addEventListener(
  "focusin",
  ({ target }) => target === input('[name="Ruling"]') && input('[name="Ruling"]').select(),
);

/**
 * Complete a typed name if exactly one name in the field's list begins with it. Undo restores the typed name.
 * @param {HTMLInputElement} field
 */
function complete(field) {
  const typed = field.value;
  const names = [...(field.list?.options ?? [])].map((option) => option.value);
  const fitting = names.filter((name) => typed && name.toLowerCase().startsWith(typed.toLowerCase()));
  if (fitting.length !== 1 || fitting[0] === typed) return;
  controller.act({ do: "tag", name: field.name, value: fitting[0] });
  const offer = {
    label: `Keep ${typed}`,
    run: () => controller.act({ do: "tag", name: field.name, value: typed }),
  };
  if (fitting[0].length > typed.length)
    controller.showMessage(`“${typed}” was completed to ${fitting[0]}.`, { offer });
}

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (!state.open || event.altKey) return;
  if (key === "Enter" && target instanceof HTMLInputElement && target.name) {
    event.preventDefault();
    complete(target);
    return (target.name === "White" ? input('[name="Black"]') : box).focus();
  }
  if (key === "Escape" && target === box && box.value) return controller.type("");
  const modified = `Ctrl+${event.shiftKey ? "Shift+" : ""}${key.toLowerCase()}`;
  const action = KEYS[event.ctrlKey || event.metaKey ? modified : key];
  const isFree =
    target === document.body || target === find("#board") || (target === box && !box.value.trim());
  if (!action || !isFree) return;
  event.preventDefault();
  // Holding down a key must not delete one move after another.
  if (!(event.repeat && action.do === "delete")) act(action);
});

document.addEventListener("paste", (event) => {
  const text = event.clipboardData?.getData("text/plain") ?? "";
  if (event.target === box) {
    // A space is added, so that the last word of the pasted text is entered too.
    event.preventDefault();
    box.setRangeText(
      `${text.replaceAll("\r\n", "\n")} `,
      box.selectionStart ?? 0,
      box.selectionEnd ?? 0,
      "end",
    );
    controller.type(box.value);
  } else if (state.showsFolder && !closest(event, "input, textarea")) {
    // Text is preferred to files, because a spreadsheet program also copies a picture of the cells.
    if (!text.trim()) return addFiles([...(event.clipboardData?.files ?? [])]);
    event.preventDefault();
    input("#pasted").value = text;
    commands.openAdding(null);
  }
});

document.addEventListener("dragover", (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dropping");
});
document.addEventListener("dragleave", () => document.body.classList.remove("dropping"));
document.addEventListener("drop", (event) => {
  document.body.classList.remove("dropping");
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  addFiles([...event.dataTransfer.files]);
});

// The close event can arrive so late that the dialog has been opened again.
dialog("#text-editor").addEventListener(
  "close",
  () => dialog("#text-editor").open || controller.closeText("keep"),
);
dialog("#form").addEventListener("close", () => dialog("#form").open || controller.closeForm());
dialog("#adding").addEventListener("close", () => show(state, moveInput));
addEventListener("beforeunload", (event) => {
  if (state.open && isUnsaved(state.open) && !state.open.isKept) event.preventDefault();
});
addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  controller.showRefusal(event.reason);
});
setInterval(() => document.hidden || controller.tick(), MILLISECONDS_BETWEEN_TICKS);
addEventListener("hashchange", (event) => follow(event.newURL));
follow(location.href);
