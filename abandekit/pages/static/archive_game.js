// Fills the viewer of an archive site with the game that the address names, as in game.html?0123456789abcdef#ply-12.
import { framesOf, load, make, settings } from "./archive_data.js";
import { find } from "./board.js";
import { createViewer } from "./viewer.js";

/**
 * A game without annotations has `texts`, the printed plies. Any other game has `html`, its list of moves, and
 * `links`, with each position's id and the targets of the navigation actions.
 * @typedef {{leads: number[], most: number, meaning: string, marks: [number, string][], proven: number[]}} Graph
 * @typedef {{kit: number, rows: import("./archive_data.js").Row[], graph: Graph, leadLabels: string[], texts?: string[], html?: string, links?: [string, ...number[]][]}} Moves
 * @typedef {{title: string, players: Record<string, string>, occasion: string, outcome: string, notices: string[][], notes: string, moves: Moves | null, agn: string}} Game
 */

/** Go to the game of a link that was made before the game's moves or tags were corrected. @param {string} address */
async function followCorrection(address) {
  /** @type {{rows: [string][]}} */
  const { rows } = await load("index");
  for (const start of [8, 0]) {
    const found = rows.filter(([other]) => other.slice(start, start + 8) === address.slice(start, start + 8));
    if (found.length === 1 && found[0][0] !== address)
      return location.replace(`?${found[0][0]}${location.hash}`);
  }
  find("#absent").hidden = false;
}

/** Fill the blank graph of templates/parts.html. @param {Element} figure @param {Moves} moves */
function fillGraph(figure, { graph: { leads, most, meaning, marks, proven }, leadLabels }) {
  if (leads.length <= 6) return figure.remove();
  const [svg, top] = [find("svg", figure), most + 1];
  svg.setAttribute("viewBox", `0 ${-top} ${leads.length} ${2 * top}`);
  find(".lead", svg).setAttribute("d", `M0 ${top}${leads.map((lead) => `V${-lead}h1`).join("")}V${top}`);
  find(".level", svg).setAttribute("d", `M0 0H${leads.length}`);
  find(".proven", svg).setAttribute("d", proven.map((ply) => `M${ply} ${top}h1`).join(""));
  const blank = find("rect", svg);
  for (const [ply, label] of leadLabels.entries()) {
    const column = svg.appendChild(document.importNode(blank, true));
    for (const [name, value] of Object.entries({ "data-ply": ply, x: ply, y: -top, height: 2 * top }))
      column.setAttribute(name, String(value));
    find("title", column).textContent = label;
  }
  blank.remove();
  const signs = marks.map(([ply, mark]) =>
    make("span", { style: `left: ${(100 * (ply + 0.5)) / leads.length}%` }, mark),
  );
  if (signs.length) svg.after(make("div", { className: "marks", ariaHidden: "true" }, ...signs));
  find("b", figure).after(meaning);
}

/** @param {Game} game @param {Moves} moves */
async function showMoves(game, moves) {
  const kit = await load(`board-${moves.kit}`);
  const end = moves.rows.length - 1;
  const nodes = framesOf(kit, moves.rows).map((frame, ply) => {
    const inOneLine = [`ply-${ply}`, 0, Math.max(0, ply - 1), Math.min(end, ply + 1), end, ply, ply];
    const [id, first, back, forward, last, enter, leave] = moves.links?.[ply] ?? inOneLine;
    return { id, frame, status: moves.rows[ply][6], first, back, forward, last, enter, leave };
  });
  const list = find("#moves");
  list.insertAdjacentHTML("beforebegin", game.notes);
  list.innerHTML = moves.html ?? "";
  for (const [index, text] of moves.texts?.entries() ?? []) {
    const link = make("a", { href: "#" }, text);
    link.dataset.of = `ply-${index + 1}`;
    list.append(make("span", { className: "turn" }, link), " ");
  }
  list.append(make("p", { className: "ending" }, game.outcome));
  for (const figure of document.querySelectorAll(".graph")) fillGraph(figure, moves);
  for (const [side, name] of Object.entries(game.players))
    find(`.seat[data-side="${side.toLowerCase()}"] .name`).textContent = name;
  find("#game").textContent = JSON.stringify({ opening: 0, kit, nodes, words: { ...settings } });
  find("main").className = "viewer";
  find(".play").hidden = find(".text").hidden = false;
  const viewer = createViewer("", new AbortController().signal);
  addEventListener("hashchange", () => viewer.showPly(location.hash.slice(1)));
  addEventListener("beforeprint", viewer.beforePrint);
  addEventListener("afterprint", viewer.afterPrint);
  viewer.showPly(location.hash.slice(1));
}

/** @param {string} address */
async function showGame(address) {
  const file = Number.parseInt(address.slice(4, 12), 16) % Number(settings.files) || 0;
  /** @type {Game | undefined} */
  const game = (await load(`games-${file}`))[address];
  if (!game) return followCorrection(address);
  document.title = `${game.title} · ${document.title}`;
  find("h1").textContent = game.title;
  find(".outcome").textContent = game.outcome;
  find("#occasion").textContent = (game.outcome && game.occasion && " · ") + game.occasion;
  find("header").append(...game.notices.map(([className, text]) => make("p", { className }, text)));
  const href = URL.createObjectURL(new Blob([game.agn]));
  Object.assign(find("#download"), { href, download: `game-${address}.agn`, hidden: !game.agn });
  if (game.moves) await showMoves(game, game.moves);
  else find("header").insertAdjacentHTML("afterend", game.notes);
}

await showGame(location.search.match(/^\?([0-9a-f-]*)/)?.[1] ?? "");
