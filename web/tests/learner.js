// A learner who works through lessons by clicking. It knows only what the page has shown it.
import assert from "node:assert/strict";

/** @import { Tab } from "./support.js" */
/** @typedef {{ dials: Record<string, string>, moves: string[] }} Solution */

/** Runs in a page: which step it is at, what that waits for, and what else it shows. */
function readStep() {
  const has = (selector) => document.querySelector(selector) !== null;
  const waits = { number: ".prompt form", choice: ".prompt .choices", dials: ".dials", workers: "#board button" };
  const prompt = Object.keys(waits).find((name) => has(waits[name])) ?? document.querySelector(".prompt button")?.textContent;
  const parts = [".charts", ".ledger", ".listing", ".pair", "#board", ".lesson table", "#feedback.good", "#feedback.bad"];
  return { id: document.querySelector("#title").dataset.focus, prompt, kind: [prompt, ...parts.filter(has)].join(" ") };
}

/** Runs in a page. The dials show a solution only while it is being checked, so they are watched. */
function watchDials() {
  globalThis.readDials = () =>
    Object.fromEntries(
      [...document.querySelectorAll(".dials fieldset")].map((dial) => {
        const chosen = dial.querySelector("option:checked, input:checked + span");
        return [dial.querySelector("legend b").textContent, chosen.textContent];
      }),
    );
  const note = () => document.querySelector(".dials") && (globalThis.lastDials = globalThis.readDials());
  new MutationObserver(note).observe(document.body, { subtree: true, childList: true, attributes: true });
}

/** Runs in a page: the workers' moves, from the numbers beside their lines. A number that is missing was a wait. */
function readMoves() {
  const moves = [];
  document.querySelectorAll("#board .listing").forEach((listing, worker) => {
    for (const number of listing.querySelectorAll(".letter")) {
      const crash = number.parentElement.textContent.includes("CRASH") ? "crash " : "";
      moves[number.textContent - 1] = crash + "ab"[worker];
    }
  });
  return Array.from(moves, (move) => move ?? "wait");
}

export class Learner {
  /** @type {Map<string, Solution>} By lesson and step. */
  #solutions = new Map();

  /**
   * Goes through a lesson asking for each solution, and remembers them.
   * @param {Tab} tab
   * @param {string} link
   */
  async crib(tab, link) {
    await this.#walk(tab, link, async (step) => {
      await tab.click("Show the solution");
      await tab.sees("Solution:", "#feedback");
      const [dials, moves] = [await tab.page.evaluate(() => globalThis.lastDials), await tab.page.evaluate(readMoves)];
      this.#solutions.set(step, { dials, moves });
    });
  }

  /**
   * Goes through a lesson that it has cribbed, and solves each challenge with the controls.
   * @param {Tab} tab
   * @param {string} link
   * @param {(kind: string) => Promise<void>} onScreen
   */
  async solve(tab, link, onScreen) {
    const solve = async (step, prompt) => {
      const { dials, moves } = this.#solutions.get(step);
      if (prompt === "dials") await turnDials(tab, dials);
      else for (const move of moves) await tab.click(tab.page.locator(`#board button[value="${move}" i]`));
      await tab.sees("Solved:", "#feedback");
    };
    await this.#walk(tab, link, solve, onScreen);
  }

  async #walk(tab, link, onChallenge, onScreen) {
    if (tab.link !== link) await tab.go(link);
    if (await tab.page.evaluate(() => !globalThis.readDials)) await tab.page.evaluate(watchDials);
    for (let turns = 0; (await tab.page.evaluate(() => location.hash)) === `#${link}`; turns += 1) {
      const { id, prompt, kind } = await tab.page.evaluate(readStep);
      assert.ok(turns < 200, `${link} is stuck at ${kind}`);
      await onScreen?.(kind);
      if (prompt === "dials" || prompt === "workers") await onChallenge(`${link} ${id}`, prompt);
      else await answer(tab);
    }
  }
}

/**
 * Gives any prediction, or goes on.
 * @param {Tab} tab
 */
export async function answer(tab) {
  const field = tab.page.getByLabel("Your answer");
  if (await field.count()) await field.fill("2");
  await tab.click(tab.page.locator(".prompt button").first());
}

/**
 * One dial may bring others into view, so they are read again after each.
 * @param {Tab} tab
 * @param {Record<string, string>} wanted
 */
async function turnDials(tab, wanted) {
  for (let turns = 0; turns < 50; turns += 1) {
    const dials = Object.entries(await tab.page.evaluate(() => globalThis.readDials()));
    const position = dials.findIndex(([label, value]) => label in wanted && wanted[label] !== value);
    if (position < 0) break;
    const [dial, label] = [tab.page.locator(".dials fieldset").nth(position), wanted[dials[position][0]]];
    if (await dial.locator("select").count()) await dial.locator("select").selectOption({ label });
    else await dial.getByRole("radio", { name: label, exact: true }).click();
    await tab.settle();
  }
  await tab.click("Check");
}
