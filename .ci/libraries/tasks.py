"""The work that each Python library guards: a line in a file, which no transaction of Redis's covers."""

import json
import os
import time
import uuid
from pathlib import Path
from urllib.request import urlopen

FILE = Path(os.environ["RETRYLAB_DATA"]) / "tasks.jsonl"
FILE.touch()


def create(title: str) -> dict[str, str]:
    time.sleep(0.05)
    task = {"id": uuid.uuid4().hex, "title": title}
    with FILE.open("a") as file:
        file.write(json.dumps(task) + "\n")
    if pause := os.environ.get("RETRYLAB_PAUSE"):
        urlopen(pause).close()
    return task


def every() -> list[dict[str, str]]:
    return [json.loads(line) for line in FILE.read_text().splitlines()]
