// Drives the page's controller through seeded random sequences against a real server, without a browser.
// After each it prints the game that the page shows and the text of its file, for test_controller.py to compare.
import { readFileSync } from "node:fs";
import { anyOf, ask, below, Controller, draftStoreOf, folder, isUnsaved, Refusal } from "./controller_setup.mjs";

let losses = 0;
const service = {
  async ask(name, request) {
    const answer = await ask(name, request);
    // Now and then an answer is lost on its way back.
    if (losses && ["act", "save"].includes(name) && !below(losses)) throw new Refusal("No answer", true);
    return answer;
  },
  work: async () => null,
};

const CELLS = ["d4", "d5", "e4", "c3", "c4", "e3", "d3", "b2", "g1"];
const TEXTS = ["d4 ", "e4 c3 ", "d5 x d4 ", "{so} ", "(c4 c3) ", "Black resigns ", "1-0", "hello ", "c4", "? ", "!? "];

function someSteps(controller) {
  const click = { do: "play", value: anyOf(CELLS) };
  const act = (...actions) => actions.forEach((action) => controller.act(action));
  const box = () => controller.state.open.text.slice(controller.state.open.taken);
  anyOf([
    () => act(click),
    () => act(click),
    () => act(click, click),
    () => act(click, { do: "confirm" }),
    () => [...anyOf(TEXTS)].forEach((key) => controller.type(box() + key)),
    () => [...anyOf(TEXTS)].forEach((key) => controller.type(box() + key)),
    () => controller.type(""),
    () => act({ do: "go", value: anyOf(["first", "back", "forward", "last", "enter", "leave"]) }),
    () => act({ do: "way", value: anyOf(["next", "change", "insert", "variation", "explore"]) }),
    () => act({ do: anyOf(["delete", "promote", "discard"]) }),
    () => act({ do: "keep", value: anyOf(["variation", "insert", "change"]) }),
    () => act({ do: "undo" }),
    () => act({ do: "undo" }, { do: "redo" }),
    () => controller.fillIn({ do: "tag", name: "White", value: anyOf(["A", "B", ""]) }),
    () => controller.fillIn({ do: "comment", value: anyOf(["x", "a {b}", ""]) }),
  ])();
}

/**
 * Simulate a reload while actions are waiting. The old controller goes on without saving, to give the expected
 * game.
 */
async function reloaded(controller, kept) {
  const { open } = controller.state;
  const never = new Promise(() => {});
  controller.service = { ask: (name, message) => (name === "save" ? never : service.ask(name, message)) };
  controller.draftStore = draftStoreOf(new Map());
  const next = new Controller(service, draftStoreOf(kept), () => {});
  const isDraft = kept.has(open.id);
  await controller.act({ do: "show" });
  await next.goTo(open.stored ? `file=${open.stored.file}&game=${open.stored.index}` : "new", open.id);
  await next.act({ do: "show" });
  const [before, after] = [open, next.state.open].map(({ view }) => JSON.stringify(view.game));
  if ((isDraft || open.stored) && before !== after) throw new Error(`a reload makes ${after} of ${before}`);
  return next;
}

for (let run = 0; run < 12; run++) {
  const kept = new Map();
  let controller = new Controller(service, draftStoreOf(kept), () => {});
  await controller.goTo(run % 3 ? "new" : `file=${run % 2 ? "shared.csv" : "shared.agn"}&game=2`);
  const first = JSON.stringify(controller.state.open.entry.game);
  const reloads = run % 4 === 1;
  for (let sequence = 0; sequence < 8; sequence++) {
    losses = run % 4 ? 0 : 6;
    for (let count = 1 + below(6); count; count--) {
      someSteps(controller);
      if (!below(2)) await controller.state.open.acting;
    }
    if (reloads) controller = await reloaded(controller, kept);
    const { open } = controller.state;
    controller.act({ do: "show" });
    await controller.flush(open);
    losses = 0;
    await controller.flush(open);
    const { failure, stored, view } = open;
    const text = stored && readFileSync(`${folder}/${stored.file}`, "utf8");
    const unsaved = Boolean(isUnsaved(open) || (kept.size && !open.text.trim() && !view.controls.has_undecided_lines));
    console.log(JSON.stringify({ game: view.game, stored, text, unsaved, failure }));
  }
  const { open } = controller.state;
  while (open.done.length) await controller.act({ do: "undo" });
  await controller.flush(open);
  if (!reloads && JSON.stringify(open.entry.game) !== first) throw new Error("undoing all misses the start");
}
