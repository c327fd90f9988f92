// Other programs draw each figure, and their pixels are compared with Chromium's.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { PNG } from "pngjs";
import { CRASH, CROWD, DEMO, NAMED, exported, folder, launch, run } from "./support.js";

const SOURCES = [
  DEMO,
  [...CRASH, "--theme", "dark"],
  [...CROWD, "--theme", "light"],
  [...NAMED[1], "--layout", "stacked"],
];

/** @type {Record<string, (svg: string, source: string[]) => Buffer>} */
const RENDERERS = {
  "retrylab's own PNG": (_, source) => readFileSync(exported(source, "png")),
  librsvg: (svg) => run("rsvg-convert", [svg], "buffer"),
  CairoSVG: (svg) => run("cairosvg", [svg, "--format", "png"], "buffer"),
  LibreOffice: (svg) => {
    const profile = `-env:UserInstallation=${pathToFileURL(join(folder, "libreoffice"))}`;
    run("soffice", [profile, "--headless", "--convert-to", "png", "--outdir", folder, svg]);
    return readFileSync(svg.replace(/svg$/, "png"));
  },
};

const browser = await launch();
after(() => browser.close());

/** @typedef {{ x: number, y: number, width: number, height: number }} Box */

/**
 * Chromium's picture of a figure, and the place and colour of each piece of its text.
 * @param {string} svg
 */
async function reference(svg) {
  const page = await browser.newPage({ colorScheme: "light", viewport: { width: 1600, height: 2400 } });
  await page.goto(pathToFileURL(svg).href);
  const { width, height, texts } = await page.evaluate(() => {
    const { width, height } = document.documentElement.viewBox.baseVal;
    const pieces = [...document.querySelectorAll("text, tspan")].filter((it) => !it.children.length);
    const texts = pieces.filter((it) => it.textContent.trim().length > 2).map((it) => ({
      words: it.textContent,
      box: it.getBoundingClientRect().toJSON(),
      ink: getComputedStyle(it).fill.match(/\d+/g).map(Number),
    }));
    return { width, height, texts };
  });
  return { image: PNG.sync.read(await page.screenshot({ clip: { x: 0, y: 0, width, height } })), texts };
}

/**
 * The colours in a box of a figure, in an image that has `scale` pixels for each of the figure's.
 * @param {PNG} image
 * @param {number} scale
 * @param {Box} box
 */
function colours(image, scale, { x, y, width, height }) {
  const found = [];
  for (let row = Math.round(y * scale); row < (y + height) * scale; row++) {
    for (let column = Math.round(x * scale); column < (x + width) * scale; column++) {
      const start = 4 * (row * image.width + column);
      found.push(image.data.subarray(start, start + 3));
    }
  }
  return found;
}

const distance = (a, b) => Math.max(...[0, 1, 2].map((channel) => Math.abs(a[channel] - b[channel])));
const mean = (all) => [0, 1, 2].map((channel) => all.reduce((sum, colour) => sum + colour[channel], 0) / all.length);

const figures = [];
for (const source of SOURCES) {
  const svg = exported(source, "svg");
  figures.push({ source, svg, ...(await reference(svg)) });
}

for (const [name, render] of Object.entries(RENDERERS)) {
  test(`${name} draws what Chromium draws`, () => {
    for (const { source, svg, image, texts } of figures) {
      const theirs = PNG.sync.read(render(svg, source));
      const scale = theirs.width / image.width;
      assert.ok(Math.abs(theirs.height - image.height * scale) <= 2, `${source[0]} has another shape`);

      assert.ok(texts.length > 20);
      for (const { words, box, ink } of texts) {
        const pixels = colours(theirs, scale, box);
        const inked = pixels.filter((colour) => distance(colour, ink) < 70).length / pixels.length;
        assert.ok(inked > 0.01 && inked < 0.6, `${source[0]}: "${words}" fills ${inked} of its box`);
      }
      // Fonts differ, so shapes are compared in squares that are larger than a letter.
      for (let y = 8; y + 48 < image.height; y += 40) {
        for (let x = 8; x + 48 < image.width; x += 40) {
          const square = { x, y, width: 40, height: 40 };
          const apart = distance(mean(colours(image, 1, square)), mean(colours(theirs, scale, square)));
          assert.ok(apart < 45, `${source[0]} differs by ${apart} at ${x},${y}`);
        }
      }
    }
  });
}
