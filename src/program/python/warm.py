"""Runs a script many times in one interpreter, each time in a fork unless `is_plain` holds.

This is a server as in process/servers.rs. A request is the folder to run in, then the arguments.
The reply is the status from `wait`, the microseconds of processor time, and the peak memory in
bytes.
"""

from __future__ import annotations

import contextlib
import gc
import io
import os
import resource
import sys
import time
from collections.abc import Callable
from typing import NoReturn

from warm_script import Script, decoded, finish_threads, flush_files

BYTES_PER_UNIT = 1 if sys.platform == "darwin" else 1024


def prepare(folder: str) -> None:
    os.chdir(folder)
    reopened = os.open(input_path, os.O_RDONLY)
    os.dup2(reopened, 0)
    os.close(reopened)
    for name in ("random", "numpy.random"):
        if name in sys.modules:
            sys.modules[name].seed()


def new_stream(number: int, like: io.TextIOWrapper) -> io.TextIOWrapper:
    raw = open(number, "wb" if number else "rb", closefd=False)  # noqa: SIM115
    return io.TextIOWrapper(raw, like.encoding, like.errors, newline="\n")


def run_here(arguments: list[str]) -> int:
    """Returns the exit status."""
    streams = [new_stream(number, like) for number, like in enumerate(originals)]
    sys.stdin, sys.stdout, sys.stderr = streams
    vars(sys).update(__stdin__=sys.stdin, __stdout__=sys.stdout, __stderr__=sys.stderr)
    variables, status = script.start(arguments), 0
    try:
        exec(script.code, variables)  # noqa: S102
    except SystemExit as leaving:
        status = leaving.code if isinstance(leaving.code, int) else int(leaving.code is not None)
        if not isinstance(leaving.code, (int, type(None))):
            print(leaving.code, file=sys.stderr)
    except BaseException as error:  # noqa: BLE001
        theirs = error.__traceback__.tb_next if error.__traceback__ else None
        sys.excepthook(type(error), error.with_traceback(theirs), theirs)
        status = 1
    if not script.is_plain:
        finish_threads()
    flushes = [it.flush for it in (sys.stdout, sys.stderr, *streams) if hasattr(it, "flush")]
    last = gc.collect if script.is_plain else flush_files
    endings: list[Callable[[], object]] = [*flushes, variables.clear, last, *flushes]
    for ending in endings:
        # The script may have closed or detached a stream.
        with contextlib.suppress(ValueError):
            ending()
    return status & 0xFF


def run_in_fork(folder: str, arguments: list[str]) -> NoReturn:
    modules = len(sys.modules)
    prepare(folder)
    status = run_here(arguments)
    if len(sys.modules) > modules:
        # A module of the user's may hold a file that only the interpreter's shutdown closes.
        sys.exit(status)
    # Shutdown takes longer than most runs, since it makes the fork copy nearly every page.
    os._exit(status)


def forget_submodules() -> None:
    """Our own imports would let a script use `collections.abc` without importing it."""
    for name in list(sys.modules):
        package, _, part = name.rpartition(".")
        if package in script.imports & {"collections", "importlib"} and not part.startswith("_"):
            del sys.modules[name]
            vars(sys.modules[package]).pop(part, None)


def serve() -> None:
    socket = os.dup(0)
    with open(socket, "rb") as requests:
        for line in requests:
            [folder], arguments = map(decoded, line.decode().rstrip("\n").split(" "))
            if script.is_plain:
                started = time.process_time()
                prepare(folder)
                status = run_here(arguments) << 8
                usage = resource.getrusage(resource.RUSAGE_SELF)
                seconds = time.process_time() - started
            elif (child := os.fork()) == 0:
                run_in_fork(folder, arguments)
            else:
                _, status, usage = os.wait4(child, 0)
                seconds = usage.ru_utime + usage.ru_stime
            reply = status, seconds * 1e6, usage.ru_maxrss * BYTES_PER_UNIT
            os.write(socket, b"%d %d %d\n" % reply)


input_path = os.environ.pop("CROSSCHECK_INPUT")
originals = [it for it in (sys.stdin, sys.stdout, sys.stderr) if isinstance(it, io.TextIOWrapper)]
script = Script(sys.argv[1])
forget_submodules()
script.preload()
serve()
