// GitHub's Markdown parser and MkDocs each read a document, and Chromium says what text it came to.
import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { AWKWARD, NAMED, TITLE, exported, folder, launch, run } from "./support.js";

const browser = await launch();
after(() => browser.close());
const page = await browser.newPage();

/** @type {Record<string, (path: string) => string>} */
const READERS = {
  "cmark-gfm": (path) => run("cmark-gfm", ["--unsafe", "-e", "table", "-e", "strikethrough", "-e", "autolink", path]),
  MkDocs: (path) => {
    mkdirSync(join(folder, "docs"), { recursive: true });
    copyFileSync(path, join(folder, "docs/index.md"));
    writeFileSync(join(folder, "mkdocs.yml"), "site_name: Figures\n");
    run("mkdocs", ["build", "--quiet", "--config-file", join(folder, "mkdocs.yml")]);
    return readFileSync(join(folder, "site/index.html"), "utf8");
  },
};

/**
 * The text of the heading and of each cell.
 * @param {string} html
 */
function texts(html) {
  return page.evaluate((html) => {
    const document = new DOMParser().parseFromString(html, "text/html");
    return [...(document.querySelector("[role=main]") ?? document).querySelectorAll("h1, td")].map((it) => it.textContent);
  }, html);
}

for (const [name, read] of Object.entries(READERS)) {
  test(`${name} shows users' text as it was typed, with nothing for GitHub to link`, async () => {
    const shown = await texts(read(exported(AWKWARD, "md")));
    assert.doesNotMatch(shown.join("\n"), /[#@]\w/);
    const visible = shown.map((text) => text.replaceAll("\u2060", ""));
    assert.equal(visible[0], TITLE);
    for (const text of ["</script><img src=x> ``` | $$x$", "style a:#f00; 🌱 &amp; #lt; *x*"]) {
      assert.ok(visible.some((cell) => cell.includes(text)), `${text} is not in ${visible.join("\n")}`);
    }

    const incident = (await texts(read(exported(NAMED[0], "md")))).join("\n");
    assert.match(incident, /Order 1042, \$80/);
    assert.doesNotMatch(incident, /\\/);
  });
}
