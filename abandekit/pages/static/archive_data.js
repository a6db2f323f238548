// Loads and unpacks the data of an archive site, which pages/archive_site.py and pages/packed_games.py make.
import { find } from "./board.js";

/**
 * One position: the changed cells such as "d4:BW d5:", the shapes under and over the stacks, the first letter of the
 * side to move, the score, the pieces in hand, the status text and the clocks.
 * @typedef {[string, number[], number[], string, number[], number[] | null, string, Record<string, string>?]} Row
 * @typedef {import("./board.js").Kit & {stacks: Record<string, number>, order: string[], inHand: string}} SharedKit
 */

export const settings = find("main").dataset;
/** @type {Map<string, unknown>} */
const loaded = new Map();
Object.assign(globalThis, { archiveData: loaded.set.bind(loaded) });

/** Return the data of a file such as "index". A script element also works in a local folder. @param {string} name @returns {Promise<any>} */
export async function load(name) {
  if (!loaded.has(name)) {
    const src = `${settings.folder}${name}.js?${settings.edition}`;
    await new Promise((done) => document.head.append(make("script", { src, onload: done, onerror: done })));
  }
  find("#failed").hidden = loaded.has(name);
  if (!loaded.has(name)) throw new Error(`cannot load ${name}.js`);
  return loaded.get(name);
}

/** Return a new element. Strings among its children stay text. @param {string} tag @param {object} properties @param {(Node | string)[]} children */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** Return the frame of each row. The shapes of the frames are added to the kit. @param {SharedKit} kit @param {Row[]} rows */
export function framesOf(kit, rows) {
  /** @type {Record<string, string>} */
  const stacks = {};
  /** @param {number[]} parts */
  const joined = (parts) => kit.shapes.push(parts.map((part) => kit.shapes[part]).join("")) - 1;
  return rows.map(([changes, under, over, turn, score, hands, , clocks]) => {
    Object.assign(stacks, Object.fromEntries(changes.split(" ").map((change) => change.split(":"))));
    const cells = kit.order.filter((cell) => stacks[cell]);
    return /** @type {import("./board.js").Frame} */ ({
      under: joined(under),
      stacks: cells.map((cell) => `${cell}:${stacks[cell]}:${kit.stacks[stacks[cell]]}`).join(" "),
      over: joined(over),
      turn: { w: "white", b: "black" }[turn] ?? null,
      score,
      hands: hands?.map((count) => kit.inHand.replace("{count}", String(count))),
      clocks,
    });
  });
}
