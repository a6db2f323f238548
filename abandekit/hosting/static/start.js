// Starting a bundle's page: its progress, and why it fails if it does. This runs before the workbench's own script.
import { find } from "../../pages/static/board.js";
import { EXAMPLE, place } from "./places.js";
import { quick, service } from "./service.js";

/** @param {string} why */
function fail(why) {
  document.body.classList.add("failed");
  Object.assign(find("#not-started"), { hidden: false, textContent: why, className: "notice out" });
}

const bar = /** @type {HTMLProgressElement} */ (find("#starting progress"));
find("#not-started").hidden = true;
find('meta[name="abandekit-folder"]').setAttribute("content", place.address);
quick.onLoading = (bytes) => {
  bar.value += bytes;
};
quick.ready.catch(({ message }) => fail(`${message}. If a reload does not help, tell the site's webmaster.`));
if (!isSecureContext)
  fail("This page needs an address that begins with https://, as browsers otherwise keep no files.");
if (place.name === EXAMPLE && !place.isFolder) service.ask("example", {});
