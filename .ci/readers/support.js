import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const DEMO = ["lost-reply", "--versus", "client.key=per-call"];
export const RACE = ["race", "--versus", "store.receipts=atomic"];
export const CRASH = ["store-crash", "--versus", "store.receipts=atomic"];
export const CROWD = ["herd", "--versus", "client.jitter=full"];
export const AWKWARD = [fileURLToPath(new URL("../../tests/exports/awkward.toml", import.meta.url))];
const INCIDENT = fileURLToPath(new URL("../../tests/exports/incident.toml", import.meta.url));
/** Long names, and sides whose lanes differ. */
export const NAMED = [[INCIDENT], [INCIDENT, "--versus", "proxy.layers=0"], [INCIDENT, "--versus", "proxy.layers=3"]];

export const inEachLayout = (source) => [source, [...source, "--layout", "stacked"]];

/** The texts in that file, as a reader should see them. */
export const TITLE = 'a; b #1 <i>&"%%';
export const KEY = "wrap:#1;<b>%%{x}";
export const TASKS = ["</script><img src=x> ``` | $$x$$ 植物に水 \\u{1b}[2J", "style a:#f00; 🌱 &amp; #lt; *x* [y](z)"];

export const folder = mkdtempSync(join(tmpdir(), "retrylab-"));
process.on("exit", () => rmSync(folder, { recursive: true }));
let files = 0;

export function run(program, args, encoding = "utf8") {
  return execFileSync(program, args, { encoding, stdio: "pipe", maxBuffer: 1 << 28 });
}

/** Exports a run, and returns the file's path. */
export function exported(source, format) {
  const path = join(folder, `${++files}.${format}`);
  run(process.env.RETRYLAB, ["export", ...source, "-o", path]);
  return path;
}

export function launch() {
  const args = [
    "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
    "--disable-background-networking", "--disable-component-update", "--disable-sync",
  ];
  const executablePath = run("sh", ["-c", "command -v chromium"]).trim();
  return chromium.launch({ executablePath, args, chromiumSandbox: process.getuid() !== 0 });
}
