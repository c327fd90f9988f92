import { setTimeout as sleep } from "node:timers/promises";

import { post, run } from "./client_plumbing.mjs";

const ATTEMPTS = 4;

/**
 * Resolves to true if the task is stored, false if it was refused, and null if that is unknown.
 * @param {string} title
 * @param {string} operation The job's id in the queue that runs it.
 */
async function createTask(title, operation) {
  console.log(`starting ${operation}`);
  const key = operation;
  for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
    const reply = await post(title, key);
    if (reply.status === 201) return true;
    if (reply.status && reply.status >= 400 && reply.status < 500 && ![408, 409, 429].includes(reply.status)) {
      return attempt === 1 ? false : null; // An earlier attempt may have been stored.
    }
    if (attempt < ATTEMPTS) await sleep(1000 * reply.retryAfter + Math.random() * 20 * 2 ** attempt);
  }
  return null;
}

await run(createTask);
