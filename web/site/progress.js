// Keeps progress in the browser's storage, as the text of the terminal's progress file.

/** @import { View } from "./view.js" */

const KEY = "retrylab.progress";
let hasFailed = false;

/**
 * Merges what is stored with what this tab has done. It keeps trying after a failure, but says so once.
 * @param {View} view
 */
export async function syncProgress(view) {
  try {
    const text = localStorage.getItem(KEY);
    const store = (await view.send({ stored: { text } }))?.store;
    if (!store) return;
    // Another tab wrote meanwhile.
    if (localStorage.getItem(KEY) !== text) return await syncProgress(view);
    if (store.keepsOld) localStorage.setItem(`${KEY}.damaged`, text ?? "");
    localStorage.setItem(KEY, store.text);
  } catch {
    const text = "This browser's storage is refused or full, so progress is not being saved. The course's page can download it.";
    if (!hasFailed) view.send({ say: { text } });
    hasFailed = true;
  }
}

/** @param {View} view */
export function followOtherTabs(view) {
  addEventListener("storage", ({ key, newValue }) => {
    if (key === KEY && newValue !== null) syncProgress(view);
  });
}
