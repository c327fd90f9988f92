"""Runs a user's program for the simulator, which is at the other end of standard input and output.

Each line from the simulator has inputs for one worker, and gets one line with the worker's step after each input.
src/engine/scenario/program/protocol.rs has the forms. This file needs Python 3.9 and nothing else.
"""

# ruff: noqa: E402
from __future__ import annotations

import sys

# The current folder comes first, and a file there must not stand in for a module.
sys.path[:] = [folder for folder in sys.path if folder]

import ast
import builtins
import datetime
import io
import json
import os
import random
import re
import signal
import threading
import time
import types
from collections.abc import Callable, Iterator
from contextlib import contextmanager

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

EPOCH = 1_767_225_600  # 2026-01-01T00:00:00Z
YEAR = 365 * 86_400
# These show a slip in the code, and say nothing of its design.
BUGS = (NameError, TypeError, AttributeError, ImportError, SyntaxError, LookupError, ArithmeticError)
MORE_BUGS = (RecursionError, NotImplementedError, MemoryError)


class Timeout(Exception):
    """No reply came in time. The request may have been served, or not."""


class ConnectionReset(Timeout):
    """The connection was reset. The request may have been served, or not."""


class Refused(Exception):
    """The connection was refused, so the request was never sent."""


class Deadlock(Exception):
    """Two transactions waited for each other. This one has been rolled back."""


class Failed(Exception):
    """For the program to raise. The job is not called again, unless `retry` is true."""

    def __init__(self, *reason: object, retry: bool = False) -> None:
        super().__init__(*reason)
        self.retry = retry


class Abandoned(BaseException):
    """Unwinds a worker that the simulator has finished with."""


EXCEPTIONS = {"Timeout": Timeout, "Refused": Refused, "Reset": ConnectionReset, "Deadlock": Deadlock}


class Simulator:
    """The two pipes, and the worker that the last message was for."""

    def __init__(self) -> None:
        self.reader, self.writer = open(os.dup(0), "rb"), open(os.dup(1), "wb", 0)  # noqa: SIM115
        nowhere = os.open(os.devnull, os.O_RDWR)
        os.dup2(nowhere, 0)
        os.dup2(nowhere, 1)
        opening = json.loads(self.reader.readline())
        self.file: str = opening["file"]
        self.source: str = opening["source"]
        self.inputs: list[Any] = []
        self.steps: list[tuple[int, object, list[int]]] = []
        self.is_abandoned = False
        # Zero while it waits for the simulator.
        self.busy_with = 0
        self.messages = 0
        self.now: int | None = None
        self.seeded: random.Random | None = None
        self.printed = ""
        self.outermost: types.FrameType | None = None

    def act(self, action: object, stack: list[int] | None = None) -> Any:  # noqa: ANN401
        """Reports a step, and gives the input that follows it. A stack is the program's lines, from the innermost."""
        if not self.is_abandoned:
            line, *callers = (self.stack() if stack is None else stack) or [0]
            self.steps.append((line, action, [callers[0], callers[-1]] if callers else [0, 0]))
            if not self.inputs:
                self.answer()
                self.is_abandoned = self.listen()
        if self.is_abandoned:
            raise Abandoned
        return self.inputs.pop()

    def ask(self, action: object) -> Any:  # noqa: ANN401
        """Performs an action that may take time, and gives its result."""
        result = self.act(action)
        self.now = None
        if "raise" in result:
            raise EXCEPTIONS[result["raise"]]
        return json.loads(result["value"])

    def answer(self) -> None:
        self.writer.write(json.dumps(self.steps).encode() + b"\n")
        self.steps = []

    def listen(self) -> bool:
        """Reads a message, and says whether it is for a new worker."""
        self.busy_with = 0
        line = self.reader.readline()
        if not line:
            os._exit(0)
        self.messages += 1
        self.busy_with = self.messages
        message = json.loads(line)
        self.inputs = message["inputs"][::-1]
        return bool(message["restart"])

    def frames(self, frame: types.FrameType | None) -> list[types.FrameType]:
        """The program's own, from the innermost."""
        frames = []
        while frame:
            if frame.f_code.co_filename == self.file:
                frames.append(frame)
            frame = frame.f_back
        return frames

    def stack(self) -> list[int]:
        frames = self.frames(sys._getframe())
        self.outermost = frames[-1] if frames else self.outermost
        return [frame.f_lineno for frame in frames]

    def fail(self, message: str, frames: list[tuple[int, str]]) -> NoReturn:
        """Reports a bug, whatever the program would catch, and ends."""
        self.steps.append((frames[-1][0] if frames else 0, {"error": [printable(message), frames]}, [0, 0]))
        self.answer()
        os._exit(0)

    def fail_at(self, frame: types.FrameType | None, message: str) -> NoReturn:
        self.fail(message, [(it.f_lineno, it.f_code.co_name) for it in reversed(self.frames(frame))])


