// Mermaid parses and draws each diagram, and its labels are compared with what was intended.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { after, test } from "node:test";
import { AWKWARD, CRASH, DEMO, KEY, NAMED, RACE, TASKS, TITLE, exported, launch } from "./support.js";

const browser = await launch();
after(() => browser.close());
const page = await browser.newPage();
await page.addScriptTag({ path: createRequire(import.meta.url).resolve("mermaid/dist/mermaid.min.js") });

async function drawn(diagram) {
  return page.evaluate(async (diagram) => {
    await mermaid.parse(diagram);
    document.body.innerHTML = (await mermaid.render("diagram", diagram)).svg;
    const texts = (selector) => [...document.querySelectorAll(selector)].map((text) => text.textContent);
    const lost = document.querySelectorAll("[marker-end*=crosshead]").length;
    return { all: texts("text"), messages: texts(".messageText"), notes: texts(".noteText"), lost };
  }, diagram);
}

const read = (source, format) => readFileSync(exported(source, format), "utf8");

test("the lost reply has its messages in order", async () => {
  const { messages, notes, lost } = await drawn(read(DEMO, "mmd"));
  const words = messages.map((message) => message.split(" · ").at(-1));
  assert.deepEqual(words, ["key-1", "201 (lost)", "key-2", "201", "key-1", "201 (lost)", "key-1", "201"]);
  assert.equal(lost, 2);
  assert.deepEqual(notes.filter((note) => note.startsWith("STORED")), ["STORED 2 ✕ duplicate", "STORED 1 ✓ as intended"]);
});

test("titles and keys come out as they went in", async () => {
  const { all, messages, notes } = await drawn(read(AWKWARD, "mmd"));
  assert.ok(all.includes(TITLE), all.join("\n"));
  assert.ok(messages[0].endsWith(` · ${KEY}`), messages[0]);
  assert.deepEqual(notes.slice(-2), TASKS.map((task, index) => `■ task ${index + 1}  ${task}`));
});

test("the diagram within Markdown is drawn", async () => {
  for (const source of [RACE, CRASH, AWKWARD, ...NAMED]) {
    const [, diagram] = read(source, "md").match(/^```mermaid\n(.*?)^```$/ms);
    assert.ok((await drawn(diagram)).notes.some((note) => note.startsWith("STORED 2")));
  }
});
