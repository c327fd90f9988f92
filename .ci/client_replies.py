"""The right clients and the solutions of the client exercise, against replies that the grader does not give."""

import os
import subprocess
import threading
import time
import unittest
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

ROOT = Path(__file__).parent.parent
COMMANDS = [["python3", "clients/right.py"], ["node", "clients/right.js"]]
SOLUTIONS = [
    ["python3", "-B", "assets/exercises/python/client_1.py"],
    ["node", "assets/exercises/javascript/client_1.mjs"],
]


def run(command: list[str], statuses: list[int | None], headers: dict[str, str]) -> tuple[str, list[float]]:
    """What the client reports, and when each request came. The last status repeats, and None is a lost reply."""
    arrivals: list[float] = []

    class Handler(BaseHTTPRequestHandler):
        def answer(self) -> None:
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            arrivals.append(time.time())
            status = statuses[min(len(arrivals), len(statuses)) - 1]
            if status is None:
                return
            self.send_response_only(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()

        do_GET = do_POST = answer  # noqa: N815

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        url = f"http://127.0.0.1:{server.server_port}/tasks"
        variables = {**os.environ, "RETRYLAB_URL": url, "RETRYLAB_TITLE": "Water", "RETRYLAB_OPERATION": "op"}
        try:
            ended = subprocess.run(
                command, cwd=ROOT, env=variables, capture_output=True, text=True, timeout=60, check=False
            )
        finally:
            server.shutdown()
    return ended.stdout.split()[-1], arrivals


class RightClients(unittest.TestCase):
    def test_a_refusal_is_a_failure_only_if_no_earlier_attempt_is_in_doubt(self) -> None:
        commands = COMMANDS + SOLUTIONS
        for statuses, expected in [([401], "failed"), ([None, 401], "unknown"), ([504, 400], "unknown")]:
            with ThreadPoolExecutor(len(commands)) as pool:
                runs = [pool.submit(run, command, statuses, {}) for command in commands]
            self.assertEqual([it.result()[0] for it in runs], [expected] * len(commands), statuses)

    def test_a_408_is_retried(self) -> None:
        for command in COMMANDS:
            self.assertEqual(run(command, [408, 200], {})[0], "done")

    def test_a_redirect_is_no_success(self) -> None:
        for command in COMMANDS:
            self.assertEqual(run(command, [302, 200], {"Location": "/login"})[0], "unknown")

    def test_a_date_in_retry_after_is_obeyed(self) -> None:
        for command in COMMANDS:
            until = int(time.time()) + 3
            told, arrivals = run(command, [429, 200], {"Retry-After": formatdate(until, usegmt=True)})
            self.assertEqual(told, "done")
            self.assertGreater(arrivals[1], until - 0.1)


if __name__ == "__main__":
    unittest.main()
