// Finding one's way among a game's lines.

/** @typedef {import("./types.js").Path} Path */
/** @typedef {import("./types.js").Line} Line */

/** The line that holds the ply at `at`. @param {Line} game @param {Path} at */
export function lineAt(game, at) {
  let line = game;
  for (let step = 0; step + 1 < at.length; step += 2) line = line.moves[at[step]].variations[at[step + 1]];
  return line;
}

/** The ply's index in its own line. @param {Path} at */
export const indexAt = (at) => at[at.length - 1];

/** @param {Path} at @param {number} index */
export const withIndex = (at, index) => [...at.slice(0, -1), index];

/** @param {Line} game @param {Path} at @returns {import("./types.js").Ply | undefined} */
export const plyAt = (game, at) => lineAt(game, at).moves[indexAt(at)];

/** How many plies lead to the position after `at`. @param {Path} at */
export const pliesTo = (at) => at.reduce((sum, index, step) => (step % 2 ? sum : sum + index), 1);

/** One step back, which leaves a variation at its first move. @param {Path} at @returns {Path} */
export function before(at) {
  if (indexAt(at) > 0 || at.length === 1) return withIndex(at, Math.max(-1, indexAt(at) - 1));
  return before(at.slice(0, -2));
}

/** The first alternative to the ply or, from a variation, the next one. @param {Line} game @param {Path} at @returns {Path} */
export function alternative(game, at) {
  if (plyAt(game, at)?.variations[0]?.moves.length) return [...at, 0, 0];
  if (at.length === 1) return at;
  const [branch, number] = [at.slice(0, -2), at[at.length - 2]];
  return plyAt(game, branch)?.variations[number + 1]?.moves.length ? [...branch, number + 1, 0] : at;
}

/** `7.` or `7...` for a slot: 2n and 2n + 1 are the plies of move n, and 1 is the initiative. @param {number} slot */
export function moveNumber(slot, resuming = true) {
  if (slot % 2 === 0) return `${slot / 2}.`;
  return resuming && slot > 1 ? `${(slot - 1) / 2}...` : "";
}
