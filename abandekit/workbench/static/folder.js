// The folder at a glance: its games, the standings, adding files, and publishing.
import { ask, MILLISECONDS_BETWEEN_LOOKS, work } from "./api.js";
import { counted, dialog, find, input, make, onClick, pairing, sentence, tell } from "./dom.js";
import { drafts, dropDraft } from "./drafts.js";
import { editText } from "./text-editor.js";

/** @typedef {import("./types.js").Listed} Listed */

/** @type {import("./types.js").Overview | null} */ let overview = null;

/** One look at a time, so that no older answer replaces a newer one. @type {Promise<unknown>} */
let looking = Promise.resolve();

/** The folder as it is now. It is read again only if a file has changed. */
export function look() {
  const next = looking.then(async () => {
    const changed = await ask("folder", { query: { stamp: overview?.stamp ?? "" } });
    overview = changed ?? overview;
    if (!overview) throw new Error("the first look always has an answer");
    if (changed) show(overview);
    return overview;
  });
  looking = next.catch(() => {});
  return next;
}

/** @param {import("./types.js").Overview} seen */
export function showFolder(seen) {
  document.title = `${seen.title} · abandekit`;
  showRemarks(seen);
  find("#folder").hidden = false;
}

/** @param {import("./types.js").Overview} seen */
function show(seen) {
  const { games } = seen;
  const tally = ["valid", "doubtful", "invalid"].map(
    (state) => `${games.filter((game) => game.state === state).length} ${state}`,
  );
  find("#folder h1").textContent = seen.title;
  find("#tally").textContent = games.length
    ? `${counted(games.length, "game")}: ${tally.filter((text) => text[0] !== "0").join(", ")}`
    : "";
  find("#empty").hidden = games.length > 0;
  for (const id of ["#glance", "#publish"]) find(id).hidden = !games.length;
  find("#open-site").hidden = !seen.has_site;
  find("#players").replaceChildren(...[...seen.players, "bye"].map((name) => new Option(name, name)));
  find("#events").replaceChildren(...seen.events.map((name) => new Option(name, name)));
  find("#standings").replaceChildren(...seen.standings.flatMap(standingsTable));
  showRemarks(seen);
  showGames();
}

/** @param {import("./types.js").Overview} seen */
function showRemarks(seen) {
  /** @param {string} label @param {() => unknown} onclick */
  const button = (label, onclick) => make("button", { type: "button", onclick }, label);
  const unsaved = drafts().map(({ id, game }) => {
    const discard = () => {
      if (confirm("Discard these changes? They are in no file.")) dropDraft(id);
      showRemarks(seen);
    };
    const link = make(
      "a",
      { href: `#draft=${id}` },
      `${pairing(game.tags)}, ${counted(game.moves.length, "move")}`,
    );
    return make(
      "p",
      { className: "notice out" },
      "Not saved yet, and kept in this browser: ",
      link,
      " ",
      button("Discard", discard),
    );
  });
  const remarks = seen.remarks.map(({ file, text }) =>
    file
      ? make(
          "p",
          { className: "notice out" },
          `${file}: ${text}. `,
          button("Edit its text", () => editText(file)),
        )
      : make("p", { className: "notice" }, sentence(text)),
  );
  const warnings = seen.warnings.map((warning) => make("p", { className: "notice" }, sentence(warning)));
  const all = [...remarks, ...warnings];
  const more =
    all.length > 4
      ? [make("details", {}, make("summary", {}, `${all.length - 3} more remarks`), ...all.splice(3))]
      : [];
  find("#remarks").replaceChildren(...unsaved, ...all, ...more);
}

/** Without case or accents. @param {string} text */
const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

