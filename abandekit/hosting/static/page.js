// The parts that only a bundle's page has: the footer that says where the games are stored, and working offline.
import "./start.js";
import { find } from "../../pages/static/board.js";
import { commands, controller, saveAs } from "../../workbench/static/main.js";
import { allPlaces, forgetPlace, place, placeOf } from "./places.js";
import { mainWorker, pendingChanges, service, store } from "./service.js";
import { forgetSite, openSite } from "./site.js";
import { apply, Store } from "./store.js";

const { showDirectoryPicker } = /** @type {any} */ (window);

find("#where").textContent = place.isFolder
  ? `in the folder “${place.name}”`
  : `in this browser, as “${place.name}”`;
find("#may-vanish").hidden = place.isFolder;
find("#choose-folder").hidden = !showDirectoryPicker;
find("#forget").textContent = place.isFolder ? "Take this folder off the list" : "Delete this event";

store.onTurn = () => {
  find("#storage-error").hidden = !store.error;
  find("#storage-error span").textContent = store.reason;
  find("#allow").hidden = store.error?.name !== "NotAllowedError";
  for (const name of store.newBackups.splice(0))
    controller.showMessage(
      `Another tab or program changed a file before this tab could store it. This tab's version is kept as ${name}.`,
      { stays: true },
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
      controller.showMessage("The zip does not contain the changes that are listed as unsaved.", {
        stays: true,
      });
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
    if (other.error) controller.showMessage(`This folder cannot be used: ${other.reason}.`, { stays: true });
    else location.href = other.place.address;
  },
  async forget() {
    const question = `Delete “${place.name}” and all its games from this browser? This cannot be undone.`;
    if (!place.isFolder && !confirm(question)) return;
    for (const key of Object.keys(controller.draftStore.all())) controller.draftStore.put(key, null);
    await Promise.all([forgetPlace(), forgetSite()]);
    location.href = location.pathname;
  },
});

find("#other-events").addEventListener("toggle", async () => {
  const links = (await allPlaces().catch(() => [])).map(({ name, address, isFolder }) => {
    const textContent = isFolder ? `${name} (a folder)` : name;
    return Object.assign(document.createElement("a"), { href: address, textContent, className: "button" });
  });
  find("#places").replaceChildren(...links);
});

find("#open-site").addEventListener("click", (event) => {
  event.preventDefault();
  if (navigator.serviceWorker?.controller) openSite(store.files);
  else
    controller.showMessage(
      "The site cannot be shown here at the moment. To get it, choose Download all as a zip.",
    );
});

const workers = navigator.serviceWorker;
const isUpdate = Boolean(workers?.controller);
workers?.addEventListener("controllerchange", () => {
  const offer = { label: "Reload", run: () => location.reload() };
  if (isUpdate)
    controller.showMessage("A new version of this page is ready. Reloading keeps your games.", {
      stays: true,
      offer,
    });
});
// The service worker is registered after Python has loaded. It then finds the files in the browser's cache, and does
// not download them a second time.
await mainWorker.ready;
// If the browser forbids service workers, the page still works, but not offline.
workers
  ?.register("offline.js")
  .then((registration) => registration.update())
  .catch(() => {});
