// What a bundle's page has beside the workbench: its start, where the games are kept, and the way to its site.
import { find } from "../../pages/static/board.js";
import { allPlaces, EXAMPLE, forgetPlace, place, placeOf } from "./places.js";
import { quick, service, store } from "./service.js";
import { apply, Store } from "./store.js";

/** @type {Record<string, string>} */
const TROUBLES = {
  QuotaExceededError: "the storage is full",
  SecurityError: "this browser allows the page no storage, as in a private window",
  NotAllowedError: "the browser needs your permission to use the folder",
  NotFoundError: "the folder is no longer there",
  TypeError: "this browser is too old to store files",
};
/** @type {Record<string, string>} */
const MEDIA_TYPES = { html: "text/html", csv: "text/csv", agn: "text/plain" };
const { showDirectoryPicker } = /** @type {any} */ (window);

const bar = /** @type {HTMLProgressElement} */ (find("#starting progress"));
find("#not-started").hidden = true;
quick.onLoading = (bytes) => {
  bar.value += bytes;
};
quick.ready.catch(({ message }) => {
  Object.assign(find("#not-started"), { hidden: false, textContent: `${message}.`, className: "notice out" });
  find("#starting .working").hidden = true;
});
find('meta[name="abandekit-folder"]').setAttribute("content", place.address);
find("#where").textContent = place.isFolder
  ? `in the folder “${place.name}”`
  : `in this browser, as “${place.name}”`;
find("#may-vanish").hidden = place.isFolder;
find("#choose-folder").hidden = !showDirectoryPicker;
find("#forget").textContent = place.isFolder ? "Take this folder off the list" : "Delete this event";
if (place.name === EXAMPLE && !place.isFolder) service.ask("example", {});

const { commands, controller, saveAs } = await import("../../workbench/static/main.js");

store.onTurn = () => {
  const { trouble } = store;
  document.body.classList.toggle("unstored", Boolean(trouble));
  find("#trouble span").textContent = trouble ? (TROUBLES[trouble.name] ?? trouble.message) : "";
  find("#allow").hidden = trouble?.name !== "NotAllowedError";
};
addEventListener("beforeunload", (event) => store.isStored || event.preventDefault());

Object.assign(commands, {
  async downloadEvent() {
    if (controller.state.open) await controller.settle(controller.state.open);
    saveAs(await service.ask("archive", {}));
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
    await other.inTurn(async () => other.files.size || apply(other.files, [...store.files]));
    if (other.trouble)
      controller.tell(`This folder cannot be used: ${other.trouble.message}.`, { stays: true });
    else location.href = other.place.address;
  },
  async forget() {
    const question = `Delete “${place.name}” and all its games from this browser? This cannot be undone.`;
    if (!place.isFolder && !confirm(question)) return;
    await forgetPlace();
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

// The service worker answers for the site's pages from a cache, which is filled here.
find("#open-site").addEventListener("click", async (event) => {
  event.preventDefault();
  if (!navigator.serviceWorker?.controller)
    return controller.tell("The site cannot be shown here just now. It is in the event's zip.");
  const [name, base] = ["abandekit site", `site/${crypto.randomUUID()}/`];
  await caches.delete(name);
  const cache = await caches.open(name);
  for (const [path, content] of store.files) {
    // The site's pages get an origin of their own, from which they cannot reach the games.
    const headers = {
      "Content-Type": `${MEDIA_TYPES[path.split(".").pop() ?? ""] ?? "text/plain"}; charset=utf-8`,
      "Content-Security-Policy": "sandbox allow-scripts allow-downloads",
    };
    if (path.startsWith("site/"))
      await cache.put(path.replace("site/", base), new Response(content, { headers }));
  }
  open(`${base}index.html`, "_blank", "noopener");
});

await quick.ready;
// Only now, so that it finds the files in the browser's cache and does not fetch them a second time.
const workers = navigator.serviceWorker;
const hadOne = Boolean(workers?.controller);
workers?.addEventListener("controllerchange", () => {
  const offer = { label: "Reload", run: () => location.reload() };
  if (hadOne) controller.tell("A new version is ready. Your games stay.", { stays: true, offer });
});
// Where it is forbidden, the page works all the same, but not offline.
workers
  ?.register("offline.js")
  .then((registration) => registration.update())
  .catch(() => {});
