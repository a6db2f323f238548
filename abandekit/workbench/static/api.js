// Asking the server.

export const MILLISECONDS_BETWEEN_LOOKS = 2000;

export class Refusal extends Error {
  /**
   * @param {number} status 0 if the server did not answer.
   * @param {{error: string} & Record<string, any>} answer
   */
  constructor(status, answer) {
    super(answer.error);
    this.status = status;
    this.answer = answer;
  }
}

/**
 * A GET, or with a body a POST. Throws a Refusal.
 * @param {string} name
 * @param {{query?: object, body?: object, signal?: AbortSignal}} [options]
 */
export async function request(name, { query = {}, body, signal } = {}) {
  const address = `api/${name}?${new URLSearchParams(Object.entries(query))}`;
  const posted =
    body instanceof Blob
      ? { body }
      : { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
  const response = await fetch(address, body ? { method: "POST", signal, ...posted } : { signal }).catch(
    (error) => {
      throw signal?.aborted
        ? error
        : new Refusal(0, { error: "the workbench does not answer; it may have been stopped" });
    },
  );
  if (response.ok) return response;
  throw new Refusal(response.status, await response.json().catch(() => ({ error: response.statusText })));
}

/**
 * @param {string} name
 * @param {Parameters<typeof request>[1]} [options]
 */
export const ask = async (name, options) => (await request(name, options)).json();

/** What ends the work that each box shows. @type {Map<HTMLElement, () => void>} */
const endings = new Map();

/** @param {HTMLElement} box */
export const cancelWork = (box) => endings.get(box)?.();

/**
 * Have long work done, while `box` shows its progress and a button to cancel it. Null if it was cancelled.
 * @param {string} name
 * @param {object} body
 * @param {HTMLElement} box
 */
export async function work(name, body, box) {
  const [bar, cancel] = [box.querySelector("progress"), box.querySelector("button")];
  cancelWork(box);
  const controller = new AbortController();
  const finish = () => {
    controller.abort();
    box.hidden = true;
  };
  endings.set(box, finish);
  cancel?.addEventListener("click", finish, { signal: controller.signal });
  bar?.removeAttribute("value");
  box.hidden = false;
  try {
    for await (const message of messages(await request(name, { body, signal: controller.signal }))) {
      if (message.error) throw new Refusal(422, message);
      if (message.result) return message.result;
      if (message.total && bar) bar.value = message.done / message.total;
    }
    throw new Refusal(0, { error: "the workbench stopped before the work was done" });
  } catch (error) {
    if (controller.signal.aborted) return null;
    throw error;
  } finally {
    if (!controller.signal.aborted) finish();
  }
}

/** Each line of the answer is JSON. @param {Response} response */
async function* messages(response) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let piece = await reader?.read(); piece && !piece.done; piece = await reader?.read()) {
    const lines = (rest + piece.value).split("\n");
    rest = lines.pop() ?? "";
    yield* lines.map((line) => JSON.parse(line));
  }
}
