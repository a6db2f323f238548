// Shows the published site inside the page, from the files in memory.
//
// The names of the site's files contain players' names, so the browser must never request them. Each page of the site
// is therefore put into a frame as text, and its links are changed to the workbench's address with `#site=PATH`.
// Browsers do not send that part of an address, even if a link is opened in a new tab.
import { find } from "../../pages/static/board.js";
import { controller, saveAs } from "../../workbench/static/main.js";
import { dialog } from "../../workbench/static/view.js";
import { store } from "./service.js";
import { firstPageOfSite } from "./start.js";

// Links are resolved against this address, which stands for the event's folder.
const FOLDER = "file:///";
const HOME = "site/index.html";
const POLICY =
  "default-src 'none'; script-src 'unsafe-inline' blob:; style-src 'unsafe-inline'; img-src data:";
const panel = dialog("#site");

/** @param {string} target */
const addressOf = (target) => new URL(`#${new URLSearchParams({ site: target })}`, location.href).href;

/**
 * Return a frame that shows a page of the site. See also site_frame.js.
 * @param {Uint8Array} content @param {URL} address
 */
function frameFor(content, address) {
  const page = new DOMParser().parseFromString(new TextDecoder().decode(content), "text/html");
  for (const link of page.querySelectorAll("a[href]")) {
    const target = new URL(link.getAttribute("href") ?? "", address).href.replace(FOLDER, "");
    link.setAttribute("data-site", target);
    link.setAttribute("href", addressOf(target));
  }
  const script = Object.assign(page.createElement("script"), { text: find("#site-frame").textContent });
  Object.assign(script.dataset, { path: address.pathname.slice(1), hash: address.hash });
  page.head.prepend(
    Object.assign(page.createElement("meta"), { httpEquiv: "Content-Security-Policy", content: POLICY }),
    script,
  );
  for (const module of page.querySelectorAll("script[type=module]")) module.setAttribute("type", "waiting");
  const frame = Object.assign(document.createElement("iframe"), { title: page.title });
  // The sandbox gives the site a separate origin, so that its scripts cannot reach the stored games.
  frame.sandbox.add("allow-scripts");
  frame.srcdoc = `<!doctype html>${page.documentElement.outerHTML}`;
  return frame;
}

/**
 * Show a page of the site, such as `site/index.html#standings`, or download any other file of the site.
 * Return whether a page is shown.
 * @param {string} target
 */
function show(target) {
  const address = new URL(target, FOLDER);
  const path = decodeURIComponent(address.pathname.slice(1));
  const content = path.startsWith("site/") && store.files.get(path);
  if (!content) controller.showMessage("The published site has no such page. Publish the site again.");
  else if (path.endsWith(".html")) {
    const frame = frameFor(content, address);
    find("#site-page").replaceChildren(frame);
    if (!panel.open) panel.showModal();
    frame.focus();
    return true;
  } else {
    const characters = Array.from(content, (byte) => String.fromCharCode(byte));
    saveAs({ name: path.slice(path.lastIndexOf("/") + 1), content: btoa(characters.join("")) });
  }
  return false;
}

/** Follow a link, and add the new page to the browser's history for the Back button. @param {string} target */
function follow(target) {
  if (show(target)) history.pushState({ site: target }, "");
}

addEventListener("message", ({ source, data }) => {
  if (source && source === panel.querySelector("iframe")?.contentWindow) follow(String(data));
});
addEventListener("popstate", ({ state }) => (state?.site ? show(state.site) : panel.close()));
panel.addEventListener("close", () => {
  if (panel.open) return;
  find("#site-page").replaceChildren();
  if (history.state?.site) history.pushState(null, "");
});
find("#open-site").setAttribute("href", addressOf(HOME));
find("#open-site").textContent = "Open the site";
find("#open-site").addEventListener("click", (event) => {
  event.preventDefault();
  controller.showMessage("");
  follow(HOME);
});
if (firstPageOfSite) controller.look().then(() => follow(firstPageOfSite));
