// Shows the progress of loading a bundle, or the reason why it cannot start. This runs before the workbench's script.
import { find } from "../../pages/static/board.js";
import { addressOf, EXAMPLE, place, rememberAsLast } from "./places.js";
import { mainWorker, service } from "./service.js";

/** @param {string} why */
function fail(why) {
  document.body.classList.add("failed");
  Object.assign(find("#not-started"), { hidden: false, textContent: why, className: "notice out" });
}

/**
 * The page of the published site that the address names, or that was shown before a reload. It is read here, because
 * the workbench's script replaces the address.
 * @type {string}
 */
export const firstPageOfSite = new URLSearchParams(location.hash.slice(1)).get("site") ?? history.state?.site;

const bar = /** @type {HTMLProgressElement} */ (find("#starting progress"));
find("#not-started").hidden = true;
find('meta[name="abandekit-folder"]').setAttribute("content", place.key);
history.replaceState(history.state, "", location.pathname + addressOf(place) + location.hash);
rememberAsLast();
addEventListener("pointerdown", rememberAsLast);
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
