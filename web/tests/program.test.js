// The learner's own JavaScript, in the sandbox's editor.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { createServer } from "node:http";
import { after, test } from "node:test";
import { DESKTOP, Tab, browser, inRepository, visitor } from "./support.js";

after(() => browser.close());

const example = (name) => readFileSync(inRepository(`tests/programs/${name}`), "utf8");

async function openExample(context, name) {
  const tab = await Tab.open(context, "/play");
  const file = { name: "scenario.toml", mimeType: "text/plain", buffer: Buffer.from(example(`${name}/scenario.toml`)) };
  await tab.page.locator("input[type=file]").setInputFiles(file);
  await tab.page.locator("#title", { hasNotText: "lossy link" }).waitFor();
  // A scenario that needs a program opens the editor itself.
  for (const summary of await tab.page.locator(".program:not([open]) summary").all()) await tab.click(summary);
  return tab;
}

/** Runs a program, and waits for a notice that matches. */
async function run(tab, code, notice) {
  await tab.page.locator("textarea").fill(code);
  await tab.page.locator("textarea").press("Control+Enter");
  await tab.page.locator(".toast p", { hasText: notice }).waitFor();
}

test("each example gets its verdict", { timeout: 600_000 }, async (t) => {
  const context = await visitor(t);
  let checked = 0;
  for (const name of readdirSync(inRepository("tests/programs"))) {
    for (const file of readdirSync(inRepository(`tests/programs/${name}`)).filter((it) => it.endsWith(".js"))) {
      const [code, tab] = [example(`${name}/${file}`), await openExample(context, name)];
      await run(tab, code, "program.js running");
      await tab.click("Break it");
      const verdict = code.split("\n")[0].slice(3);
      const said = await tab.page.locator(".toast p", { hasText: /[Bb]roken/ }).textContent();
      assert.match(said, verdict === "holds" ? /^Not broken/ : verdict.startsWith("0") ? /^Broken with no fault/ : /^Broken by [\w-]+:/, file);
      if (verdict !== "holds") await tab.page.locator("#run", { hasText: /See line \d+/ }).waitFor();
      await tab.page.close();
      checked += 1;
    }
  }
  assert.equal(checked, 12);
});

test("each exercise's starter fails, and its solution passes", { timeout: 900_000 }, async (t) => {
  const tab = await Tab.open(await visitor(t), "/exercises");
  const { page } = tab;
  for (let number = 1; number <= 16; number += 1) {
    await page.locator("header .help", { hasText: /Exercise \d+ of 16/ }).waitFor();
    await tab.click("Check it");
    await page.locator("#feedback", { hasText: "Not yet." }).waitFor();
    await tab.click("Show a solution");
    await page.locator("textarea").fill(await page.locator(".solution").textContent());
    await page.locator("textarea").press("Control+Enter");
    await page.locator("#feedback", { hasText: "Passed." }).waitFor();
    await tab.click("Go on");
    // The tenth is the checkout, which ends the core.
    if (number === 10) await tab.click(page.getByRole("link", { name: /^Exercises/ }));
  }
  await tab.reload();
  await tab.sees(/16 of 16 passed/, "main");
});

test("the text outlives a reload, and opening the page runs none of it", async (t) => {
  const tab = await openExample(await visitor(t), "retry");
  await run(tab, example("retry/right.js"), "program.js running");
  await tab.reload();
  assert.equal(await tab.page.locator("textarea").inputValue(), example("retry/right.js"));
  assert.equal(await tab.page.locator("iframe").count(), 0);
});

test("a bad program gets its line, and reaches neither the network nor storage", async (t) => {
  let requests = 0;
  const server = createServer((_, response) => response.end(String((requests += 1))));
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  // A refused request is logged as an error, which `visitor` would not allow.
  const context = await browser.newContext(DESKTOP);
  t.after(() => Promise.all([context.close(), server.close()]));
  const [tab, url] = [await openExample(context, "retry"), `http://127.0.0.1:${server.address().port}/`];
  const handle = (body) => `async function handle(job) {\n${body}\n}`;
  await run(tab, handle("if (x ==) {}"), /program\.js:2: SyntaxError/);
  await run(tab, handle("\nwhile (true) {}"), /program\.js:3: the program was stopped/);
  await run(tab, handle(`await fetch("${url}");`), /program\.js:2: a program cannot use the network/);
  await run(tab, handle("localStorage.clear();"), /program\.js:2: ReferenceError/);
  await run(tab, handle(`try { importScripts("${url}"); } catch { try { indexedDB.open("a"); } catch { both(); } }`), /both is not defined/);
  assert.equal(requests, 0);
});
