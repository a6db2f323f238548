// The first page of an archive site. Everything that it shows follows from the address, such as
// #view=games&player=Club+A&colour=white, so every view can be shared and the browser's Back button works.
import { framesOf, load, make, settings } from "./archive_data.js";
import { find, showFrame } from "./board.js";

/** @typedef {{move: string, label: string, results: number[], games: number[], next: Opening[], row: import("./archive_data.js").Row}} Opening */

const GAMES_PER_PAGE = 50;
const form = /** @type {HTMLFormElement} */ (find("form"));
const fields = /** @type {HTMLInputElement[]} */ ([...form.elements]);
/** @type {{texts: string[], rows: [string, ...number[]][]}} */
const { texts, rows } = await load("index");
const games = rows.map(([address, ...numbers]) => {
  const [white, black, event, date, result, board] = numbers.map((number) => texts[number]);
  return { address, white, black, event, date, result, board, plies: numbers[6], isValid: numbers[7] };
});
/** @param {typeof games} some */
const newestFirst = (some) => some.toSorted((a, b) => Number(a.date < b.date) - Number(a.date > b.date));
const allGames = newestFirst(games);
/** @param {string} text */
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
/** Return a text without accents, and also with its umlauts spelled out: "grun" and "gruen". @param {string} text */
const spellings = (text) => [folded(text), folded(text.normalize().replace(/[äöü]/gi, "$&e"))];
const searchedTexts = texts.map((text) => spellings(text).join(" "));
/** @param {Record<string, string>} values */
const addressOf = (values) => `#${new URLSearchParams(Object.entries(values).filter(([, value]) => value))}`;

/** Return the names that a search means: the whole name if there is one, or else all that contain its words. @param {string} wanted */
function namesFor(wanted) {
  if (wanted && texts.includes(wanted)) return new Set([wanted]);
  const words = wanted.split(/[\s,]+/).map(spellings);
  /** @param {string} text */
  const hasWords = (text) => words.every((forms) => forms.some((form) => text.includes(form)));
  return new Set(texts.filter((_, index) => hasWords(searchedTexts[index])));
}

/** @param {Record<string, string>} query */
function search({ player = "", event = "", colour = "", result = "", from = "", to = "" }) {
  const [players, events] = [namesFor(player), namesFor(event)];
  /** @param {"white" | "black"} side @param {string} won @param {string} lost */
  const playedAs = (side, won, lost) => {
    const wanted = { white: "1–0", draw: "½–½", black: "0–1", none: "", won, lost }[result];
    return (/** @type {(typeof games)[0]} */ game) =>
      (colour || side) === side && players.has(game[side]) && (wanted ?? game.result) === game.result;
  };
  const [asWhite, asBlack] = [playedAs("white", "1–0", "0–1"), playedAs("black", "0–1", "1–0")];
  // A date such as 2026-02 is found if any of its days is in the range.
  /** @param {string} date */
  const isInRange = (date) =>
    date ? date >= from.slice(0, date.length) && (!to || date <= to) : !from && !to;
  return allGames.filter(
    (game) => (asWhite(game) || asBlack(game)) && events.has(game.event) && isInRange(game.date),
  );
}

/** @param {typeof games} found @param {Record<string, string>} query */
function listGames(found, query) {
  const pages = Math.ceil(found.length / GAMES_PER_PAGE);
  const page = Math.max(1, Math.min(pages, Number.parseInt(query.page, 10) || 1));
  const items = found.slice((page - 1) * GAMES_PER_PAGE, page * GAMES_PER_PAGE).map((game) => {
    const remarks = [!game.plies && settings.noMoves, !game.isValid && settings.invalid];
    const details = [game.date, game.event, game.board, ...remarks].filter(Boolean).join(" · ");
    const names = make("span", {}, `${game.white || "?"} – ${game.black || "?"}`);
    const href = `archive/game.html?${game.address}`;
    return make("li", {}, make("a", { href }, names, make("b", {}, game.result), make("small", {}, details)));
  });
  find("#count").textContent = found.length.toLocaleString(document.documentElement.lang);
  find("#games").replaceChildren(...items);
  Object.assign(find("#earlier"), { href: addressOf({ ...query, page: `${page - 1}` }), hidden: page === 1 });
  Object.assign(find("#later"), {
    href: addressOf({ ...query, page: `${page + 1}` }),
    hidden: page >= pages,
  });
}

