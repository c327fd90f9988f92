"""The last solution's clean-up forgets a receipt after a day, and not before. It must be copied beside the solution."""

import os
import runpy
import time
from collections.abc import Callable
from unittest.mock import patch

import server_plumbing
from server_plumbing import TASKS, Database, Reply, Request


def check(create_task: Callable[[Database, Request], Reply], table: str, clean_up: Callable[[Database], None]) -> None:
    db = Database()
    db.run(TASKS)
    db.run(table)
    request = Request("a", "kept for a day", b'{"title": "Water the plants"}')
    first = create_task(db, request)
    for hours, is_replayed in [(23, True), (25, False)]:
        with patch("time.time", return_value=time.time() + hours * 3600):
            clean_up(db)
        assert (create_task(db, request) == first) == is_replayed, hours


server_plumbing.serve = check
runpy.run_path(os.path.join(os.path.dirname(__file__), "server_5.py"))
