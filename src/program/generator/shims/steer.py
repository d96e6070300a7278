"""Runs a generator script many times, with `random` drawing from Crosscheck's choices.

Standard input is a socket that speaks generator/protocol.rs. Standard output and standard error
are files, which Crosscheck reads and empties.
"""

from __future__ import annotations

import ast
import atexit
import importlib
import os
import resource
import sys
import threading
import traceback
from types import CodeType, ModuleType

import steer_random
from steer_draws import Decks, GivenUp, Replay, Source
from steer_script import PLAIN_MODULES, imports_of, is_closed, is_plain

REPLIED = 77

later_arguments = sys.argv[4:]
thread_errors: list[object] = []


def is_due_to_steering(error: BaseException, source: Source) -> bool:
    """Whether the script's own odds would hardly ever have led to this."""
    draws = zip(source.record[::4], source.record[2::4])
    drew_zero = isinstance(error, ZeroDivisionError) and (0, steer_random.FLOATS - 1) in draws
    return not source.is_natural and (drew_zero or isinstance(error, RecursionError))


def describe(error: BaseException) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [it for it in frames if os.path.dirname(it.filename) != os.path.dirname(__file__)]
    return "".join(
        traceback.format_list(theirs) + traceback.format_exception_only(type(error), error)
    )


def run_script(code: CodeType, argument: str, source: Source, is_forked: bool) -> str:
    main = sys.modules["__main__"] = ModuleType("__main__")
    main.__file__ = code.co_filename
    sys.argv = [code.co_filename, argument, *later_arguments]
    streams = [open(fd, "w", encoding="utf-8", closefd=False) for fd in (1, 2)]  # noqa: SIM115
    sys.stdout, sys.stderr = streams
    vars(sys).update(__stdout__=sys.stdout, __stderr__=sys.stderr)
    status = "done"
    try:
        exec(code, vars(main))  # noqa: S102
    except GivenUp:
        status = source.status
    except SystemExit as leaving:
        if leaving.code not in (None, 0):
            status = complain(f"sys.exit({leaving.code!r})\n")
    except BaseException as error:  # noqa: BLE001
        status = "cut" if is_due_to_steering(error, source) else complain(describe(error))
    if is_forked:
        for thread in threading.enumerate():
            if thread is not threading.current_thread() and not thread.daemon:
                thread.join()
        atexit._run_exitfuncs()
    ours = [sys.stdout, sys.stderr, *streams]
    try:
        # Closes the files that the script opened on standard output itself.
        source.frame = None
        vars(main).clear()
        for stream in ours:
            if not getattr(stream, "closed", False):
                stream.flush()
    except (OSError, ValueError) as error:
        status = complain(f"{error}\n")
    return "failed" if thread_errors else status


def note_thread_error(error: threading.ExceptHookArgs) -> None:
    if error.exc_value and not isinstance(error.exc_value, (SystemExit, GivenUp)):
        thread_errors.append(complain(describe(error.exc_value)))


def complain(text: str) -> str:
    os.write(2, text.encode(errors="replace"))
    return "failed"


def serve(path: str, most_bytes: int) -> None:
    with open(path, "rb") as file:
        tree = ast.parse(file.read(), path)
    code = compile(tree, path, "exec", dont_inherit=True)
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(0), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes + 1, most_bytes + 1))
    steer_random.take_over_random()
    recursion_limit = sys.getrecursionlimit()
    threading.excepthook = note_thread_error

    sys.path[0] = os.path.dirname(os.path.realpath(path))
    own = {name for name in imports_of(tree) if os.path.exists(f"{sys.path[0]}/{name}.py")}
    for name in imports_of(tree) & (PLAIN_MODULES | {"argparse", "typing"}) - own:
        importlib.import_module(name)
    needs_fork = bool(own) or not is_plain(tree)

    def reply(line: str) -> None:
        replies.write(f"{line}\n".encode())
        replies.flush()

    def leave() -> None:
        reply(source.reply())
        os._exit(REPLIED)

    for line in requests:
        kind, *words = line.decode().split()
        if kind == "describe":
            reply("closed" if not needs_fork and is_closed(tree) else "open")
            continue
        argument, most, kept, *words = words
        source = (Replay if kind == "replay" else Decks)(int(most), int(kept), words)
        steer_random.start_case(source)
        if not needs_fork:
            source.status = run_script(code, argument, source, is_forked=False)
            reply(source.reply())
            sys.setrecursionlimit(recursion_limit)
        elif os.fork() == 0:
            source.on_giving_up = leave
            source.status = run_script(code, argument, source, is_forked=True)
            leave()
        elif (status := os.waitstatus_to_exitcode(os.wait()[1])) != REPLIED:
            source.status = complain(f"the script's process ended abruptly, with status {status}\n")
            reply(source.reply())


if __name__ == "__main__":
    # The script becomes `__main__`, and this module must outlive that.
    this_module = sys.modules["__main__"]
    serve(sys.argv[1], int(sys.argv[2]))
