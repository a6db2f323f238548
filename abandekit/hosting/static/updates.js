// Registers the service worker (offline.js), and tells the user about a new version or a failed offline copy.
import { find } from "../../pages/static/board.js";
import { commands, controller } from "../../workbench/static/main.js";
import { mainWorker } from "./service.js";

const MILLISECONDS_BETWEEN_CHECKS = 60 * 60 * 1000;
const workers = navigator.serviceWorker;

/** Show a notice in the footer, where it stays after a message has gone. @param {string} text */
function showNotice(text, offersReload = false) {
  find("#offline").hidden = !text;
  find("#offline span").textContent = text;
  find("#offline button").hidden = !offersReload;
}

/** Handle the service worker's report that it has stored the bundle `name`, or failed to store `failedFile`. */
function onReport(/** @type {MessageEvent<{name: string, failedFile?: string}>} */ { data }) {
  const isNew = !import.meta.url.includes(data.name);
  const what = isNew
    ? "A new version of this page could not be installed"
    : "This page will not work offline";
  const text = data.failedFile
    ? `${what}, because the file ${data.failedFile} could not be downloaded and stored unchanged. If this happens again, tell the site's webmaster.`
    : isNew
      ? "A new version of this page is ready. Reloading keeps your games."
      : "";
  if (text === find("#offline span").textContent) return;
  showNotice(text, !data.failedFile);
  if (text) controller.showMessage(text, data.failedFile ? {} : { offer: { label: "Reload", run: reload } });
}

const reload = () => location.reload();
commands.reload = reload;

async function register() {
  workers.addEventListener("message", onReport);
  const registration = await workers.register("offline.js");
  // A check fails while there is no network, which needs no message.
  const check = () => document.hidden || registration.update().catch(() => {});
  document.addEventListener("visibilitychange", check);
  setInterval(check, MILLISECONDS_BETWEEN_CHECKS);
  check();
}

// The service worker is registered after Python has loaded. It then finds the files in the browser's cache, and does
// not download them a second time.
mainWorker.ready.then(() =>
  register().catch(() =>
    showNotice("This page will not work offline, because the browser could not keep a copy of it."),
  ),
);
