// The address says what is shown: the folder, #new, #draft=ID, or #file=NAME&game=N.
import { ask, Refusal } from "./api.js";
import { find, onClick, tell } from "./dom.js";
import { drafts } from "./drafts.js";
import { closeEditor, openEditor } from "./editor.js";
import { setVariant } from "./fields.js";
import { look, openFolder } from "./folder.js";
import { Sheet } from "./sheet.js";

/** The game that was open last. The next one is likely of the same event, round and board. @type {Sheet | null} */
let previous = null;

/** @param {import("./types.js").Overview} overview */
function newGame(overview) {
  const like = previous?.game.tags ?? overview.games.findLast((game) => game.tags.Round)?.tags ?? {};
  const shared = { Event: like.Event ?? overview.events[0], Date: like.Date, Round: like.Round };
  const tags = Object.fromEntries(Object.entries(shared).filter(([, value]) => value));
  if (overview.variant) setVariant(tags, overview.variant);
  return new Sheet({
    id: crypto.randomUUID(),
    game: { tags, closing: {}, comment: "", moves: [] },
    stored: null,
  });
}

/** What this browser has kept of a game comes before its file. @param {URLSearchParams} address */
async function storedGame(address) {
  const [file, index] = [address.get("file"), Number(address.get("game"))];
  const draft = drafts().find(
    ({ id, stored }) => id === address.get("draft") || (stored?.file === file && stored.index === index),
  );
  if (draft) return Object.assign(new Sheet(draft), { isSaved: false });
  if (!file) return null;
  const { game, stored, problems } = await ask("game", { query: { file, index } });
  return Object.assign(new Sheet({ id: crypto.randomUUID(), game, stored }), { fileProblems: problems });
}

async function followAddress() {
  const hash = location.hash;
  const address = new URLSearchParams(hash.slice(1));
  await closeEditor();
  if (!address.size) return openFolder();
  const overview = await look();
  const sheet = (await storedGame(address)) ?? newGame(overview);
  if (hash !== location.hash) return;
  previous = sheet;
  find("#folder").hidden = true;
  scrollTo(0, 0);
  const opening = openEditor(sheet, overview.games);
  if (!sheet.isSaved) sheet.saveSoon(0);
  await opening;
}

async function navigate() {
  try {
    await followAddress();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    tell(error.message, true);
    if (find("#editor").hidden) find("#folder").hidden = false;
  }
}

addEventListener("hashchange", navigate);
addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  tell(event.reason.message, true);
});
onClick("#message button", () => find("#message").toggleAttribute("hidden", true));
navigate();
