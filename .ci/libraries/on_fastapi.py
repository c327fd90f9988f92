"""asgi-idempotency-header with its defaults, or idemkit as its README sets it up. The argument says which."""

import os
import sys

import tasks
import uvicorn
from fastapi import FastAPI

app = FastAPI()
app.get("/tasks")(tasks.every)


@app.post("/tasks", status_code=201)
def create(body: dict[str, str]) -> dict[str, str]:
    return tasks.create(body["title"])


if sys.argv[1] == "idemkit":
    from idemkit import HttpConfig, IdempotencyMiddleware, RedisBackend

    config = HttpConfig(scope=lambda request: request.headers.get("authorization", "anonymous"))
    app.add_middleware(IdempotencyMiddleware, backend=RedisBackend.from_url(os.environ["REDIS_URL"]), config=config)
else:
    from idempotency_header_middleware import IdempotencyHeaderMiddleware, backends
    from redis.asyncio import Redis

    backend = backends.RedisBackend(Redis.from_url(os.environ["REDIS_URL"]))
    app.add_middleware(IdempotencyHeaderMiddleware, backend=backend)

uvicorn.run(app, host="127.0.0.1", port=int(os.environ["PORT"]), log_level="warning")
