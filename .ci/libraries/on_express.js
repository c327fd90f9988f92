// express-idempotency with its defaults, and its Redis adapter. The work is the same as in tasks.py.

import { randomUUID } from "node:crypto";
import { appendFileSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

import express from "express";
import { getSharedIdempotencyService, idempotency } from "express-idempotency";
import adapter from "express-idempotency-redis-adapter";

const file = `${process.env.RETRYLAB_DATA}/tasks.jsonl`;
appendFileSync(file, "");

/** @param {string} title */
async function create(title) {
  await sleep(50);
  const task = { id: randomUUID(), title };
  appendFileSync(file, JSON.stringify(task) + "\n");
  if (process.env.RETRYLAB_PAUSE) await fetch(process.env.RETRYLAB_PAUSE);
  return task;
}

const dataAdapter = new adapter.default({ connectionConfig: { url: process.env.REDIS_URL } });
await dataAdapter.connect();

const app = express().use(express.json());
app.get("/tasks", (_, response) => response.send(readFileSync(file)));
app.post("/tasks", idempotency({ dataAdapter }), async (request, response) => {
  if (!getSharedIdempotencyService().isHit(request)) response.status(201).json(await create(request.body.title));
});
app.listen(Number(process.env.PORT), "127.0.0.1");
