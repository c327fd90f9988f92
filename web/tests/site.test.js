import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { answer } from "./learner.js";
import { DESKTOP, PHONE, Tab, browser, compressedSize, inRepository, native, scratch, serve, visitor } from "./support.js";

after(() => browser.close());

const STILL = { ...DESKTOP, reducedMotion: "reduce" };

/** @param {string} text */
const linkTo = (text) => `/play?${new URLSearchParams({ scenario: text, step: "9" })}`;

/**
 * Answers the first question of a lesson, which is then begun.
 * @param {Tab} tab
 * @param {string} lesson
 */
async function begin(tab, lesson) {
  await tab.go(`/learn/${lesson}`);
  await answer(tab);
  await tab.go("/");
}

/** @param {Tab} tab */
const begun = (tab) => tab.page.locator(".parts .status .caution");

test("the site is at most 800 kB compressed", (t) => {
  const bytes = compressedSize();
  t.diagnostic(`${bytes} bytes`);
  assert.ok(bytes <= 800_000, `it is ${bytes} bytes`);
});

test("the first screen plays the lost reply, and its toggle mends it", async (t) => {
  const tab = await Tab.open(await visitor(t));
  await tab.button("Pause").waitFor();
  await tab.sees("STORED 2");
  await tab.click(tab.page.getByRole("radio", { name: "before the loop" }));
  await tab.button("Play").waitFor();
  await tab.sees("STORED 1");
});

for (const [name, device] of Object.entries({ phone: PHONE, desktop: STILL })) {
  test(`the sandbox takes a fault, a second side, a check and a sweep on a ${name}`, async (t) => {
    const tab = await Tab.open(await visitor(t, device), "/play/lost-reply");
    await tab.sees("STORED 2");
    await tab.click(tab.page.locator(".target").first());
    await tab.audit();
    await tab.click(/^none /);
    await tab.sees("STORED 1", "#run");
    await tab.click(/^Break /);
    await tab.button("Play it").waitFor();
    await tab.sees("STORED 2", "#run");
    await tab.click("Add a side B");
    await tab.audit();
    await tab.page.getByLabel("lose reply, side B").first().selectOption("5%");
    await tab.click("Many seeds");
    await tab.sees("95% interval");
    await tab.audit();
    await tab.page.keyboard.press("Escape");
    for (const [link, sight] of [["/play/checkout", "STORED"], ["/play/herd?b.client.jitter=full", "STORED"]]) {
      await tab.go(link);
      await tab.sees(sight);
      await tab.audit();
    }
  });
}

test("a downloaded figure is the native program's", async (t) => {
  const tab = await Tab.open(await visitor(t), "/play/lost-reply?b.client.key=per-call");
  const expected = native("export", "lost-reply", "--versus", "client.key=per-call", "--format", "svg", "-o", "-");
  assert.equal(await tab.download("Download .svg"), expected);
});

test("a moment's link opens it again, and Back leads through the pages", async (t) => {
  const context = await visitor(t, STILL);
  const tab = await Tab.open(context);
  await tab.click(tab.page.getByRole("link", { name: "Where the key is made" }));
  assert.equal(tab.link, "/learn/key-placement");
  await tab.click("Open in the sandbox");
  await tab.page.getByLabel("attempts", { exact: true }).first().selectOption("5");
  await tab.page.getByLabel("Step", { exact: true }).fill("3");
  await tab.page.waitForURL(/step=3$/);
  const other = await Tab.open(context, tab.link);
  await other.page.locator('.picture[data-step="3"]').waitFor();
  assert.equal(await other.page.locator("#run").innerText(), await tab.page.locator("#run").innerText());

  await tab.page.goBack();
  await tab.sees("How many tasks will be stored?");
  await tab.page.goBack();
  await tab.sees("The course");
  await tab.page.goForward();
  await tab.sees("How many tasks will be stored?");
});

