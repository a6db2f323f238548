// Shows the progress of loading a bundle, or the reason why it cannot start. This runs before the workbench's script.
import { find } from "../../pages/static/board.js";
import { EXAMPLE, place } from "./places.js";
import { mainWorker, service } from "./service.js";

/** @param {string} why */
function fail(why) {
  document.body.classList.add("failed");
  Object.assign(find("#not-started"), { hidden: false, textContent: why, className: "notice out" });
}

const bar = /** @type {HTMLProgressElement} */ (find("#starting progress"));
find("#not-started").hidden = true;
find('meta[name="abandekit-folder"]').setAttribute("content", place.address);
mainWorker.onLoading = (bytes) => {
  bar.value += bytes;
};
mainWorker.ready.catch(({ message }) =>
  fail(`${message}. If a reload does not help, tell the site's webmaster.`),
);
if (!isSecureContext)
  fail(
    "This page needs an address that begins with https://, because browsers store files only for such pages.",
  );
if (place.name === EXAMPLE && !place.isFolder) service.ask("example", {});