simulator = Simulator()


def printable(text: str) -> str:
    """Without what differs in each run, or cannot be written as UTF-8."""
    return re.sub(r" at 0x[0-9a-fA-F]+", "", text[:2000]).encode(errors="replace").decode()


def is_importing() -> bool:
    """A module is imported once for all workers, so what it does then must not be a step of the first."""
    frame: types.FrameType | None = sys._getframe()
    while frame and frame.f_code.co_filename != simulator.file:
        if frame.f_code.co_filename.startswith("<frozen importlib"):
            return True
        frame = frame.f_back
    return frame is None


# What a program imports from retrylab.


class Reply:
    def __init__(self, status: int, retry_after: float | None) -> None:
        self.status, self.retry_after = status, retry_after
        self.ok = 200 <= status < 300

    def __repr__(self) -> str:
        return f"Reply({self.status})"


class LookupReply(Reply):
    @property
    def found(self) -> bool | None:
        """None if the service did not say."""
        return {200: True, 404: False}.get(self.status)


def misuse(message: str) -> NoReturn:
    simulator.fail_at(sys._getframe(), message)


def text(value: object, what: str) -> str:
    if not isinstance(value, str):
        misuse(f"{what} must be a string, not {type(value).__name__}")
    return value.encode(errors="replace").decode()


def micros(seconds: object, what: str) -> int:
    if isinstance(seconds, bool) or not isinstance(seconds, (int, float)) or not seconds >= 0:
        misuse(f"{what} must be a number of seconds from 0 up, not {seconds!r}")
    return round(min(seconds, YEAR) * 1e6)


def write_of(name: object, job_id: object) -> list[str]:
    return [text(name, "a step's name"), text(job_id, "a job's id")]


def post(name: str, job_id: str, key: str | None = None, timeout: float | None = None) -> Reply:
    sent_key = None if key is None else text(key, "a key")
    limit = None if timeout is None else micros(timeout, "a timeout")
    return Reply(*simulator.ask({"post": [write_of(name, job_id), sent_key, limit]}))


def lookup(name: str, job_id: str, timeout: float | None = None) -> LookupReply:
    limit = None if timeout is None else micros(timeout, "a timeout")
    return LookupReply(*simulator.ask({"lookup": [write_of(name, job_id), limit]}))


class Database:
    def get(self, key: str) -> object:
        return self._query({"get": text(key, "a key")})

    def put(self, key: str, value: object) -> None:
        self._query({"put": self._row(key, value)})

    def insert(self, key: str, value: object) -> bool:
        return bool(self._query({"insert": self._row(key, value)}))

    def delete(self, key: str) -> None:
        self._query({"delete": text(key, "a key")})

    def scan(self, prefix: str = "") -> list[tuple[str, object]]:
        return [(key, value) for key, value in self._query({"scan": text(prefix, "a prefix")})]

    def write(self, name: str, job_id: str) -> None:
        self._query({"write": write_of(name, job_id)})

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self._query("begin")
        try:
            yield
        except GeneratorExit:
            raise
        except BaseException:
            self._query("rollback")
            raise
        self._query("commit")

    def _query(self, query: object) -> Any:  # noqa: ANN401
        return simulator.ask({"database": query})

    def _row(self, key: str, value: object) -> list[str]:
        try:
            return [text(key, "a key"), json.dumps(value, allow_nan=False, separators=(",", ":"))]
        except (TypeError, ValueError) as error:
            misuse(f"the database holds only JSON values: {error}")


def offer_module() -> None:
    module = types.ModuleType("retrylab")
    offered = (Timeout, ConnectionReset, Refused, Deadlock, Failed, Reply, post, lookup)
    vars(module).update({it.__name__: it for it in offered}, db=Database())
    sys.modules["retrylab"] = module


