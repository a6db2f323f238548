// A file's own text, for faults that lie outside the moves and tags.
import { ask } from "./api.js";
import { dialog, find, input, sentence } from "./dom.js";

/** @param {string} file */
export async function editText(file) {
  const { text, version } = await ask("text", { query: { file } });
  const [box, refusal] = [dialog("#text-editor"), find("#text-editor .notice")];
  find("h2", box).textContent = file;
  input("#text-editor textarea").value = text;
  refusal.hidden = true;
  find(".main", box).onclick = async () => {
    try {
      await ask("text", { body: { file, version, text: input("#text-editor textarea").value } });
      location.reload();
    } catch (error) {
      Object.assign(refusal, { hidden: false, textContent: sentence(/** @type {Error} */ (error).message) });
    }
  };
  box.showModal();
}
