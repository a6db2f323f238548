// What the scripts that drive the page's controller share: the controller, a real server, and seeded random numbers.
import { readFileSync } from "node:fs";

const [address, folderPath, script] = process.argv.slice(2);
const source = readFileSync(script, "utf8");
export const { Controller, Refusal, isUnsaved } = await import(`data:text/javascript,${encodeURIComponent(source)}`);
export const folder = folderPath;

let seed = 1;
export const below = (limit) => {
  seed = (seed * 48271) % 2147483647;
  return seed % limit;
};
export const anyOf = (items) => items[below(items.length)];

export async function ask(name, request) {
  const response = await fetch(`${address}api/${name}`, { method: "POST", body: JSON.stringify(request) });
  const answer = await response.json();
  if (response.status >= 500) throw new Error(`${name} failed`);
  if (!response.ok) throw new Refusal(answer.error);
  return answer;
}

export const draftStoreOf = (kept) => ({
  put: (key, value) => Boolean(value ? kept.set(key, JSON.stringify(value)) : kept.delete(key) || true),
  all: () => Object.fromEntries([...kept].map(([key, text]) => [key, JSON.parse(text)])),
});
