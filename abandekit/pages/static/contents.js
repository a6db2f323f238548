// Starts the viewer, and lets the reader go from one game or puzzle of the page to another.
//
// Only one game is in the page at a time. The address names it, as in #game-2 or #game-2-ply-16. A page with only
// one game has addresses such as #ply-16.
import { closest, find } from "./board.js";
import { createViewer, setAddress } from "./viewer.js";

const contents = document.querySelector("#contents");
const list = contents?.querySelector("select");
contents?.remove();
const waiting = [...document.querySelectorAll("template")].map((template) => find("main", template.content));
const games = [find("main"), ...waiting];
/** @param {HTMLElement} game */
const copyOf = (game) => document.importNode(game, true);

let opened = -1;
let closing = new AbortController();
/** @type {ReturnType<typeof createViewer> | null} */
let viewer = null;

/** Put a fresh copy of the game with this index into the page. @param {number} index */
function openGame(index) {
  const focused = document.activeElement;
  closing.abort();
  [opened, closing] = [index, new AbortController()];
  find("main").replaceWith(copyOf(games[index]));
  if (contents && list) {
    find("header").prepend(contents);
    list.selectedIndex = index;
    for (const button of contents.querySelectorAll("button"))
      button.ariaDisabled = String(!games[index + Number(button.dataset.turn)]);
    if (focused instanceof HTMLElement && contents.contains(focused)) focused.focus();
  }
  const prefix = contents ? `game-${index + 1}-` : "";
  viewer = document.querySelector("#game") && createViewer(prefix, closing.signal);
}

/** Show the game and the ply that an address such as `#game-2-ply-16` names. @param {string} address */
function showAddress(address) {
  const [, number = "1", ply = ""] = address.match(/^#(?:game-(\d+)-?)?(.*)/) ?? [];
  const index = games[Number(number) - 1] ? Number(number) - 1 : 0;
  if (index !== opened) openGame(index);
  viewer?.showPly(ply);
}

/** Go to the game with this index, if there is such a game. @param {number} index */
function turnTo(index) {
  if (!games[index]) return;
  setAddress(`game-${index + 1}`);
  showAddress(`#game-${index + 1}`);
  scrollTo(0, 0);
}

list?.addEventListener("change", () => turnTo(list.selectedIndex));
document.addEventListener("click", (event) => {
  const button = closest(event, "[data-turn]");
  if (button) turnTo(opened + Number(button.getAttribute("data-turn")));
  // The button below a solved puzzle has left the page, so a reader with a keyboard goes on from the new board.
  if (button?.id === "onward" && !event.detail) document.getElementById("board")?.focus();
});

/** The other games, which are in the page only while it is printed. @type {HTMLElement[]} */
let printed = [];
addEventListener("beforeprint", () => {
  viewer?.beforePrint();
  const [earlier, later] = [games.slice(0, opened).map(copyOf), games.slice(opened + 1).map(copyOf)];
  const main = find("main");
  main.before(...earlier);
  main.after(...later);
  printed = [...earlier, ...later];
});
addEventListener("afterprint", () => {
  for (const game of printed) game.remove();
  viewer?.afterPrint();
});
history.scrollRestoration = "manual";
addEventListener("hashchange", () => showAddress(location.hash));
showAddress(location.hash);
