// Runs a user's program for the simulator. It needs only the language, so Node and a browser's worker both use it.
//
// Each line from the simulator has inputs for one worker, and gets one line with the worker's step after each input.
// src/engine/scenario/program/protocol.rs has the forms.

/* exported createRunner */

/**
 * @typedef {object} Host
 * @property {string} source The program's text.
 * @property {(script: string) => [Function, string]} compile Gives a script's value, and its name in a stack.
 *   It throws a syntax error that has a `line`.
 * @property {() => Promise<void>} settle Resolves when no promise has anything left to do.
 * @property {() => number} realTime In milliseconds.
 */
/** @typedef {[line: number, action: unknown, callers?: number[]]} Step */

/**
 * Takes over the global clock, random numbers and console, and gives the function that answers each line.
 * @param {Host} host
 */
// eslint-disable-next-line no-unused-vars -- The script that is joined to this one calls it.
function createRunner({ source, compile, settle, realTime }) {
  const EPOCH = Date.UTC(2026, 0, 1);
  const YEAR = 365 * 86_400;
  const PATIENCE = 2000;
  /** These show a slip in the code, and say nothing of its design. */
  const BUGS = [ReferenceError, TypeError, SyntaxError, RangeError];

  class Timeout extends Error {}
  class ConnectionReset extends Timeout {}
  class Refused extends Error {}
  class Deadlock extends Error {}
  class Failed extends Error {
    /** The job is not called again, unless `retry` is true. */
    constructor(reason = "", { retry = false } = {}) {
      super(reason);
      this.retry = retry;
    }
  }
  for (const type of [Timeout, ConnectionReset, Refused, Deadlock, Failed]) type.prototype.name = type.name;
  /** @type {Record<string, new () => Error>} */
  const EXCEPTIONS = { Timeout, Refused, Reset: ConnectionReset, Deadlock };

  /** @type {Function | undefined} Each call loads the file again. */
  let load;
  let scriptName = "";
  /** @type {any[]} The next is last. */
  let inputs = [];
  /** @type {Step[]} */
  let steps = [];
  /** @type {((input: any) => void) | undefined} Continues the worker, which has no input left. */
  let resume;
  /** @type {() => void} */
  let answer = () => {};
  let hasFailed = false;
  /** @type {number | undefined} The line of the action that is under way. */
  let actingOn;
  /** The line of `handle` or `relay` that led to the last action, or that returned. */
  let lastLine = 0;
  let [loops, busySince] = [0, 0];
  /** @type {number | undefined} In microseconds. */
  let now;
  /** @type {(() => number) | undefined} */
  let draw;
  /** @type {boolean} Whether the worker has been told something that it could not wait for. */
  let mustReplay = false;

  /** The program's own frames, from the outermost. @param {unknown} error @returns {[number, string][]} */
  function framesOf(error) {
    const lines = String(error instanceof Error ? error.stack : "").split("\n");
    return lines.reverse().flatMap((text) => {
      const [before, after] = text.split(`${scriptName}:`);
      const name = /^\s*(?:at (?:async )?|async\*)?(?:Object\.)?([\w$.]+)(?: \(|@)/.exec(before)?.[1];
      return after ? [/** @type {[number, string]} */ ([parseInt(after), name ?? "a function"])] : [];
    });
  }

  /** The program's own lines, from the innermost. @param {unknown} error */
  const stackOf = (error) => framesOf(error).map(([line]) => line).reverse();

  /** Reports a bug, whatever the program would catch. @param {string} message @returns {never} */
  function fail(message, frames = framesOf(new Error())) {
    if (!hasFailed && !mustReplay) {
      hasFailed = true;
      steps.push([frames.at(-1)?.[0] ?? 0, { error: [printable(message), frames] }]);
      answer();
    }
    throw new Error(message);
  }

  function requireIdle() {
    if (actingOn === undefined) return;
    fail("the program went on before this had finished. It does one thing at a time: put `await` before each call, also of your own functions, and do not use Promise.all", [[actingOn, ""]]);
  }

  /** Reports a step, and gives the input that follows it. @param {unknown} action @returns {Promise<any>} */
  function act(action, [line = 0, ...callers] = stackOf(new Error())) {
    if (hasFailed || mustReplay) return new Promise(() => {});
    requireIdle();
    steps.push([line, action, [callers[0] ?? 0, callers.at(-1) ?? 0]]);
    [actingOn, lastLine, loops] = [line, callers.at(-1) ?? line, 0];
    return new Promise((resolve) => {
      if (inputs.length > 0) return resolve(inputs.pop());
      resume = resolve;
      answer();
    }).then((input) => {
      actingOn = undefined;
      return input;
    });
  }

  /**
   * As `act`, for what a program does not await. With no input ready, the worker cannot go on, and is replayed later.
   * @param {unknown} action
   * @returns {any}
   */
  function actAtOnce(action) {
    if (!hasFailed && !mustReplay) {
      requireIdle();
      steps.push([stackOf(new Error())[0] ?? 0, action]);
      if (inputs.length > 0) return JSON.parse(inputs.pop().value);
      mustReplay = true;
      answer();
    }
    throw new Error("this worker has been abandoned");
  }

  /** Performs an action that may take time, and gives its result. @param {unknown} action */
  async function ask(action, lines = stackOf(new Error())) {
    const result = await act(action, lines);
    now = undefined;
    if (result.raise) throw Object.assign(new EXCEPTIONS[result.raise](), { lines });
    return JSON.parse(result.value);
  }

  // What a program imports from retrylab.

  const printable = (/** @type {string} */ text) => text.slice(0, 2000).replace(/\p{Surrogate}/gu, "?");

  /** @param {unknown} value @param {string} what */
  function text(value, what) {
    return typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "?") : fail(`${what} must be a string, not ${show(value)}`);
  }

  /** @param {unknown} seconds @param {string} what */
  function micros(seconds, what) {
    if (typeof seconds !== "number" || !(seconds >= 0)) fail(`${what} must be a number of seconds from 0 up, not ${show(seconds)}`);
    return Math.round(Math.min(seconds, YEAR) * 1e6);
  }

  /** @param {unknown} value */
  function show(value) {
    if (value instanceof Promise) return "a promise";
    return typeof value === "object" && !(value instanceof Error) ? JSON.stringify(value) : String(value);
  }

  /** @param {unknown} name @param {unknown} jobId */
  const writeOf = (name, jobId) => [text(name, "a step's name"), text(jobId, "a job's id")];
  const limitOf = (/** @type {unknown} */ timeout) => (timeout == null ? null : micros(timeout, "a timeout"));

  /** They come in order, or by name in one object. @param {any[]} given @param {string[]} names */
  function options(given, names) {
    if (typeof given[0] !== "object" || given[0] === null || given[0] instanceof Promise) return given;
    const other = Object.keys(given[0]).find((name) => !names.includes(name));
    return other ? fail(`there is no option \`${other}\`: use ${names.join(" or ")}`) : names.map((name) => given[0][name]);
  }

  /** @param {[number, number | null]} result */
  function replyOf([status, seconds]) {
    return { status, ok: status >= 200 && status < 300, retry_after: seconds, retryAfter: seconds };
  }

  /** @param {string} name @param {string} jobId @param {unknown[]} rest */
  function post(name, jobId, ...rest) {
    const [key, timeout] = options(rest, ["key", "timeout"]);
    return ask({ post: [writeOf(name, jobId), key == null ? null : text(key, "a key"), limitOf(timeout)] }).then(replyOf);
  }

  /** @param {string} name @param {string} jobId @param {unknown[]} rest */
  function lookup(name, jobId, ...rest) {
    return ask({ lookup: [writeOf(name, jobId), limitOf(options(rest, ["timeout"])[0])] })
      .then(replyOf)
      .then((reply) => ({ ...reply, found: reply.status === 404 ? false : reply.ok || null }));
  }

  const sleep = (/** @type {number} */ seconds) => ask({ sleep: micros(seconds, "a sleep") });

  /** @param {unknown} key @param {unknown} value */
  function row(key, value) {
    const json = value instanceof Promise ? undefined : JSON.stringify(value);
    return [text(key, "a key"), json ?? fail(`the database holds only JSON values, not ${show(value)}`)];
  }

  const db = Object.freeze({
    get: (/** @type {string} */ key) => ask({ database: { get: text(key, "a key") } }),
    put: (/** @type {string} */ key, /** @type {unknown} */ value) => ask({ database: { put: row(key, value) } }),
    insert: (/** @type {string} */ key, /** @type {unknown} */ value) => ask({ database: { insert: row(key, value) } }),
    delete: (/** @type {string} */ key) => ask({ database: { delete: text(key, "a key") } }),
    scan: (prefix = "") => ask({ database: { scan: text(prefix, "a prefix") } }),
    write: (/** @type {string} */ name, /** @type {string} */ jobId) => ask({ database: { write: writeOf(name, jobId) } }),
    /** @param {() => unknown} body */
    async transaction(body) {
      if (typeof body !== "function") fail("give it a function, as in `await db.transaction(async () => { … })`");
      const lines = stackOf(new Error());
      await ask({ database: "begin" }, lines);
      let result;
      try {
        result = await body();
      } catch (error) {
        await ask({ database: "rollback" }, lines);
        throw error;
      }
      await ask({ database: "commit" }, lines);
      return result;
    },
  });

  const retrylab = Object.freeze({ post, lookup, sleep, db, Timeout, ConnectionReset, Refused, Deadlock, Failed });

  // The clock, random numbers and printing, which follow the simulator.

  const millis = () => (now ??= /** @type {number} */ (actAtOnce("clock"))) / 1000;

  /** Mulberry32, from an FNV-1a hash of the worker's seed. */
  function random() {
    if (!draw) {
      let state = [...actAtOnce("seed")].reduce((hash, it) => Math.imul(hash ^ it.charCodeAt(0), 0x01000193), 0x811c9dc5);
      draw = () => {
        state = (state + 0x6d2b79f5) | 0;
        let mixed = Math.imul(state ^ (state >>> 15), state | 1);
        mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
        return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
      };
    }
    return draw();
  }

  function randomUUID() {
    const digit = (/** @type {string} */ place) => Math.floor(place === "x" ? random() * 16 : 8 + random() * 4).toString(16);
    return "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx".replace(/[xy]/g, digit);
  }

  /** @param {unknown[]} values */
  function print(...values) {
    for (const line of values.map(show).join(" ").split("\n")) if (line.trim()) actAtOnce({ print: printable(line) });
  }

  class SimulatedDate extends Date {
    /** @param {any[]} parts */
    constructor(...parts) {
      super(.../** @type {[number]} */ (parts.length > 0 ? parts : [SimulatedDate.now()]));
    }

    static now() {
      return EPOCH + Math.floor(millis());
    }
  }

  /** A search runs a program thousands of times, so a real call that was pasted in must not go out. */
  function refuse() {
    fail("a program cannot use the network, files or processes, because a search runs it thousands of times. Use post and db");
  }

  const crypto = Object.freeze({ randomUUID });
  /** @type {Record<string, object>} */
  const MODULES = { retrylab, crypto, "node:crypto": crypto };
  const globals = {
    ...retrylab,
    crypto,
    Date: SimulatedDate,
    performance: { now: millis },
    console: { log: print, info: print, warn: print, error: print, debug: print },
    setTimeout: (/** @type {() => void} */ callback, delay = 0) => void sleep(delay / 1000).then(() => callback()),
    require: (/** @type {string} */ name) => (Object.hasOwn(MODULES, name) ? MODULES[name] : refuse()),
    ...Object.fromEntries(["fetch", "XMLHttpRequest", "WebSocket", "EventSource", "Worker"].map((name) => [name, refuse])),
  };
  for (const [name, value] of Object.entries(globals)) Object.defineProperty(globalThis, name, { value, configurable: true });
  Math.random = random;
  Object.assign(Error, { stackTraceLimit: 30 });

  // Workers.

  /** Stops a loop that never yields. @param {number} line */
  function atLoop(line) {
    if (hasFailed || mustReplay) throw new Error("this worker has been abandoned");
    if (++loops === 1000) busySince = realTime();
    if (loops % 1000 === 0 && realTime() - busySince > PATIENCE) {
      fail("the program was stopped here, because it ran for seconds without a request, a query or a sleep", [[line, ""]]);
    }
    return true;
  }

  /** A module's `import` and `export` as a function's body can have them, with every line in its place. */
  function asScript() {
    const imports = /^[ \t]*import\s+(?:\*\s+as\s+)?([\w$]+|\{[^}]*\})\s*from\s*(["'][^"'\n]*["'])/gm;
    return source
      .replace(/^#!.*/, "")
      .replace(imports, (whole, names, name) => {
        const lines = whole.split("\n").length - names.split("\n").length;
        return `const ${names.replace(/\bas\b/g, ":")} = require(${name})${"\n".repeat(lines)}`;
      })
      .replace(/^([ \t]*)export[ \t]+(?:default[ \t]+)?(?=async|function|const|let|class)/gm, "$1");
  }

  /** Makes each loop and each `return` say its line, since no stack can. @param {string} script */
  function withLines(script) {
    const skipped = /\/\/.*|\/\*[\s\S]*?\*\/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`(?:\\[\s\S]|[^`\\])*`/;
    const marked = /(?<![.\w$])(while\s*\(|for\s*\([^;{}\n]*;|return\b(?!\s*:))/;
    let [line, counted] = [1, 0];
    return script.replace(new RegExp(`${skipped.source}|${marked.source}`, "g"), (whole, mark, at) => {
      if (!mark || /^for\s*\([^=]*\s(of|in)\s/.test(mark)) return whole;
      line += script.slice(counted, at).split("\n").length - 1;
      counted = at;
      const isEmpty = /^[ \t]*([;}\n]|\/\/|$)/.test(script.slice(at + whole.length, at + whole.length + 200));
      return `${whole} ${mark === "return" ? "$return" : "$loop"}(${line})${!isEmpty ? "," : mark === "return" ? ";" : ""}`;
    });
  }

  function compileProgram() {
    const names = ["handle", "relay"].map((name) => `${name}: typeof ${name} === "undefined" ? module.exports.${name} : ${name}`);
    const compiled = (/** @type {string} */ body) =>
      compile(`(async ($loop, $return, module) => { "use strict"; { ${body}\n; return { ${names.join(", ")} }; } })`);
    try {
      [load, scriptName] = compiled(asScript());
    } catch (error) {
      const { line = 0 } = /** @type {{ line?: number }} */ (error);
      fail(String(error), [[Math.min(line, source.trimEnd().split("\n").length), ""]]);
    }
    try {
      [load, scriptName] = compiled(withLines(asScript()));
    } catch {
      // A regular expression with a quote in it can mislead `withLines`. The program then runs as it is.
    }
    return load;
  }

  const firstLine = definition("handle");

  /** Gives the last step of a call, and its stack. @param {() => unknown} body @returns {Promise<[unknown, number[]]>} */
  async function call(body) {
    [lastLine, now] = [firstLine, undefined];
    try {
      await body();
      return ["return", [lastLine]];
    } catch (error) {
      for (let cause = error; cause instanceof Error; cause = cause.cause) {
        if (BUGS.some((type) => cause instanceof type)) fail(String(cause), framesOf(cause));
      }
      const kind = error instanceof Failed ? (error.retry ? "failed-for-now" : "failed") : "other";
      return [{ raise: [kind, printable(show(error))] }, /** @type {any} */ (error)?.lines ?? stackOf(error)];
    }
  }

  /** The line that defines a function whose name is like this one. @param {string} name */
  function definition(name) {
    return source.split("\n").findIndex((line) => new RegExp(`(function|const|let)\\s+\\w*${name}`, "i").test(line)) + 1;
  }

  /** Is one worker. One that is abandoned waits for ever. */
  async function work() {
    [hasFailed, mustReplay, actingOn, now, draw, loops] = [false, false, undefined, undefined, undefined, 0];
    const atReturn = (/** @type {number} */ line) => {
      if (stackOf(new Error()).length <= 1) lastLine = line;
    };
    const program = await (load ?? compileProgram())(atLoop, atReturn, { exports: {} }).catch((/** @type {unknown} */ error) =>
      fail(show(error), framesOf(error)),
    );
    if (typeof program.handle !== "function") {
      fail("the program must define `handle`, as in `async function handle(job) {`", [[definition("han"), ""]]);
    }
    let order = await act({ ready: typeof program.relay === "function" }, []);
    for (;;) {
      const job = order.handle;
      order = await act(...(await call(() => (job ? program.handle({ ...job }) : program.relay()))));
    }
  }

  /** @type {any[]} All the inputs of the worker that the last message was for. */
  let history = [];

  /** @param {string} line */
  return async (line) => {
    const message = JSON.parse(line);
    const earlier = message.restart ? [] : history;
    history = [...earlier, ...message.inputs];
    const isLive = !message.restart && !mustReplay;
    let isAnswered = false;
    [steps, inputs] = [[], (isLive ? message.inputs : history).slice(1).reverse()];
    answer = () => (isAnswered = true);
    if (isLive) resume?.(message.inputs[0]);
    else work().catch(() => {});
    await settle();
    if (!isAnswered) {
      const waits = "the program waits for a promise that nothing will resolve. It can await post, lookup, sleep and db";
      steps.push([0, { error: [waits, []] }]);
    }
    // An error can follow a step that was never awaited, and then takes that step's place.
    const end = hasFailed && steps.length > (isLive ? message.inputs : history).length ? steps.splice(-2).slice(1) : [];
    return JSON.stringify([...steps, ...end].slice(isLive ? 0 : earlier.length));
  };
}
