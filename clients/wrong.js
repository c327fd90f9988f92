// A client with one line out of place. Find it: retrylab grade -- node wrong.js

const ATTEMPTS = 4;

const sleep = (seconds) => new Promise((resolve) => setTimeout(resolve, 1000 * seconds));

// Returns the status and the seconds of Retry-After. With no answer, the status is null.
async function post(url, body, key) {
  const headers = { "Content-Type": "application/json", "Idempotency-Key": key };
  try {
    const response = await fetch(url, { method: "POST", headers, body, signal: AbortSignal.timeout(2000) });
    await response.text();
    return [response.status, Number(response.headers.get("Retry-After")) || 0];
  } catch {
    return [null, 0];
  }
}

async function createTask(url, title, operation) {
  const body = JSON.stringify({ title });
  for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
    const key = crypto.randomUUID();
    const [status, retryAfter] = await post(url, body, key);
    console.error(`attempt ${attempt}, key ${key}: ${status ?? "no answer"}`);
    if (status && status < 300) return "done";
    if (status && status < 500 && ![409, 429].includes(status)) return "failed";
    if (attempt < ATTEMPTS) await sleep(retryAfter + Math.random() * 0.05 * 2 ** attempt);
  }
  return "unknown"; // Not "failed": any of those attempts may have been stored.
}

const { RETRYLAB_URL, RETRYLAB_TITLE, RETRYLAB_OPERATION } = process.env;
createTask(RETRYLAB_URL, RETRYLAB_TITLE, RETRYLAB_OPERATION).then((told) => {
  console.log(told);
  process.exitCode = told === "done" ? 0 : 1;
});
