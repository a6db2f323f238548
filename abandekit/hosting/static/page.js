// What a bundle's page has beside the workbench: where the games are kept, and working offline.
import "./start.js";
import { find } from "../../pages/static/board.js";
import { commands, controller, saveAs } from "../../workbench/static/main.js";
import { allPlaces, forgetPlace, place, placeOf } from "./places.js";
import { changing, quick, service, store } from "./service.js";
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
  find("#trouble").hidden = !store.trouble;
  find("#trouble span").textContent = store.reason;
  find("#allow").hidden = store.trouble?.name !== "NotAllowedError";
  for (const name of store.setAside.splice(0))
    controller.tell(
      `A file was changed elsewhere before this tab could store it. This tab's is kept as ${name}.`,
      { stays: true },
    );
};
addEventListener("beforeunload", (event) => {
  if (!store.isStored || changing.size) event.preventDefault();
});

Object.assign(commands, {
  async downloadEvent() {
    if (controller.state.open) await controller.settle(controller.state.open);
    saveAs(await service.ask("archive", {}));
    if (Object.keys(controller.shelf.all()).length && !store.trouble)
      controller.tell("The zip lacks the changes that are listed as not saved yet.", { stays: true });
  },
  async allow() {
    await /** @type {any} */ (await place.directory()).requestPermission({ mode: "readwrite" });
    if (store.isStored) location.reload();
  },
  /** An empty folder gets a copy of the event. Any other is opened as it is. */
  async chooseFolder() {
    const handle = await showDirectoryPicker({ mode: "readwrite" }).catch(() => null);
    if (!handle) return;
    const other = new Store(await placeOf(handle));
    await other.inTurn(async () => {
      if (!other.files.size) apply(other.files, [...store.files]);
    });
    if (other.trouble) controller.tell(`This folder cannot be used: ${other.reason}.`, { stays: true });
    else location.href = other.place.address;
  },
  async forget() {
    const question = `Delete “${place.name}” and all its games from this browser? This cannot be undone.`;
    if (!place.isFolder && !confirm(question)) return;
    for (const key of Object.keys(controller.shelf.all())) controller.shelf.put(key, null);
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
  else controller.tell("The site cannot be shown here just now. It is in the event's zip.");
});

const workers = navigator.serviceWorker;
const hadOne = Boolean(workers?.controller);
workers?.addEventListener("controllerchange", () => {
  const offer = { label: "Reload", run: () => location.reload() };
  if (hadOne) controller.tell("A new version is ready. Your games stay.", { stays: true, offer });
});
// Only then, so that it finds the files in the browser's cache and does not fetch them a second time.
await quick.ready;
// Where it is forbidden, the page works all the same, but not offline.
workers
  ?.register("offline.js")
  .then((registration) => registration.update())
  .catch(() => {});
