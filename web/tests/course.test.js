import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { Learner } from "./learner.js";
import { DESKTOP, PHONE, Tab, browser, native, scratch, visitor } from "./support.js";

after(() => browser.close());

/** @param {string[]} args */
const lessonsOf = (...args) => JSON.parse(native("lessons", "progress", "--json", ...args)).lessons;
const links = [
  ...lessonsOf().map(({ id }) => `/learn/${id}`),
  ...lessonsOf("puzzles").map(({ id }) => `/puzzles/${id}`),
];
const learner = new Learner();

test("every challenge shows its solution", async (t) => {
  const tab = await Tab.open(await visitor(t, PHONE));
  for (const link of links) await learner.crib(tab, link);
});

for (const [name, device] of Object.entries({ phone: PHONE, desktop: DESKTOP })) {
  test(`every lesson and puzzle is completed on a ${name}, and the terminal agrees`, async (t) => {
    const tab = await Tab.open(await visitor(t, device));
    await tab.audit();
    // Every screen must fit. Axe is slow, and reads the first of each kind.
    const audited = new Set();
    const look = (kind) => (audited.has(kind) ? tab.fits() : audited.add(kind) && tab.audit());
    for (const link of links) await learner.solve(tab, link, look);
    await tab.audit();
    await tab.go("/learn/reference");
    await tab.audit();

    await tab.go("/");
    await tab.sees(`${lessonsOf().length} of ${lessonsOf().length} done`);
    writeFileSync(join(scratch, "progress.json"), await tab.download("Download progress"));
    assert.deepEqual([...lessonsOf(), ...lessonsOf("puzzles")].filter(({ status }) => status !== "done"), []);
    t.diagnostic(`${links.length} lessons and puzzles, with ${audited.size} kinds of screen`);
  });

  test(`the exam of a seed has the terminal's answers on a ${name}`, async (t) => {
    const tab = await Tab.open(await visitor(t, { ...device, reducedMotion: "reduce" }), "/exam/7");
    for (const { count, answer } of JSON.parse(native("exam", "--seed", "7", "--key", "--json")).questions) {
      if (count) await tab.page.getByLabel("Your answer").fill(String(answer));
      await tab.fits();
      await tab.click(tab.page.locator(".prompt button").nth(count ? 0 : answer - 1));
      // The run may have ended already.
      await tab.button("Skip to the answer").evaluateAll((buttons) => buttons[0]?.click());
      await tab.sees("Right:", "#feedback");
      await tab.click(tab.page.locator(".prompt button"));
    }
    await tab.sees("10 of 10");
    await tab.audit();
  });
}
