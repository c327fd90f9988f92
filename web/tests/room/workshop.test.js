// Three people and a host go through the twenty-minute track and its exam. SHOTS=FOLDER keeps a picture of each stage.
import assert from "node:assert/strict";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { DESKTOP, PHONE, audit, fits, launch, native, scratch } from "../common.js";
import { BACK, END, Host, NEXT, PATIENCE } from "./terminal.js";

/** @import { Browser, Page } from "playwright-core" */

const LIGHT_PHONE = { ...PHONE, colorScheme: "light" };
/** The next press, with its run skipped to the end. */
const NEXT_AT_ONCE = NEXT + END;
const AWKWARD_NAME = "=1+1<img src=x>";

const browsers = await Promise.all([launch(), launch(), launch()]);
after(() => Promise.all(browsers.map((browser) => browser.close())));

/**
 * A window with cookies of its own. Its errors, and whatever it fetches from elsewhere, land in `troubles`.
 * @param {Browser} browser
 * @param {string} link
 * @param {object} device
 * @param {string[]} troubles
 */
async function open(browser, link, device, troubles) {
  const page = await (await browser.newContext(device)).newPage();
  page.setDefaultTimeout(PATIENCE);
  page.on("pageerror", (error) => troubles.push(error.message));
  page.on("console", (message) => message.text().includes("ERR_INTERNET_DISCONNECTED") || troubles.push(message.text()));
  page.on("request", (request) => new URL(request.url()).host === new URL(link).host || troubles.push(request.url()));
  await page.goto(link);
  return page;
}

/**
 * The same room, as a proxy shows it under a path of its own.
 * @param {string} link
 */
