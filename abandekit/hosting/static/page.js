// The parts that only a bundle's page has: the footer that says where the games are stored.
import "./start.js";
import "./site.js";
import "./updates.js";
import { find } from "../../pages/static/board.js";
import { commands, controller, saveAs } from "../../workbench/static/main.js";
import { input } from "../../workbench/static/view.js";
import { addressOf, allPlaces, forgetPlace, inBrowser, place, placeOf } from "./places.js";
import { pendingChanges, service, store } from "./service.js";
import { apply, Store } from "./store.js";

const { showDirectoryPicker } = /** @type {any} */ (window);

find("#where").textContent = place.isFolder
  ? `in the folder “${place.name}”`
  : `in this browser, as “${place.name}”`;
find("#may-vanish").hidden = place.isFolder;
find("#choose-folder").hidden = !showDirectoryPicker;
find("#forget").textContent = place.isFolder ? "Take this folder off the list" : "Delete this event";

let hasAskedToPersist = false;

/** Ask the browser never to clear the storage by itself. Firefox asks the user, so wait until there is a file. */
async function askToPersist() {
  if (hasAskedToPersist || place.isFolder || store.error || !store.files.size) return;
  hasAskedToPersist = true;
  const isGranted = await navigator.storage.persist();
  find("#may-vanish").hidden = isGranted;
  find("#persists").hidden = !isGranted;
}

/** @param {import("./places.js").Place} other */
function goTo(other) {
  const address = addressOf(other);
  if (address) location.href = address;
  else controller.showMessage("This browser allows the page no storage, so it cannot open another event.");
}

store.onTurn = () => {
  askToPersist();
  find("#kept").hidden = Boolean(store.error);
  find("#storage-error").hidden = !store.error;
  find("#storage-error span").textContent = store.reason;
  find("#allow").hidden = store.error?.name !== "NotAllowedError";
  for (const name of store.newBackups.splice(0))
    controller.showMessage(
      `Another tab or program changed a file before this tab could store it. This tab's version is kept as ${name}.`,
    );
};
addEventListener("beforeunload", (event) => {
  if (!store.isStored || pendingChanges.size) event.preventDefault();
});

Object.assign(commands, {
  async downloadEvent() {
    if (controller.state.open) await controller.flush(controller.state.open);
    saveAs(await service.ask("archive", {}));
    if (Object.keys(controller.draftStore.all()).length && !store.error)
      controller.showMessage("The zip does not contain the changes that are listed as unsaved.");
  },
  async allow() {
    await /** @type {any} */ (await place.directory()).requestPermission({ mode: "readwrite" });
    if (store.isStored) location.reload();
  },
  /** Switch to a folder that the user picks. If that folder is empty, the present event is first copied into it. */
  async chooseFolder() {
    const handle = await showDirectoryPicker({ mode: "readwrite" }).catch(() => null);
    if (!handle) return;
    const other = new Store(await placeOf(handle));
    await other.inTurn(async () => {
      if (!other.files.size) apply(other.files, [...store.files]);
    });
    if (other.error) controller.showMessage(`This folder cannot be used: ${other.reason}.`);
    else goTo(other.place);
  },
  async forget() {
    const question = `Delete “${place.name}” and all its games from this browser? This cannot be undone.`;
    if (!place.isFolder && !confirm(question)) return;
    try {
      await forgetPlace();
    } catch {
      return controller.showMessage("The browser's storage cannot be used, so nothing was deleted.");
    }
    for (const key of Object.keys(controller.draftStore.all())) controller.draftStore.put(key, null);
    location.href = location.pathname;
  },
});

find("#other-events").addEventListener("toggle", async () => {
  const links = (await allPlaces().catch(() => [])).map((other) => {
    const textContent = other.isFolder ? `${other.name} (a folder)` : other.name;
    const href = addressOf(other);
    return Object.assign(document.createElement("a"), { href, textContent, className: "button" });
  });
  find("#places").replaceChildren(...links);
});

find("#other-events form").addEventListener("submit", (event) => {
  event.preventDefault();
  goTo(inBrowser(input("#new-event").value.trim()));
});
