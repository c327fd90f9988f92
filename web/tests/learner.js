// A learner who works through lessons, and knows only what the page has shown it.
// It runs inside the page, as a script, since the course has thousands of moves.

globalThis.learner = (() => {
  const one = (selector) => document.querySelector(selector);
  const all = (selector) => [...document.querySelectorAll(selector)];
  const control = (action) => one(`[data-action='"${action}"']`);
  const audited = new Set();

  function check(isTrue, what) {
    if (!isTrue) throw new Error(`${location.hash}: ${what}`);
  }

  async function press(element) {
    element.click();
    await globalThis.settled();
  }

  async function enter(field, value, event) {
    field.value = value;
    field.dispatchEvent(new Event(event, { bubbles: true }));
    await globalThis.settled();
  }

  const readDials = () =>
    Object.fromEntries(
      all(".dials fieldset").map((dial) => [
        dial.querySelector("legend b").textContent,
        dial.querySelector("option:checked, input:checked").value,
      ]),
    );

  /** The workers' moves, from the numbers beside their lines. A number that is missing was a wait. */
  function readMoves() {
    const moves = [];
    all("#board .listing").forEach((listing, worker) => {
      for (const number of listing.querySelectorAll(".letter")) {
        moves[number.textContent - 1] = (number.parentElement.textContent.includes("CRASH") ? "crash " : "") + "ab"[worker];
      }
    });
    return Array.from(moves, (move) => move ?? "wait");
  }

  /** Every screen must fit. Axe is slow, and reads the first of each kind. */
  async function look(prompt) {
    check(document.documentElement.scrollWidth <= innerWidth, "the page is wider than the screen");
    const parts = [".charts", ".ledger", ".listing", "#board", ".lesson table", "#feedback.good", "#feedback.bad"];
    const fresh = [prompt, ...parts.filter(one)].filter((part) => !audited.has(part));
    if (fresh.length === 0) return;
    for (const part of fresh) audited.add(part);
    // A row that is still fading in has less contrast than it will have.
    for (const animation of document.getAnimations()) if (animation instanceof CSSTransition) animation.finish();
    const { violations } = await globalThis.axe.run("html", { resultTypes: ["violations"] });
    const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
    check(serious.length === 0, serious.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`));
  }

  /** No control may move as the run goes from its first step to its last. */
  async function checkStillness() {
    const slider = one(".controls input");
    if (!slider) return;
    const places = () => [".controls", ".prompt"].map((it) => Math.round(one(it).getBoundingClientRect().top + scrollY)).join();
    const first = places();
    for (let step = Number(slider.max); step >= 0; step -= Math.ceil(slider.max / 8) || 1) {
      await enter(slider, step, "input");
      check(places() === first, `at step ${step} of the run, the controls moved from ${first} to ${places()}`);
    }
  }

  /** Gives any prediction, or goes on. */
  async function answer() {
    if (one(".prompt form")) one(".prompt form input").value = "2";
    await press(one(".prompt button"));
  }

  async function walk(link, onChallenge, onQuestion) {
    const isThere = () => location.hash.split("?")[0] === `#${link}`;
    if (!isThere()) location.hash = link;
    await globalThis.settled();
    for (let turns = 0; isThere(); turns += 1) {
      const waits = { number: ".prompt form", choice: ".prompt .choices", dials: ".dials", workers: "#board button" };
      const prompt = Object.keys(waits).find((name) => one(waits[name])) ?? "text";
      check(turns < 200, `it is stuck at ${prompt}`);
      await look(prompt);
      if (prompt !== "text") await onQuestion?.();
      if (prompt === "dials" || prompt === "workers") await onChallenge(one("#title").dataset.focus, prompt);
      else await answer();
    }
  }

  /** Goes through a lesson asking for each solution, and returns them by step. */
  async function crib(link) {
    const solutions = {};
    await walk(link, async (step) => {
      // The dials show a solution only while it is being checked.
      let dials = readDials();
      const watcher = new MutationObserver(() => one(".dials") && (dials = readDials()));
      watcher.observe(document.body, { subtree: true, childList: true, attributes: true });
      await press(control("ShowSolution"));
      watcher.disconnect();
      check(one("#feedback") && !control("ShowSolution"), "no solution was shown");
      solutions[step] = { dials, moves: readMoves() };
    });
    return solutions;
  }

  /** One dial may bring others into view, so they are read again after each. */
  async function turnDials(wanted) {
    for (let turns = 0; turns < 50; turns += 1) {
      const dials = Object.entries(readDials());
      const position = dials.findIndex(([label, value]) => label in wanted && wanted[label] !== value);
      if (position < 0) break;
      const [dial, value] = [all(".dials fieldset")[position], wanted[dials[position][0]]];
      if (dial.querySelector("select")) await enter(dial.querySelector("select"), value, "change");
      else await press(dial.querySelector(`input[value="${value}"]`));
    }
    await press(control("Submit"));
  }

  /** Goes through a lesson that it has cribbed, and solves each challenge with the controls. */
  async function solve(link, solutions) {
    const onChallenge = async (step, prompt) => {
      const { dials, moves } = solutions[step];
      if (prompt === "dials") await turnDials(dials);
      else for (const move of moves) await press(one(`#board button[value="${move}" i]`));
      check(one("#feedback.good"), `the solution failed: ${one("#feedback")?.textContent}`);
    };
    await walk(link, onChallenge, checkStillness);
  }

  return { crib, solve };
})();