async function behindAProxy(link) {
  const prefix = "/our/room/";
  const proxy = createServer((incoming, reply) => {
    if (!incoming.url.startsWith(prefix)) return reply.writeHead(404).end();
    const { method, headers } = incoming;
    const forward = (answer) => answer.pipe(reply.writeHead(answer.statusCode, answer.headers));
    const outgoing = request(new URL(incoming.url.slice(prefix.length), link), { method, headers }, forward);
    incoming.pipe(outgoing.on("error", () => reply.destroy()));
  });
  await once(proxy.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${proxy.address().port}${prefix}${link.split("/").at(-1)}`;
}

/** @type {(page: Page, name: string) => Promise<void>} */
const tap = (page, name) => page.getByRole("button", { name, exact: true }).click();

/** @type {(page: Page, text: string | RegExp) => Promise<void>} */
async function reads(page, text) {
  await page.locator("main", { hasText: text }).waitFor();
  await fits(page);
}

/** @type {(page: Page, name: string) => Promise<void>} */
async function enter(page, name) {
  await page.getByLabel("Your name").fill(name);
  await tap(page, "Join");
  await page.locator(".seat").waitFor();
}

/**
 * @param {Page} page
 * @param {number | string | Record<string, string>} answer  A number, the start of a choice, or a value for some dials.
 */
async function send(page, answer) {
  if (typeof answer === "number") await page.getByLabel("Your answer").fill(String(answer));
  else if (typeof answer === "string") await page.getByLabel(answer).check();
  else for (const [name, value] of Object.entries(answer)) await turn(page, name, value);
  await tap(page, "Send");
  await reads(page, "Your answer is in");
}

/** @type {(page: Page, dial: string, value: string) => Promise<void>} */
const turn = (page, dial, value) => page.getByRole("group", { name: dial }).getByLabel(value, { exact: true }).check();

/** @type {(name: string, host: Host, page?: Page) => Promise<void>} */
async function inspect(name, host, page) {
  if (page) await audit(page);
  if (!process.env.SHOTS) return;
  writeFileSync(join(process.env.SHOTS, `${name}.txt`), host.lines.join("\n") + "\n");
  await page?.screenshot({ path: join(process.env.SHOTS, `${name}.png`), fullPage: true });
}

test("the twenty-minute track is hosted from start to results", async (context) => {
  const [host, troubles] = [new Host("learn --track 20"), []];
  context.after(() => host.stop());
  await host.sees(/only this\s.*machine.*pgdn begin/s);
  const link = host.scan();
  assert.ok(host.lines.at(-1).includes(link.replace("http://", "")));
  const ana = await open(browsers[0], link, LIGHT_PHONE, troubles);
  const ben = await open(browsers[1], link, PHONE, troubles);
  await inspect("01-join", host, ana);
  await enter(ana, "Ana");
  await enter(ben, AWKWARD_NAME);
  await host.sees(/2 seats taken.*=1\+1<img/s);

  await host.press("P", /For the host only.*hides it/s);
  const remote = await open(browsers[0], host.scan(), PHONE, troubles);
  await inspect("02-private", host, remote);
  await tap(remote, "begin");
  await host.sees(/One task, once/);
  await reads(remote, /Minute 0: on time.*Your notes.*The next step.*=1\+1<img src=x>/s);
  await reads(ana, "One task, once");
  await host.press(NEXT, /Three counts/);
  await host.press(NEXT, /Be the network.*0 of 2 answered/s);

  // A late joiner lands on the open question. A fault brings a retry, with a row of its own.
  const cy = await open(browsers[2], link, DESKTOP, troubles);
  await enter(cy, "");
  const all = [ana, ben, cy];
  const vote = async (...answers) => {
    for (const [index, page] of all.entries()) await send(page, answers[index]);
    await host.sees(/3 of 3 answered/);
  };
  const lostRequest = { "request 1": "lose-request" };
  await vote(lostRequest, lostRequest, lostRequest);
  await host.press(NEXT, /request 1 = lose-request.*100%/s);
  await host.press(NEXT_AT_ONCE, /Solved:.*3 of 3 right/s);

  await host.press(NEXT, /Try again/);
  await vote(1, 2, 1);
  await host.press(NEXT, /67%/);
  await host.press(NEXT_AT_ONCE, /2 of 3 right/);

  // A split vote is taken again. One phone reloads, and another sleeps through the change.
  await host.press(NEXT, /Silence/);
  await reads(ana, "The log cannot tell you");
  await inspect("03-choice", host, ana);
  await vote("No, the request failed", "Yes, it was sent", "The log cannot tell you");
  await ana.reload();
  await reads(ana, "Your answer is in: No, the request failed");
  await ben.context().setOffline(true);
  await host.press(NEXT, /The room is split/);
  await inspect("04-split", host, ana);
  await host.press("v", /0 of 3 answered/);
  await ben.context().setOffline(false);
  await vote("The log cannot", "The log cannot", "The log cannot");
  await host.press(NEXT, /100% \(3, was 1\)/);
  await inspect("05-again", host, remote);
  await host.press(NEXT_AT_ONCE, /3 of 3 right/);

  // With no votes, it is presented as it would be without a room.
  await host.press(NEXT, /Still on its way.*0 of 3 answered/s);
  await host.press(NEXT, /Answer:/);
  await reads(cy, "Answer:");
  await host.press(NEXT, /Three outcomes/);

  await host.press(NEXT, /Break it/);
  await turn(ana, "request 1", "lose-request");
  await ana.getByRole("group", { name: "request 2" }).waitFor();
  await inspect("06-faults", host, ana);
  await vote({ "request 2": "lose-reply" }, { "request 1": "lose-reply" }, { "request 1": "lose-reply" });
  await host.press(NEXT, /The room proposes/);
  await host.press(NEXT_AT_ONCE, /3 of 3 right/);
  await reads(ana, "it can be done with 1");
  await host.press(NEXT, /What on-call sees/);
  await host.press(NEXT, /A bad minute/);
  await vote(3, 2, 2);
  await host.press(NEXT, /67%/);
  await host.press(NEXT_AT_ONCE, /1 of 3 right/);
  await host.press(NEXT, /The test that passed/);
  await vote("It fails the request before", "It fails only one", "It fails the request before");
  await host.press(NEXT, /67%/);
  await host.press(NEXT_AT_ONCE, /2 of 3 right/);

  // The page has the run only as far as the screen does, and the answer comes only once the run has played.
  await host.press(NEXT, /Add a key/);
  await reads(ana, /key-1.*How many tasks/s);
  await inspect("07-predict", host, ana);
  await vote(2, 1, 7);
  await host.press(NEXT, /The room is split/);
  for (const page of all) assert.doesNotMatch(await page.content(), /key-2|task 2|Right:|Not quite/);
  await host.press(NEXT, /Watch the run/);
  await host.sees(/Answer: 2.*1 of 3 right/s);
  await reads(ana, "Right: 2");
  await reads(ben, "if the retry had the same key");
  await reads(cy, "One task is stored already");
  await inspect("08-reply", host, ben);
  await host.press(BACK, /✓ 2/);
  await inspect("09-marked", host, cy);
  await host.press(NEXT, /Answer: 2/);

  // The room's most popular design meets the run that defeats it.
  await host.press(NEXT, /Fix it/);
  await turn(ana, "key", "per-call");
  await inspect("10-design", host, ana);
  await vote({}, { timeout: "5s" }, { timeout: "5s" });
  await tap(remote, "close the vote");
  await host.sees(/▸ timeout = 5s/);
  await reads(remote, /timeout = 5swrong1key = per-callright/);
  await inspect("11-designs", host, remote);
  await tap(remote, "play it");
  await host.sees(/Not yet.*STORED 2|Not yet.*duplicate/s);
  await inspect("12-defeat", host);
  await reads(ana, "Your answer is in");
  await host.press(NEXT, /Solution:/);
  await reads(ana, "Solved:");
  await reads(ben, /A lost reply never comes.*Solution: key = per-call/s);
  await inspect("13-graded", host, ben);

  await host.press(NEXT, /One line apart/);
  await reads(ana, "One line apart");
  await inspect("14-pair", host, ana);
  await host.press(NEXT, /Why it works/);
  await vote("The store can tell", "The store can tell", "The client now knows");
  await host.press(NEXT, /67%/);
  await host.press(NEXT_AT_ONCE, /pgdn results.*2 of 3 right/);
  await host.press(NEXT, /What the room found hard.*33% right.*short exam/s);
  await reads(ana, /8 of 9 right.*Worth another look2\. What a timeout/s);
  await inspect("15-results", host, ana);

  for (let question = 1; question <= 10; question++) {
    await host.press(NEXT, new RegExp(`Question ${question} .*0 of 3 answered`, "s"));
    await reads(ana, new RegExp(`Question ${question}.*Send`, "s"));
    if (question === 1) await inspect("16-exam", host, ana);
    const choices = ana.getByRole("radio");
    if (await choices.count()) await choices.first().check();
    else await ana.getByLabel("Your answer").fill("1");
    await tap(ana, "Send");
    await host.sees(/1 of 3 answered/);
    await host.press(NEXT, /100%/);
    await host.press(NEXT_AT_ONCE, /of 1 right/);
  }
  await host.press(NEXT, /The end/);
  await host.press(NEXT, /In the exam, \d+% of first answers/);
  await reads(ana, /In the exam\d+ of 10 right/);
  await inspect("17-end", host, ana);

  remote.once("dialog", (dialog) => dialog.accept());
  await tap(remote, "Remove Seat 3");
  await reads(cy, "The host removed this seat");
  assert.deepEqual(troubles.filter((trouble) => !trouble.includes("403")), []);

  await Promise.all([...all, remote].map((page) => page.close()));
  await host.quit();
  assert.match(host.saved("results.csv"), /^1,Ana,8,9,\d+,10,right,right,wrong,.*\n2,'=1\+1<img src=x>,3,9,0,0,.*\n$/m);
  assert.match(host.saved("summary.csv"), /^2\. .*,Silence,2,0,0,100,/m);
  assert.equal(host.saved("answers.csv").trimEnd().split("\n").length, 1 + 3 * 10 + 10);
});

test("two workers are scheduled from a phone behind a proxy, and from one without scripts", async (context) => {
  const [host, troubles] = [new Host("learn race"), []];
  context.after(() => host.stop());
  await host.sees(/pgdn begin/);
  const pages = [
    await open(browsers[0], await behindAProxy(host.scan()), PHONE, troubles),
    await open(browsers[1], host.scan(), { ...PHONE, javaScriptEnabled: false }, troubles),
  ];
  for (const page of pages) await enter(page, "");
  await host.press(NEXT, /1 of \d/);
  while (!/worker A/.test(host.lines.join("\n"))) {
    const before = host.lines.join("\n");
    await host.press(NEXT, { test: (screen) => screen !== before });
  }
  await pages[1].getByRole("link", { name: "Catch up" }).click();
  for (const page of pages) {
    await tap(page, "run B");
    await tap(page, "Take back a move");
    await page.getByText("Move 1.").waitFor({ state: "detached" });
    for (let move = 0; !(await page.getByRole("button", { name: "Send" }).count()); move++) {
      await tap(page, move % 2 ? "run B" : "run A");
      await page.getByText(`Move ${move + 1}.`).waitFor();
    }
    if (page === pages[0]) await inspect("18-workers", host, page);
    await tap(page, "Send");
  }
  await host.sees(/2 of 2 answered/);
  await host.press(NEXT, /a, b, a, b.*100%/s);
  await host.press(NEXT, /Solved:/);
  assert.deepEqual(troubles, []);
});

test("the short worksheet of each track prints on two pages at most", async () => {
  const page = await browsers[0].newPage();
  for (const lessons of [["--track", "20"], ["--track", "60"], ["--track", "120"], [], ["puzzles"]]) {
    native("lessons", "handout", ...lessons, "-o", scratch);
    await page.goto(pathToFileURL(join(scratch, "short-worksheet.html")).href);
    for (const format of ["A4", "Letter"]) {
      const pages = (await page.pdf({ format })).toString("latin1").match(/\/Type \/Page\b/g).length;
      assert.ok(pages <= 2, `${lessons} takes ${pages} pages of ${format}`);
    }
  }
});
