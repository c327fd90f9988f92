"""The right clients, against replies that the grader does not give."""

import os
import subprocess
import threading
import time
import unittest
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

CLIENTS = Path(__file__).parent.parent / "clients"
COMMANDS = [["python3", str(CLIENTS / "right.py")], ["node", str(CLIENTS / "right.js")]]


def run(command: list[str], status: int, headers: dict[str, str]) -> tuple[str, list[float]]:
    """What the client was told, and when each request came. Only the first gets this reply, and the rest 200."""
    arrivals: list[float] = []

    class Handler(BaseHTTPRequestHandler):
        def answer(self) -> None:
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            arrivals.append(time.time())
            self.send_response_only(status if len(arrivals) == 1 else 200)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()

        do_GET = do_POST = answer  # noqa: N815

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        url = f"http://127.0.0.1:{server.server_port}/tasks"
        variables = {**os.environ, "RETRYLAB_URL": url, "RETRYLAB_TITLE": "Water", "RETRYLAB_OPERATION": "op"}
        try:
            ended = subprocess.run(command, env=variables, capture_output=True, text=True, timeout=60, check=False)
        finally:
            server.shutdown()
    return ended.stdout.strip(), arrivals


class RightClients(unittest.TestCase):
    def test_a_408_is_retried(self) -> None:
        for command in COMMANDS:
            self.assertEqual(run(command, 408, {})[0], "done")

    def test_a_redirect_is_no_success(self) -> None:
        for command in COMMANDS:
            self.assertEqual(run(command, 302, {"Location": "/login"})[0], "unknown")

    def test_a_date_in_retry_after_is_obeyed(self) -> None:
        for command in COMMANDS:
            until = int(time.time()) + 3
            told, arrivals = run(command, 429, {"Retry-After": formatdate(until, usegmt=True)})
            self.assertEqual(told, "done")
            self.assertGreater(arrivals[1], until - 0.1)


if __name__ == "__main__":
    unittest.main()