test("a lesson is worked with the keyboard alone", async (t) => {
  const tab = await Tab.open(await visitor(t, STILL), "/learn/key-placement");
  const press = async (...keys) => {
    for (const key of keys) await tab.page.keyboard.press(key).then(() => tab.settle());
  };
  const tabTo = async (selector) => {
    for (let presses = 0; !(await tab.page.locator(`:is(${selector}):focus`).count()); presses += 1) {
      assert.ok(presses < 30, `Tab never reaches ${selector}`);
      await press("Tab");
    }
  };
  await tabTo(".prompt input");
  await press("2", "Enter");
  await tab.sees("Right:", "#feedback:focus");
  await press("Enter");
  await tabTo(".dials input");
  await press("ArrowLeft");
  await press("Enter");
  await tab.sees("Solved:", "#feedback:focus");
});

test("two tabs keep each other's progress, and it outlives them", async (t) => {
  const context = await visitor(t, STILL);
  const [one, other] = [await Tab.open(context), await Tab.open(context)];
  await begin(one, "key-placement");
  await begin(other, "error-after-write");
  for (const tab of [one, other, await Tab.open(context)]) await begun(tab).nth(1).waitFor();
});

test("the terminal's progress comes in, and goes back whole", async (t) => {
  const tab = await Tab.open(await visitor(t));
  const file = inRepository("tests/released/ed5eaf2/home/progress.json");
  await tab.page.getByLabel("Add progress from a file").setInputFiles(file);
  await tab.sees("shown", ".parts");
  const [sent, back] = [readFileSync(file, "utf8"), await tab.download("Download progress")].map((it) => JSON.parse(it));
  assert.deepEqual(back.courses, sent.courses);
});

for (const method of ["getItem", "setItem"]) {
  test(`if storage's ${method} fails, the page says so and goes on, even past a stop`, async (t) => {
    const context = await visitor(t, STILL);
    await context.addInitScript((method) => {
      Storage.prototype[method] = () => {
        throw new DOMException("refused");
      };
    }, method);
    const tab = await Tab.open(context);
    await tab.go("/learn/key-placement");
    await answer(tab);
    await tab.sees("progress is not being saved");
    await stopLongWork(tab);
    await tab.go("/");
    await begun(tab).waitFor();
    assert.match(await tab.download("Download progress"), /key-placement/);
  });
}

/**
 * No search is long on every machine, so this one is kept from its worker.
 * @param {Tab} tab
 */
async function stopLongWork(tab) {
  await tab.go("/play/storm");
  await tab.page.evaluate(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (message) {
      if (message !== '"work"') post.call(this, message);
    };
  });
  await tab.button("Break it").click();
  await tab.click("Stop");
  await tab.sees("Stopped.");
}

test("long work is stopped, and leaves the run as it was", async (t) => {
  const tab = await Tab.open(await visitor(t, STILL));
  await stopLongWork(tab);
  assert.match(tab.link, /^\/play\/storm/);
  await tab.page.locator(".charts").waitFor();
});

test("a stranger's text stays text, and input past a limit is refused", async (t) => {
  const tab = await Tab.open(await visitor(t, PHONE), linkTo(readFileSync(inRepository("tests/exports/awkward.toml"), "utf8")));
  await tab.sees("</script><img src=x>");
  assert.equal(await tab.page.locator("main :is(img, script, i)").count(), 0);
  await tab.fits();
  await tab.go(linkTo("[[operations]]\ncount = 1000001"));
  await tab.sees("1,000,000", ".toast");
  await tab.go(linkTo(native("scenarios", "race")).slice(0, 60));
  await tab.sees("cut short", ".toast");
  await tab.drop("large.toml", "#".repeat(5 << 20));
  await tab.sees("the limit for", ".toast");
  await tab.drop("typo.toml", "[client]\nkey = 'percall?'");
  await tab.sees("typo.toml:2", ".toast");
});

test("a team's lessons follow the course", async (t) => {
  const [site, lessons] = [join(scratch, "site"), join(scratch, "our lessons")];
  native("lessons", "new", lessons);
  writeFileSync(join(lessons, "README.md"), "Not a lesson.");
  execFileSync(inRepository("web/build"), [site, "--lessons", lessons], { stdio: "pipe" });
  const address = await serve(site);
  const tab = await Tab.open(await visitor(t, STILL, [address]), "/", address);
  const [{ id, title }] = JSON.parse(native("lessons", "progress", lessons, "--json")).lessons;
  await tab.click(tab.page.getByRole("link", { name: title }));
  assert.equal(tab.link, `/learn/${id}`);
  await tab.sees(title);
});
