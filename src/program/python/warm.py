"""Runs a script many times in one interpreter, each time in a fork unless it is plain.

This is a server as in process/servers.rs. A request is the folder to run in, then the arguments.
The reply is the status from `wait`, the microseconds of processor time, and the peak in bytes.
"""

from __future__ import annotations

import io
import os
import resource
import sys
import time
from types import TracebackType

from warm_script import Script, decoded

BYTES_PER_UNIT = 1 if sys.platform == "darwin" else 1024


def hide_own_frame(
    kind: type[BaseException], error: BaseException, frames: TracebackType | None
) -> None:
    theirs = frames.tb_next if frames else None
    sys.__excepthook__(kind, error.with_traceback(theirs), theirs)


def prepare(folder: str) -> None:
    os.chdir(folder or home)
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
    variables, status = script.start(arguments), 0
    try:
        exec(script.code, variables)  # noqa: S102
    except SystemExit as leaving:
        status = leaving.code if isinstance(leaving.code, int) else int(leaving.code is not None)
        if not isinstance(leaving.code, (int, type(None))):
            print(leaving.code, file=sys.stderr)
    except BaseException as error:  # noqa: BLE001
        hide_own_frame(type(error), error, error.__traceback__)
        status = 1
    variables.clear()
    for stream in streams:
        try:
            stream.close()
        except ValueError:
            continue  # The script has detached it.
    return status & 0xFF


def serve() -> list[str]:
    """Returns only in a fork, with the arguments."""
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
                prepare(folder)
                return arguments
            else:
                _, status, usage = os.wait4(child, 0)
                seconds = usage.ru_utime + usage.ru_stime
            reply = status, seconds * 1e6, usage.ru_maxrss * BYTES_PER_UNIT
            os.write(socket, b"%d %d %d\n" % reply)
    sys.exit()


home, input_path = os.getcwd(), os.environ.pop("CROSSCHECK_INPUT")
originals = [it for it in (sys.stdin, sys.stdout, sys.stderr) if isinstance(it, io.TextIOWrapper)]
script = Script(sys.argv[1])
script.preload()
arguments_of_fork = serve()
# Python made its stdin for the socket. The fork goes on to end as any script does.
sys.stdin = vars(sys)["__stdin__"] = new_stream(0, originals[0])
sys.excepthook = hide_own_frame
exec(script.code, script.start(arguments_of_fork))  # noqa: S102
