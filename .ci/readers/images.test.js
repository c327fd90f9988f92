// gifsicle decodes the recordings.
import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { test } from "node:test";
import { AWKWARD, CRASH, CROWD, DEMO, RACE, exported, run } from "./support.js";

const SOURCES = [DEMO, RACE, CRASH, CROWD, AWKWARD];

test("gifsicle decodes every frame of each recording", () => {
  for (const source of SOURCES) {
    const path = exported(source, "gif");
    const info = run("gifsicle", ["--info", path]);
    assert.match(info, /logical screen 744x456/);
    assert.match(info, /loop forever/);
    const delays = [...info.matchAll(/delay ([\d.]+)s/g)].map(([, seconds]) => Number(seconds));
    assert.ok(delays.length > 10 && delays.every((delay) => delay >= 0.02), delays.join(" "));
    assert.equal(run("sh", ["-c", 'gifsicle --unoptimize "$0" 2>&1 > /dev/null', path]), "");
  }
});

test("the default two-sided recording is under 300 kB", () => {
  assert.ok(statSync(exported(DEMO, "gif")).size < 300_000);
});
