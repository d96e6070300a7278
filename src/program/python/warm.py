"""Runs a helper script many times, each in a fork of one interpreter that has already started.

Standard input is a socket. A request is a line of the script's arguments, each in hexadecimal.
The reply is a line with the status from `wait`.
"""

from __future__ import annotations

import importlib
import os
import resource
import sys
from types import ModuleType, TracebackType

# Loaded once if the script names them, since they take longer to load than most runs take.
USUAL_MODULES = "bisect collections decimal fractions functools heapq itertools math random re"


def hide_own_frame(
    kind: type[BaseException], error: BaseException, frames: TracebackType | None
) -> None:
    theirs = frames.tb_next if frames else None
    sys.__excepthook__(kind, error.with_traceback(theirs), theirs)


def fork_for_a_request() -> list[str]:
    """Returns only in a fork, with the arguments."""
    with open(0, "rb", closefd=False) as requests:
        for line in requests:
            if os.fork() == 0:
                return [os.fsdecode(bytes.fromhex(word.decode())) for word in line.split()]
            os.write(0, b"%d\n" % os.wait()[1])
    sys.exit()


path, most_bytes, input_path = sys.argv[1], int(sys.argv[2]), sys.argv[3]
with open(path, "rb") as file:
    code = compile(file.read(), path, "exec", dont_inherit=True)
folder = os.path.dirname(os.path.realpath(path))
for name in [*USUAL_MODULES.split(), "string", "typing"]:
    if name in code.co_names and not os.path.exists(f"{folder}/{name}.py"):
        importlib.import_module(name)
sys.path[0] = folder
resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes + 1, most_bytes + 1))

sys.argv = [path, *fork_for_a_request(), *sys.argv[4:]]
os.dup2(os.open(input_path, os.O_RDONLY), 0)
sys.excepthook = hide_own_frame
# The script becomes `__main__`, and this module must outlive that.
this_module, main = sys.modules["__main__"], ModuleType("__main__")
sys.modules["__main__"], main.__file__ = main, path
exec(code, vars(main))  # noqa: S102