# The clock, random numbers and printing, which follow the simulator.


def clock() -> int:
    if simulator.now is None and not is_importing():
        simulator.now = int(simulator.act("clock")["value"])
    return simulator.now or 0


def sleep(seconds: float) -> None:
    simulator.ask({"sleep": micros(seconds, "a sleep")})


def generator() -> random.Random:
    if is_importing():
        return random.Random(0)
    if simulator.seeded is None:
        simulator.seeded = random.Random(simulator.act("seed")["value"])
    return simulator.seeded


class Datetime(datetime.datetime):
    @classmethod
    def now(cls, tz: datetime.tzinfo | None = None) -> Datetime:
        return cls.fromtimestamp(time.time(), tz)

    @classmethod
    def utcnow(cls) -> Datetime:
        return cls.now(datetime.timezone.utc).replace(tzinfo=None)


class Printer(io.TextIOBase):
    def write(self, written: str) -> int:
        if not is_importing():
            *lines, simulator.printed = (simulator.printed + written).split("\n")
            for line in filter(str.strip, lines):
                simulator.act({"print": printable(line)})
        return len(written)


def replace(owner: object, **attributes: object) -> None:
    for name, value in attributes.items():
        setattr(owner, name, value)


def follow_the_simulator() -> None:
    def drawn(name: str) -> Callable[..., object]:
        return lambda *arguments, **named: getattr(generator(), name)(*arguments, **named)

    def seed(self: random.Random, a: Any = None, version: int = 2) -> None:  # noqa: ANN401
        real_seed(self, generator().getrandbits(64) if a is None else a, version)

    real_seed = random.Random.seed
    for name in ("monotonic", "perf_counter"):
        replace(time, **{name: lambda: clock() / 1e6, f"{name}_ns": lambda: clock() * 1000})
    replace(time, sleep=sleep, time=lambda: EPOCH + clock() / 1e6, time_ns=lambda: EPOCH * 10**9 + clock() * 1000)
    replace(datetime, datetime=Datetime)
    replace(random, **{name: drawn(name) for name in random.__all__ if name.islower()}, _urandom=drawn("randbytes"))
    replace(random.Random, seed=seed)
    replace(os, urandom=drawn("randbytes"))
    replace(sys, stdout=Printer(), stderr=Printer())


# A search runs a program thousands of times, so a real call that was pasted in must not go out.

REFUSED = {
    "use the network": "socket.connect socket.sendto socket.sendmsg socket.getaddrinfo socket.gethostbyname",
    "start a process": "subprocess.Popen os.system os.exec os.posix_spawn os.spawn os.fork os.forkpty os.startfile",
    "start a thread": "_thread.start_new_thread _thread.start_joinable_thread",
    "change files": "os.remove os.rename os.mkdir os.rmdir os.truncate os.link os.symlink os.chmod sqlite3.connect",
}
REFUSED_EVENTS = {event: what for what, events in REFUSED.items() for event in events.split()}


def guard(event: str, arguments: tuple[Any, ...]) -> None:
    writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC)
    what = "change files" if writes and arguments[0] != os.devnull else REFUSED_EVENTS.get(event)
    if what:
        misuse(f"a program cannot {what}, because a search runs it thousands of times. Use post and db")


def watch(worker: int, real_sleep: Callable[[float], None]) -> None:
    """Stops a program that computes for 2 s, or waits for 8 s, without an action."""
    watched, ticks, since = 0, 0, 0.0
    while True:
        real_sleep(0.25)
        # A loop in C never lets this thread run again, and then the alarm ends the process.
        if hasattr(signal, "alarm"):
            signal.alarm(12 if simulator.busy_with else 0)
        if simulator.busy_with != watched or not watched:
            watched, ticks, since = simulator.busy_with, 0, time.process_time()
        ticks += 1
        if time.process_time() - since > 2 or ticks > 32:
            message = "the program was stopped here, because it ran for seconds without a request, a query or a sleep"
            simulator.fail_at(sys._current_frames()[worker], message)


# Workers.


