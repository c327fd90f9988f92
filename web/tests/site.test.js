import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { DESKTOP, PHONE, Tab, browser, inRepository, native, visitor } from "./support.js";

after(() => browser.close());

const STILL = { ...DESKTOP, reducedMotion: "reduce" };

/** @param {string} text */
const linkTo = (text) => `/play?${new URLSearchParams({ scenario: text, step: "9" })}`;

test("the first screen loses a reply, moves the key and leads to lesson 1", async (t) => {
  const tab = await Tab.open(await visitor(t, PHONE));
  await tab.click(tab.page.getByRole("link", { name: /lose the reply/i }));
  await tab.sees("STORED 2");
  await tab.click(/add a key/i);
  await tab.button(/move the marked line/i).waitFor();
  await tab.fits();
  await tab.audit();
  await tab.page.keyboard.press("ArrowUp");
  await tab.sees("idempotency");
  await tab.sees("STORED 1");
  await tab.click(/start the first lesson/i);
  assert.equal(tab.link, "/learn/request-life?step=1");
});

test("a step is added to a run, and its service gets settings", async (t) => {
  const tab = await Tab.open(await visitor(t, STILL), "/play/lost-reply");
  await tab.click(tab.page.getByText("Add a step"));
  for (const [label, value] of Object.entries({ "Step name": "charge", Service: "payments" })) {
    await tab.page.getByLabel(label, { exact: true }).fill(value);
  }
  await tab.click("Add");
  await tab.sees("payments", "#run");
  await tab.sees("Service payments", ".settings");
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
    for (const [link, sight] of [["/play/checkout", "parcel"], ["/play/herd?b.client.jitter=full", "STORED"]]) {
      await tab.go(link);
      await tab.sees(sight);
      await tab.audit();
    }
    assert.equal(await tab.page.locator(".picture.charts").getByText("requests/s").count(), 2, "each side has its charts");
  });
}

test("a downloaded figure is the native program's", async (t) => {
  const tab = await Tab.open(await visitor(t), "/play/lost-reply?b.client.key=per-call");
  const expected = native("export", "lost-reply", "--versus", "client.key=per-call", "--format", "svg", "-o", "-");
  assert.equal(await tab.download("Download .svg"), expected);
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
  await tab.sees(/./, "#feedback.good:focus");
  await press("Enter");
  await tabTo(".dials input");
  await press("ArrowLeft");
  await press("Enter");
  await tab.sees(/./, "#feedback.good:focus");
});

test("a stranger's text stays text, and input past a limit is refused", async (t) => {
  const tab = await Tab.open(await visitor(t, PHONE), linkTo(readFileSync(inRepository("tests/exports/awkward.toml"), "utf8")));
  await tab.sees("</script><img src=x>");
  assert.equal(await tab.page.locator("main :is(img, script, i)").count(), 0);
  await tab.fits();
  await tab.go(linkTo("[[operations]]\ncount = 1000001"));
  await tab.sees("1,000,000", "#bad-link");
  await tab.go(linkTo(native("scenarios", "race")).slice(0, 60));
  await tab.sees("cut short", "#bad-link");
  await tab.drop("large.toml", "#".repeat(5 << 20));
  await tab.sees("the limit for", ".toast");
  await tab.drop("typo.toml", "[client]\nkey = 'percall?'");
  await tab.sees("typo.toml:2", ".toast");
});

test("a file opens however an editor encoded it, or the message says why not", async (t) => {
  const tab = await Tab.open(await visitor(t, STILL), "/puzzles");
  const utf16 = (text) => Buffer.from(text, "utf16le");
  const encodings = [Buffer.from, (text) => Buffer.from(`\ufeff${text}`), (text) => utf16(`\ufeff${text}`), (text) => utf16(`\ufeff${text}`).swap16()];
  for (const [number, encode] of encodings.entries()) {
    await tab.drop("saved.toml", encode(`seed = 1\r\ntitle = "Café \ufffd ${number}"\r\n`));
    await tab.sees(`Café \ufffd ${number}`, "#title");
  }
  await tab.drop("latin.toml", Buffer.from('seed = 1\ntitle = "Café"', "latin1"));
  await tab.sees(/latin.toml:2.*not UTF-8/, ".toast");
});

test("the glossary is searched as one types, and leads to a lesson", async (t) => {
  const tab = await Tab.open(await visitor(t, PHONE), "/puzzles");
  await tab.click(tab.page.getByRole("link", { name: "Glossary" }));
  await tab.page.getByRole("searchbox").pressSequentially("circuit breaker");
  await tab.page.waitForURL(/search=circuit\+breaker$/);
  await tab.audit();
  await tab.click(tab.page.locator("dd a").first());
  assert.match(tab.link, /^\/learn\//);
  await tab.page.goBack();
  await tab.sees(/circuit breaker/i, "dl");
  assert.equal(await tab.page.getByRole("searchbox").inputValue(), "circuit breaker");
});