/** List the events, years or players, each with its number of games. @param {string} view */
function listNames(view) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const { event, date, white, black } of games)
    for (const name of { events: [event], years: [date.slice(0, 4)] }[view] ?? new Set([white, black]))
      if (name) counts.set(name, (counts.get(name) ?? 0) + 1);
  const names = [...counts.keys()].sort(
    new Intl.Collator(document.documentElement.lang, { numeric: true }).compare,
  );
  find("#names").replaceChildren();
  for (const name of names) {
    const href = addressOf(
      view === "years" ? { from: `${name}-01-01`, to: `${name}-12-31` } : { [view.slice(0, -1)]: name },
    );
    find("#names").append(
      make("li", {}, make("a", { href }, name, make("small", {}, `${counts.get(name)}`))),
    );
  }
}

/** @param {Opening} node @returns {number[]} */
const rowsBelow = (node) => [...node.games, ...node.next.flatMap(rowsBelow)];

/** @param {Record<string, string>} query */
async function showOpening(query) {
  const address = location.hash;
  /** @type {{name: string, title: string, kit: number, root: Opening}[]} */
  const trees = await load("openings");
  const tree = trees.find(({ name }) => name === query.board) ?? trees[0];
  const kit = tree && (await load(`board-${tree.kit}`));
  // The reader may have gone on while the files were loading.
  if (address !== location.hash) return;
  find("#tree").hidden = !tree;
  if (!tree) return listGames([], query);
  const path = [tree.root];
  for (const move of query.line?.split(" ") ?? []) {
    const node = path[path.length - 1].next.find((each) => each.move === move);
    find("#absent").hidden = Boolean(node);
    if (!node) break;
    path.push(node);
  }
  /** @param {Opening[]} nodes @param {string} text */
  const linkTo = (nodes, text, board = tree.name) => {
    const line = nodes
      .slice(1)
      .map(({ move }) => move)
      .join(" ");
    return make("a", { href: addressOf({ view: "openings", board, line }) }, text);
  };
  const here = path[path.length - 1];
  showFrame(
    kit,
    framesOf(
      kit,
      path.map(({ row }) => row),
    )[path.length - 1],
  );
  const boards = trees.map(({ name, title }) =>
    Object.assign(linkTo([], title, name), { ariaCurrent: name === tree.name ? "true" : null }),
  );
  find("#boards").replaceChildren(...boards);
  const { start = "" } = find("#line").dataset;
  find("#line").replaceChildren(
    ...path.map(({ label }, depth) => linkTo(path.slice(0, depth + 1), label ?? start)),
  );
  const moves = here.next.map((node) => {
    const figures = [node.results.reduce((sum, count) => sum + count), ...node.results];
    const name = make("td", { className: "name" }, linkTo([...path, node], node.label));
    return make("tr", {}, name, ...figures.map((figure) => make("td", {}, `${figure}`)));
  });
  find("#next").replaceChildren(...moves);
  listGames(newestFirst(rowsBelow(here).map((row) => games[row])), query);
}

async function showAddress() {
  const query = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const view = ["events", "years", "players", "openings"].includes(query.view) ? query.view : "games";
  for (const part of document.querySelectorAll("[data-view]"))
    part.toggleAttribute("hidden", !part.matches(`[data-view~="${view}"]`));
  for (const link of find("nav").querySelectorAll("a"))
    link.ariaCurrent = link.hash === `#view=${view}` ? "page" : null;
  find("#absent").hidden = true;
  // A choice such as "as White" means nothing until a player is named.
  for (const option of form.querySelectorAll("option")) {
    option.disabled = "needsPlayer" in option.dataset && !query.player;
    const { name } = /** @type {HTMLSelectElement} */ (option.parentElement);
    if (option.disabled && query[name] === option.value) query[name] = "";
  }
  // Setting a date field that is half typed would clear it.
  for (const field of fields)
    if (field.value !== (query[field.name] ?? "")) field.value = query[field.name] ?? "";
  if (view === "openings") await showOpening(query);
  else if (view === "games") listGames(search(query), query);
  else listNames(view);
}

/** The field that was changed last. Typing on in it adds no further steps to the history. @type {EventTarget | null} */
let edited = null;
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", ({ target }) => {
  const address = addressOf(Object.fromEntries(fields.map(({ name, value }) => [name, value])));
  history[target === edited ? "replaceState" : "pushState"](null, "", address);
  edited = target;
  showAddress();
});
addEventListener("hashchange", () => {
  edited = null;
  showAddress();
});
for (const id of ["#earlier", "#later"])
  find(id).addEventListener("click", () => find("#count").scrollIntoView());
find("#names").addEventListener("click", () => scrollTo(0, 0));
await showAddress();
