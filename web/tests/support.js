// The built site in $SITE, served on loopback from a subfolder, and tabs of Chromium that watch for trouble.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, readdirSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { DESKTOP, audit, fits, launch } from "./common.js";

export { DESKTOP, PHONE, native, scratch } from "./common.js";

/** @import { BrowserContext, BrowserContextOptions, Locator, Page } from "playwright-core" */

export const SITE = process.env.SITE ?? assert.fail("set SITE to a folder that web/build wrote");

/** @param {string} path */
export const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/** In bytes, with each file compressed as a server does by default. */
export const compressedSize = () => readdirSync(SITE).reduce((sum, name) => sum + gzipSync(readFileSync(join(SITE, name))).length, 0);

/**
 * Like the plainest file server, it does not know the type of .wasm.
 * @param {string} folder
 * @param {Record<string, string>} headers
 */
export async function serve(folder, headers = {}) {
  const types = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, "http://site").pathname.replace(/\/$/, "/index.html");
    const body = path.startsWith("/some/folder/") && (await readFile(join(folder, path.slice(13))).catch(() => null));
    response.writeHead(body ? 200 : 404, { "content-type": types[extname(path)] ?? "text/plain", ...headers });
    response.end(body || "");
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${server.address().port}/some/folder/`;
}

export const address = await serve(SITE);

export const browser = await launch();

/** Runs in a page, and keeps `unanswered()` at the number of messages that its workers have yet to answer. */
function countUnanswered() {
  const owed = new Map();
  globalThis.unanswered = () => [...owed.values()].reduce((sum, count) => sum + count, 0);
  globalThis.Worker = class extends Worker {
    constructor(script) {
      super(script);
      owed.set(this, 0);
      this.addEventListener("message", () => owed.set(this, owed.get(this) - 1));
    }
    postMessage(message) {
      if (typeof message === "string") owed.set(this, owed.get(this) + 1);
      super.postMessage(message);
    }
    terminate() {
      owed.delete(this);
      super.terminate();
    }
  };
}

/**
 * A browser with nothing stored. The test fails if it logs an error, or asks for anything outside `folders`.
 * @param {import("node:test").TestContext} test
 * @param {BrowserContextOptions} device
 */
export async function visitor(test, device = DESKTOP, folders = [address]) {
  const context = await browser.newContext(device);
  context.setDefaultTimeout(60_000);
  const troubles = [];
  context.on("console", (message) => message.type() === "error" && troubles.push(message.text()));
  context.on("weberror", (error) => troubles.push(String(error.error())));
  context.on("request", (request) => {
    if (![...folders, "blob:"].some((folder) => request.url().startsWith(folder))) troubles.push(`fetched ${request.url()}`);
  });
  await context.addInitScript(countUnanswered);
  test.after(async () => {
    await context.close();
    assert.deepEqual(troubles, []);
  });
  return context;
}

export class Tab {
  /**
   * @param {BrowserContext} context
   * @param {string} link
   */
  static async open(context, link = "/", site = address) {
    const tab = new Tab(await context.newPage());
    await tab.page.goto(`${site}#${link}`);
    await tab.page.locator("#title").waitFor();
    await tab.settle();
    return tab;
  }

  /** @param {Page} page */
  constructor(page) {
    this.page = page;
  }

  get link() {
    return this.page.url().split("#")[1];
  }

  async settle() {
    await this.page.waitForFunction(() => globalThis.unanswered() === 0);
  }

  /** @param {string | RegExp} name */
  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  /** @param {string | RegExp | Locator} control A button's name, or anything. */
  async click(control) {
    await (typeof control === "string" || control instanceof RegExp ? this.button(control) : control).click();
    await this.settle();
  }

  /** @param {string} link */
  async go(link) {
    await this.page.evaluate((link) => {
      if (location.hash === `#${link}`) return;
      location.hash = link;
      return new Promise((resolve) => addEventListener("hashchange", () => resolve(), { once: true }));
    }, link);
    await this.settle();
  }

  /** @param {string | RegExp} text */
  async sees(text, within = "body") {
    await this.page.locator(within).getByText(text).filter({ visible: true }).first().waitFor();
  }

  /**
   * @param {string} name
   * @param {string | Buffer} contents
   */
  async drop(name, contents) {
    await this.page.evaluate(([name, base64]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([Uint8Array.fromBase64(base64)], name));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    }, [name, Buffer.from(contents).toString("base64")]);
  }

  /** @param {string} name The button's. */
  async download(name) {
    const [file] = await Promise.all([this.page.waitForEvent("download"), this.click(name)]);
    return readFile(await file.path(), "utf8");
  }

  async fits() {
    await fits(this.page);
  }

  async audit(within = "html") {
    await audit(this.page, within);
  }
}
