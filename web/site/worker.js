// Runs the program off the page's thread. The first message is its compiled module, and the rest are for it.

/** @typedef {{ memory: WebAssembly.Memory, buffer(length: number): number, answer(): number }} Program */

/** @type {Promise<Program> | undefined} */
let loading;

addEventListener("message", async (/** @type {MessageEvent<WebAssembly.Module | string>} */ { data }) => {
  if (typeof data !== "string") {
    loading = WebAssembly.instantiate(data).then(({ exports }) => /** @type {Program} */ (exports));
    return;
  }
  try {
    postMessage(exchange(await /** @type {Promise<Program>} */ (loading), data));
  } catch {
    // A trap, which leaves the program unfit to go on.
    postMessage(JSON.stringify({ Err: "That needed more memory than this browser gives, or met a bug." }));
  }
});

/**
 * @param {Program} program
 * @param {string} message
 */
function exchange(program, message) {
  // The memory may move as it grows, so each view is made after the call.
  const buffer = (/** @type {number} */ length) => {
    const start = program.buffer(length) >>> 0;
    return new Uint8Array(program.memory.buffer, start, length);
  };
  const bytes = new TextEncoder().encode(message);
  buffer(bytes.length).set(bytes);
  return new TextDecoder().decode(buffer(program.answer()));
}
