// Keeps progress in the browser's storage, as the text of the terminal's progress file.

/** @import { View } from "./view.js" */

const KEY = "retrylab.progress";
/** @type {string | undefined} What storage would not take. Kept here, it outlives a worker that is stopped. */
let unsaved;

/**
 * Merges what is stored with what this tab has done. It keeps trying after a failure, but says so once.
 * @param {View} view
 * @returns {Promise<void>}
 */
export async function syncProgress(view) {
  if (unsaved !== undefined) await view.send({ stored: { text: unsaved } });
  const text = read();
  const store = (await view.send({ stored: { text: text ?? null } }))?.store;
  if (!store) return;
  // Another tab wrote meanwhile.
  if (read() !== text) return syncProgress(view);
  if (text !== undefined && write(store, text)) {
    unsaved = undefined;
    return;
  }
  const warning = "This browser's storage is refused or full, so progress is not being saved. The course's page can download it.";
  if (unsaved === undefined) view.send({ say: { text: warning } });
  unsaved = store.text;
}

/** @param {View} view */
export function followOtherTabs(view) {
  addEventListener("storage", ({ key, newValue }) => {
    if (key === KEY && newValue !== null) syncProgress(view);
  });
}

/** `undefined` if storage is refused. */
function read() {
  try {
    return localStorage.getItem(KEY);
  } catch {
    return undefined;
  }
}

/**
 * Returns whether it could.
 * @param {{ text: string, keepsOld: boolean }} store
 * @param {string | null} old
 */
function write({ text, keepsOld }, old) {
  try {
    if (keepsOld) localStorage.setItem(`${KEY}.damaged`, old ?? "");
    localStorage.setItem(KEY, text);
    return true;
  } catch {
    return false;
  }
}
