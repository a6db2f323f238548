// Plays a user who points at moves and edits them, while another program changes the file.
// A simple model keeps what the user meant. After each step, the file's main line must be exactly that of the model.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { anyOf, ask, below, Controller, draftStoreOf, folder } from "./controller_setup.mjs";

const FILE = `${folder}/game.json`;
const OPENING = ["d4", "d5", "e4", "c3", "b2", "e3", "c4", "b4", "d3", "d2"];
const counts = {};
let controller, plies, selected, mode, unused, round;

const open = () => controller.state.open;
const box = () => open().text.slice(open().taken);
const firstLegal = () => Object.values(Object.values(open().view.choices?.moves ?? {})[0] ?? {})[0];
const service = { ask, work: async (name) => (name === "evaluate" ? { best: firstLegal() } : null) };

function writeFile() {
  const moves = plies.map(({ move, comment }) => (comment ? { move, comment } : move));
  writeFileSync(FILE, JSON.stringify({ tags: { White: "A", Black: "B", Round: String(round) }, moves }));
}

/** Wait until the controller is idle, and has noticed any change of the file. */
async function settle() {
  for (let count = 0; count < 2; count++) {
    await controller.flush(open());
    await controller.tick();
  }
}

async function type(text) {
  for (const key of text) await controller.type(key === "\b" ? box().slice(0, -1) : box() + key);
}

/** Change the round, or insert or delete a move that is not the selected move, as another tab would. */
async function changeFromOutside() {
  const index = below(plies.length);
  const change = anyOf(["round", "insert", "delete"]);
  if (change === "insert") plies.splice(index, 0, { move: unused.pop(), comment: "" });
  else if (change === "delete" && plies[index] !== selected && plies.length > 3) plies.splice(index, 1);
  else round++;
  writeFile();
  await settle();
}

/** Press a button one to three times. It must do the same each time. */
async function press(way) {
  for (let count = 1 + below(3); count; count--) await controller.act({ do: "way", value: way });
  mode = way;
}

const steps = {
  async select() {
    const ply = anyOf(plies);
    await controller.act({ do: "go", value: `ply-${plies.indexOf(ply) + 1}` });
    [selected, mode] = [ply, ply === selected ? mode : "next"];
  },
  pressChange: () => press("change"),
  pressInsert: () => press("insert"),
  pressEscape: () => press("next"),
  changeFromOutside,
  backspace: () => type(`${anyOf(["", "c", "c5", "White"])}\b\b\b\b\b\b`),
  async typeMove() {
    const ply = { move: unused.pop(), comment: "" };
    await type(`${ply.move[0]}x\b`);
    if (!below(3)) await changeFromOutside();
    await type(`${ply.move.slice(1)} \b\b`);
    const index = plies.indexOf(selected);
    if (mode === "insert") return plies.splice(index, 0, ply);
    if (mode === "change") selected.move = ply.move;
    else if (index === plies.length - 1) selected = plies[plies.push(ply) - 1];
    else await controller.act({ do: "discard" });
    mode = "next";
  },
  async comment() {
    const text = `note ${below(1000)}`;
    controller.fillIn({ do: "comment", value: text.slice(0, 2) });
    if (!below(2)) await changeFromOutside();
    controller.fillIn({ do: "comment", value: text });
    selected.comment = text;
    await steps.select();
  },
  async delete() {
    const index = plies.indexOf(selected);
    if (index < 1) return;
    await controller.act({ do: "delete" });
    plies.splice(index, 1);
    [selected, mode] = [plies[index - 1], "next"];
  },
  async whatIf() {
    await controller.act({ do: "go", value: "first" });
    await press(anyOf(["try", "explore"]));
    await controller.act({ do: "play", value: "g4" });
    await settle();
    const end = open().view.ply;
    if (!below(2)) await changeFromOutside();
    for (const value of ["back", "forward"]) await controller.act({ do: "go", value });
    assert.match(end, /-v1-/);
    assert.match(open().view.ply, /-v1-/);
    await controller.act({ do: "comment", value: "only a try" });
    await check("whatIf");
    await controller.act({ do: "discard" });
    [selected, mode] = [null, "next"];
    await steps.select();
  },
};

async function check(step) {
  await controller.act({ do: "show" });
  await settle();
  const game = JSON.parse(readFileSync(FILE, "utf8"));
  const inFile = game.moves.map((ply) => (ply.move ? { comment: "", ...ply } : { move: ply, comment: "" }));
  assert.deepEqual([step, inFile, game.tags.Round], [step, plies, String(round)]);
}

for (let run = 0; run < 4; run++) {
  plies = OPENING.map((move) => ({ move, comment: "" }));
  [selected, mode, round] = [plies.at(-1), "next", 1];
  // Every move is different, so that an edit of the wrong move cannot go unnoticed.
  unused = [..."abcdef"].flatMap((row) => [1, 2, 3, 4].flatMap((a) => [1, 2, 3].map((b) => `${row}${a}-g${b}`)));
  writeFile();
  controller = new Controller(service, draftStoreOf(new Map()), () => {});
  await controller.goTo("file=game.json&game=1");
  for (let count = 0; count < 30; count++) {
    const step = anyOf([...Object.keys(steps), "select", "typeMove"]);
    await steps[step]();
    await check(step);
    assert.equal(open().view.ply, `ply-${plies.indexOf(selected) + 1}`, `the selection after ${step}`);
    counts[step] = (counts[step] ?? 0) + 1;
  }
}
console.log(JSON.stringify(counts));