function showGames() {
  const wanted = plain(input("#search").value).trim();
  const words = wanted.split(/\s+/);
  /** @param {Listed} game */
  const texts = (game) => [game.section, game.file, game.state, ...Object.values(game.tags)].map(plain);
  const games = (overview?.games ?? []).filter(
    (game) => !input("#only-faulty").checked || game.state !== "valid",
  );
  // Words that stand together, as in a name, come before words that are scattered.
  const together = games.filter((game) => texts(game).some((text) => text.includes(wanted)));
  const found = together.length
    ? together
    : games.filter((game) => words.every((word) => texts(game).some((text) => text.includes(word))));
  const rows = found.flatMap((game, index) => [
    ...(game.section === found[index - 1]?.section ? [] : [make("h2", {}, game.section)]),
    gameRow(game),
  ]);
  find("#games").replaceChildren(
    ...(rows.length ? rows : [make("p", { className: "key" }, "No game fits.")]),
  );
}

/** @param {Listed} game */
function gameRow({ file, index, tags, outcome, state, remark }) {
  return make(
    "a",
    {
      className: "game",
      href: `#${new URLSearchParams({ file, game: String(index) })}`,
      title: `${file}, game ${index}`,
    },
    make("span", {}, pairing(tags)),
    make("span", { className: "outcome" }, outcome),
    make("span", { className: `state ${state}` }, state),
    ...(remark ? [make("small", {}, sentence(remark))] : []),
  );
}

/** @param {import("./types.js").Table} table */
function standingsTable({ group, headings, rows }) {
  const kinds = ["", "name", "points"];
  const head = [["#", "Rank"], ["Player", "Player"], ...headings].map(([text, title], column) =>
    make("th", { title, scope: "col", className: column === 1 ? "name" : "" }, text),
  );
  const body = rows.map((row) =>
    make("tr", {}, ...row.map((text, column) => make("td", { className: kinds[column] ?? "" }, text))),
  );
  return [
    ...(group ? [make("h3", {}, group)] : []),
    make("table", {}, make("thead", {}, make("tr", {}, ...head)), make("tbody", {}, ...body)),
  ];
}

/** One that is refused does not stop the others. @param {Blob[]} files */
async function add(files) {
  const said = [];
  let hasFailed = false;
  for (const body of files) {
    const name = body instanceof File ? body.name : "";
    tell(`Adding ${name || "the text"}…`, true);
    try {
      const { file, games } = await ask("files", { query: { name }, body });
      said.push(`Added ${counted(games, "game")} as ${file}.`);
    } catch (error) {
      said.push(`${name || "The text"} was not added: ${/** @type {Error} */ (error).message}.`);
      hasFailed = true;
    }
  }
  tell(said.join("\n"), hasFailed);
  await look();
}

async function publish() {
  const result = await work("publish", {}, find("#publishing"));
  if (!result) return;
  find("#open-site").hidden = false;
  const uncounted = result.left_out ? ` It marks ${counted(result.left_out, "record")} as not counted.` : "";
  tell(`The site is in the folder "site", ready to be copied to any web server.${uncounted}`);
}

for (const id of ["#search", "#only-faulty"]) find(id).addEventListener("input", showGames);
onClick("#publish", publish);
onClick("#add", () => {
  dialog("#adding").returnValue = "";
  dialog("#adding").showModal();
});
find("#files").addEventListener("change", () => {
  const files = [...(input("#files").files ?? [])];
  input("#files").value = "";
  dialog("#adding").close();
  add(files);
});
find("#adding").addEventListener("close", () => {
  const text = input("#pasted").value;
  if (dialog("#adding").returnValue === "add" && text.trim()) add([new Blob([text])]);
});
document.addEventListener("paste", ({ clipboardData, target }) => {
  if (
    find("#folder").hidden ||
    !clipboardData ||
    (target instanceof Element && target.closest("input, textarea"))
  )
    return;
  const text = clipboardData.getData("text/plain");
  // A spreadsheet puts a picture of the cells beside their text.
  if (text.trim()) add([new Blob([text])]);
  else if (clipboardData.files.length) add([...clipboardData.files]);
});
document.addEventListener("dragover", (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dropping");
});
document.addEventListener("dragleave", () => document.body.classList.remove("dropping"));
document.addEventListener("drop", (event) => {
  document.body.classList.remove("dropping");
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  add([...event.dataTransfer.files]);
});
setInterval(() => {
  if (!find("#folder").hidden && !document.hidden) look().catch((error) => tell(error.message));
}, MILLISECONDS_BETWEEN_LOOKS);
