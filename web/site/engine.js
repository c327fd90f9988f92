// One copy of the program, in a worker. src/browser/message.rs says what each message and field means.

/** @typedef {{ name: string, bytes: number[] }} SentFile */
/**
 * @typedef {{ site: { team: { folder: string, files: SentFile[] } | null, seed: number, isStill: boolean } }
 *   | { figure: { link: string, toggles: string[], isStill: boolean } }
 *   | { open: { link: string } } | { act: { action: unknown, value: string } } | { file: SentFile }
 *   | { stored: { text: string | null } } | { say: { text: string } }
 *   | { tick: { millis: number } } | { resize: { width: number } } | "work"} Message
 */
/**
 * @typedef {object} Frame
 * @property {string | null} stylesheet
 * @property {string | null} page
 * @property {string} run
 * @property {string} link
 * @property {string | null} title
 * @property {number | null} nextTick
 * @property {boolean} hasWork
 * @property {boolean} hasUnsaved
 * @property {{ text: string, keepsOld: boolean } | null} store
 * @property {{ name: string, text: string } | null} download
 */

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;

/** @param {URL | string} address */
export async function fetched(address) {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${address} could not be fetched: ${response.status}`);
  return response;
}

export const prefersStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

export class Engine {
  #worker = startWorker();
  /** @type {{ resolve(frame: Frame): void, reject(error: Error): void }[]} */
  #waiting = [];

  static async start() {
    // Not streamed, since a file server may not know the type of .wasm.
    compiled ??= fetched(new URL("retrylab.wasm", import.meta.url))
      .then((response) => response.arrayBuffer())
      .then((bytes) => WebAssembly.compile(bytes));
    const engine = new Engine();
    engine.#worker.postMessage(await compiled);
    return engine;
  }

  constructor() {
    this.#worker.onmessage = ({ data }) => {
      const [answer, asker] = [JSON.parse(data), this.#waiting.shift()];
      if ("Ok" in answer) asker?.resolve(answer.Ok);
      else asker?.reject(new Error(answer.Err));
    };
  }

  get isBusy() {
    return this.#waiting.length > 0;
  }

  /**
   * @param {Message} message
   * @returns {Promise<Frame>}
   */
  ask(message) {
    this.#worker.postMessage(JSON.stringify(message));
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
  }

  /** What it has been asked is never answered. */
  stop() {
    this.#worker.onmessage = null;
    this.#worker.terminate();
  }
}

function startWorker() {
  const address = new URL("worker.js", import.meta.url);
  if (address.origin === location.origin) return new Worker(address);
  // A worker must come from its page's origin, but may load its script from another.
  const loader = new Blob([`importScripts(${JSON.stringify(address)})`], { type: "text/javascript" });
  return new Worker(URL.createObjectURL(loader));
}
