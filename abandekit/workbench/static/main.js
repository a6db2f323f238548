// The address says what is shown: the folder, #new, #draft=ID, or #file=NAME&game=N.
import { ask, Refusal } from "./api.js";
import { find, onClick, tell } from "./dom.js";
import { drafts, dropDraft } from "./drafts.js";
import { closeEditor, openEditor } from "./editor.js";
import { setVariant } from "./fields.js";
import { look, showFolder } from "./folder.js";
import { Sheet } from "./sheet.js";

/** The game that was open last. The next one is likely of the same event, round and board. @type {Sheet | null} */
let previous = null;

/** @param {import("./types.js").Overview} overview */
function newGame(overview) {
  const like = previous?.game.tags ?? overview.games.findLast((game) => game.tags.Round)?.tags ?? {};
  const shared = { Event: like.Event ?? overview.events[0], Date: like.Date, Round: like.Round };
  const tags = Object.fromEntries(Object.entries(shared).filter(([, value]) => value));
  if (overview.variant) setVariant(tags, overview.variant);
  return new Sheet({ game: { tags, closing: {}, comment: "", moves: [] }, stored: null });
}

/**
 * What this tab had not saved before a reload comes before the file. The editor leaves that in the history.
 * @param {URLSearchParams} address
 */
async function storedGame(address) {
  const [file, index] = [address.get("file"), Number(address.get("game"))];
  const draft = drafts().find(({ id }) => id === (history.state?.draft ?? address.get("draft")));
  if (draft) {
    const sheet = new Sheet(draft);
    sheet.saveSoon(0);
    if (sheet.isKept) dropDraft(draft.id);
    return sheet;
  }
  if (!file) return null;
  const answer = await ask("game", { query: { file, index } });
  const isAsLeft = history.state?.version === answer.stored.version;
  const sheet = new Sheet({ ...answer, filled: isAsLeft ? history.state.filled : [] });
  sheet.takePlace(answer);
  return sheet;
}

/** The address may change again while this waits, and only the last change counts. */
let changes = 0;

async function followAddress() {
  const change = ++changes;
  const address = new URLSearchParams(location.hash.slice(1));
  await closeEditor();
  const overview = await look();
  if (change !== changes) return;
  if (!address.size) return showFolder(overview);
  const sheet = (await storedGame(address)) ?? newGame(overview);
  if (change !== changes) return sheet.close();
  previous = sheet;
  find("#folder").hidden = true;
  scrollTo(0, 0);
  await openEditor(sheet, overview.games);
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
