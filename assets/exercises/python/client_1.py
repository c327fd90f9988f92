from __future__ import annotations

import random
import time

from client_plumbing import post, run

ATTEMPTS = 4


def create_task(title: str, operation: str) -> bool | None:
    """Returns True if the task is stored, False if it was refused, and None if that is unknown.

    `operation` is the job's id in the queue that runs it.
    """
    key = operation
    for attempt in range(1, ATTEMPTS + 1):
        reply = post(title, key)
        if reply.status == 201:
            return True
        if reply.status and 400 <= reply.status < 500 and reply.status not in (408, 409, 429):
            return False if attempt == 1 else None  # An earlier attempt may have been stored.
        if attempt < ATTEMPTS:
            time.sleep(reply.retry_after + random.uniform(0, 0.02 * 2**attempt))
    return None


run(create_task)
