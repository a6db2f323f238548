// Small helpers for the page. Text is only ever set as text.
import { find } from "../../pages/static/board.js";

export { find };

/** @param {string} selector */
export const input = (selector) => /** @type {HTMLInputElement} */ (find(selector));
/** @param {string} selector */
export const dialog = (selector) => /** @type {HTMLDialogElement} */ (find(selector));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * @param {string} selector
 * @param {() => unknown} action
 */
export function onClick(selector, action) {
  find(selector).addEventListener("click", () => action());
}

let hiding = 0;

/**
 * Tell the user something. What went wrong stays until it is dismissed.
 * @param {string} text
 */
export function tell(text, stays = false) {
  const box = find("#message");
  find("span", box).textContent = sentence(text);
  box.hidden = false;
  clearTimeout(hiding);
  if (!stays) hiding = setTimeout(() => box.toggleAttribute("hidden", true), 6000);
}

/** The library's messages begin in lower case, unless with a file's name. @param {string} text */
export const sentence = (text) =>
  /^\S*[./]\w/.test(text) ? text : text.charAt(0).toUpperCase() + text.slice(1);

/** @param {number} number @param {string} noun */
export const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

/** @param {Record<string, string>} tags */
export const pairing = (tags) => `${tags.White || "?"} – ${tags.Black || "?"}`;
