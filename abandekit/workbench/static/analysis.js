// Where the game was won: the graph, the moves that decided it, and putting that into the notes.
import { markInGraphs } from "../../pages/static/board.js";
import { cancelWork, work } from "./api.js";
import { find, make, onClick } from "./dom.js";

/** @typedef {import("./sheet.js").Sheet} Sheet */
/** @typedef {import("./types.js").Game} Game */

/** The moves and the start, on which alone an analysis depends. @param {Game} game */
const playOf = ({ moves, tags }) =>
  JSON.stringify([moves.map((ply) => ply.move), tags.Board, tags.Game, tags.Position]);

export class Analysis {
  /** The game that is being analysed, or was. @type {Game | null} */ subject = null;
  /** @type {import("./types.js").Analysed | null} */ result = null;
  /** The graph of what the game's own comments say. */
  notedGraph = "";

  /** @param {() => Sheet} current */
  constructor(current) {
    this.current = current;
    onClick("#analyse", () => this.#start());
    onClick("#annotate", () => current().edit((game) => Object.assign(game, this.result?.game)));
    find("#graph").addEventListener("click", ({ target }) => {
      const ply = target instanceof Element && target.getAttribute("data-ply");
      if (ply) current().go([Number(ply) - 1]);
    });
  }

  async #start() {
    const { game } = this.current();
    this.subject = game;
    const result = await work("analyse", game, find("#analysing"));
    if (result && this.subject === game) this.result = result;
    this.show();
  }

  forget() {
    cancelWork(find("#analysing"));
    this.subject = this.result = null;
  }

  show(notedGraph = this.notedGraph) {
    const sheet = this.current();
    this.notedGraph = notedGraph;
    if (this.subject && playOf(this.subject) !== playOf(sheet.game)) this.forget();
    // The server draws it from numbers alone.
    find("#graph").innerHTML = this.result?.graph ?? notedGraph;
    markInGraphs(sheet.at.length === 1 ? String(sheet.at[0] + 1) : "");
    const lines = (this.result?.lines ?? []).map(({ text, ply }) =>
      ply
        ? make("button", { type: "button", className: "problem", onclick: () => sheet.go([ply - 1]) }, text)
        : make("p", { className: "key" }, text),
    );
    find("#mistakes").replaceChildren(...lines);
    find("#analyse").hidden = Boolean(this.result) && this.subject === sheet.game;
    // The annotated game would take the place of any notes written since.
    find("#annotate").hidden = !this.result || this.subject !== sheet.game;
  }
}
