import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { PHONE, Tab, browser, inRepository, native, visitor } from "./support.js";

after(() => browser.close());

test("each case gives the native program's trace, byte for byte", async (t) => {
  const folder = inRepository("tests/cases");
  const cases = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".toml"));
  assert.ok(cases.length > 100);
  const tab = await Tab.open(await visitor(t, PHONE));
  for (const name of cases) {
    // Chromium allows ten downloads a second.
    const pause = setTimeout(120);
    await tab.go("/puzzles");
    await tab.drop("case.toml", readFileSync(join(folder, name)));
    const trace = await tab.download("Download .json");
    await tab.fits();
    assert.ok(trace === native("export", join(folder, name), "--format", "json", "-o", "-"), `${name} differs`);
    await pause;
  }
  t.diagnostic(`${cases.length} cases`);
});