def compiled() -> types.CodeType:
    """The program, changed so that no `except` can keep an abandoned worker going."""
    try:
        tree = ast.parse(simulator.source, simulator.file)
        for node in ast.walk(tree):
            if isinstance(node, ast.Try):
                abandoned = ast.Name("__abandoned__", ast.Load())
                node.handlers.insert(0, ast.ExceptHandler(abandoned, None, [ast.Raise()]))
        return compile(ast.fix_missing_locations(tree), simulator.file, "exec", dont_inherit=True)
    except (SyntaxError, ValueError) as error:
        line, message = getattr(error, "lineno", None) or 0, getattr(error, "msg", error)
        simulator.fail(f"{type(error).__name__}: {message}", [(line, "")])


def traceback_of(error: BaseException) -> list[tuple[int, str]]:
    frames, entry = [], error.__traceback__
    while entry:
        if entry.tb_frame.f_code.co_filename == simulator.file:
            frames.append((entry.tb_lineno, entry.tb_frame.f_code.co_name))
        entry = entry.tb_next
    return frames


def describe(error: BaseException) -> str:
    return printable(f"{type(error).__name__}: {error}".removesuffix(": "))


def fail_if_a_bug(error: BaseException | None) -> None:
    # A retry library raises its own error from the last one.
    while error:
        if isinstance(error, BUGS + MORE_BUGS):
            simulator.fail(describe(error), traceback_of(error)[-20:])
        error = error.__cause__


def load(code: types.CodeType) -> dict[str, Any]:
    # Python keeps loggers between workers, and each worker would add its handlers again.
    if logging := sys.modules.get("logging"):
        for logger in (logging.root, *logging.root.manager.loggerDict.values()):
            logger.handlers = []
    module = sys.modules["program"] = types.ModuleType("program")
    names = vars(module)
    names.update(__file__=simulator.file, __builtins__=builtins, __abandoned__=Abandoned)
    try:
        exec(code, names)
    except (Exception, SystemExit) as error:
        simulator.fail(describe(error), traceback_of(error))
    if not callable(names.get("handle")):
        import difflib

        nearest = difflib.get_close_matches("handle", [name for name in names if callable(names[name])], 1, 0.5)
        lines = [line for name in nearest if (line := first_line(names[name]))]
        advice = f": did you mean to call `{nearest[0]}` that?" if nearest else ", as in `def handle(job):`"
        simulator.fail(f"the program must define `handle`{advice}", [(line, "") for line in lines])
    return names


def first_line(function: object) -> int:
    code = getattr(getattr(function, "__wrapped__", function), "__code__", None)
    return code.co_firstlineno if code and code.co_filename == simulator.file else 0


def call(function: Callable[..., object], *arguments: object) -> tuple[object, list[int]]:
    """Gives the last step of a call, and its stack."""
    simulator.outermost = simulator.now = None
    try:
        result = function(*arguments)
    except Abandoned:
        raise
    except BaseException as error:
        if isinstance(error, TypeError) and not traceback_of(error):
            simulator.fail(describe(error), [(first_line(function), "")])
        fail_if_a_bug(error)
        kind = "other" if not isinstance(error, Failed) else "failed-for-now" if error.retry else "failed"
        frames = traceback_of(error) or traceback_of(error.__cause__ or error)
        return {"raise": [kind, describe(error)]}, [line for line, _ in reversed(frames)] or [first_line(function)]
    if isinstance(result, (types.CoroutineType, types.GeneratorType)):
        simulator.fail("this must be a plain function, with no async and no yield", [(first_line(function), "")])
    return "return", [simulator.outermost.f_lineno if simulator.outermost else first_line(function)]


def work(code: types.CodeType) -> NoReturn:
    """Is one worker, until it is abandoned."""
    simulator.inputs.pop()
    simulator.is_abandoned, simulator.printed = False, ""
    simulator.now = simulator.seeded = None
    names = load(code)
    order = simulator.act({"ready": "relay" in names}, [])
    while True:
        if order == "relay":
            order = simulator.act(*call(names["relay"]))
        else:
            order = simulator.act(*call(names["handle"], types.SimpleNamespace(**order["handle"])))


def main() -> None:
    simulator.listen()
    code = compiled()
    threading.Thread(target=watch, args=(threading.get_ident(), time.sleep), daemon=True).start()
    offer_module()
    follow_the_simulator()
    sys.addaudithook(guard)
    while True:
        try:
            work(code)
        except Abandoned:
            continue


main()
