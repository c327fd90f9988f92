"""A checkout that makes two writes, one of them carelessly. docs/proxy.md finds which."""

import json
import os
import time
import uuid
from http.client import HTTPException
from urllib.request import Request, urlopen

ATTEMPTS = 3


def post(path: str, body: dict[str, object], key: str | None = None) -> int:
    """Returns the id of what was made."""
    headers = {"Content-Type": "application/json"} | ({"Idempotency-Key": key} if key else {})
    request = Request(os.environ["RETRYLAB_BASE_URL"] + path, json.dumps(body).encode(), headers)
    for attempt in range(ATTEMPTS):
        try:
            with urlopen(request, timeout=5) as response:
                return int(json.load(response)["id"])
        except (OSError, HTTPException):
            time.sleep(0.05 * 2**attempt)
    raise SystemExit(f"POST {path} may or may not have been done")


if __name__ == "__main__":
    order = post("/orders", {"item": "fern"}, key=str(uuid.uuid4()))
    post("/charges", {"order": order, "amount": 80})
