"""A user's script inside an interpreter that stays alive."""

from __future__ import annotations

import ast
import atexit
import builtins
import contextlib
import gc
import importlib
import io
import os
import sys
from types import ModuleType

# Modules whose state a script cannot change without assigning to an attribute.
PLAIN_MODULES = {"bisect", "collections", "functools", "heapq", "itertools", "math"}
PLAIN_MODULES |= {"random", "string", "sys"}
PLAIN_SYS = {"argv", "exit", "maxsize", "setrecursionlimit", "stderr", "stdin", "stdout"}
REFLECTION = {"delattr", "eval", "exec", "getattr", "globals", "locals", "open", "setattr", "vars"}
# Loaded once if the script imports them, since they take longer to load than most runs take.
USUAL_MODULES = PLAIN_MODULES | {"argparse", "array", "copy", "dataclasses", "decimal"}
USUAL_MODULES |= {"fractions", "numpy", "operator", "re", "threading", "typing"}
BUFFERS = {io.TextIOWrapper, io.BufferedWriter}


class Script:
    def __init__(self, path: str) -> None:
        with open(path, "rb") as file:
            self.tree = ast.parse(file.read(), path)
        self.code = compile(self.tree, path, "exec", dont_inherit=True)
        self.imports = imports_of(self.tree)
        folder = os.path.dirname(os.path.realpath(path))
        is_safe_path = sys.flags.isolated or getattr(sys.flags, "safe_path", False)
        sys.path[:1] = [] if is_safe_path else [folder]
        self.own_modules = {it for it in self.imports if os.path.exists(f"{folder}/{it}.py")}
        # A plain script can change nothing but its own variables, and so needs no fork.
        self.is_plain = not self.own_modules and is_plain(self.tree)
        self.recursion_limit = sys.getrecursionlimit()
        # The script takes the server's place as `__main__`. This keeps the server's module alive.
        self.server = sys.modules["__main__"]

    def preload(self) -> None:
        for name in self.imports & USUAL_MODULES - self.own_modules:
            try:
                importlib.import_module(name)
            except ImportError:
                continue
        if hasattr(gc, "freeze"):
            # A collection would touch every object, and make each fork copy them all.
            gc.freeze()

    def start(self, arguments: list[str]) -> dict[str, object]:
        """Sets up a run, and returns its global variables."""
        main = sys.modules["__main__"] = ModuleType("__main__")
        vars(main).update(__file__=self.code.co_filename, __builtins__=builtins)
        sys.argv = [self.code.co_filename, *arguments]
        sys.setrecursionlimit(self.recursion_limit)
        return vars(main)


def finish_threads() -> None:
    """What Python does first when a script has ended."""
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()


def flush_files() -> None:
    """What Python does last. A module or a cycle may hold a file, and PyPy closes none early."""
    for file in [it for it in gc.get_objects() if type(it) in BUFFERS]:
        with contextlib.suppress(OSError, ValueError):
            file.flush()
    gc.collect()


def decoded(words: str) -> list[str]:
    """The inverse of `encoded` in process/servers.rs."""
    return [os.fsdecode(bytes.fromhex(word)) for word in words.split(",")[1:]]


def imports_of(tree: ast.AST) -> set[str]:
    names = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            names.add(node.module or ".")
    return names


def is_plain(tree: ast.AST) -> bool:
    """Whether a run of the script can leave no state behind for the next. In doubt, no."""
    uses_of_sys = 0
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute):
            if node.attr.startswith("_") or not isinstance(node.ctx, ast.Load):
                return False
            if isinstance(node.value, ast.Name) and node.value.id == "sys":
                uses_of_sys -= node.attr in PLAIN_SYS
        elif isinstance(node, ast.Name):
            if node.id in REFLECTION or (node.id.startswith("__") and node.id != "__name__"):
                return False
            uses_of_sys += node.id == "sys"
        elif isinstance(node, ast.ImportFrom):
            names = {alias.name for alias in node.names}
            if any(name.startswith("_") for name in names):
                return False
            if node.module == "sys" and not names <= PLAIN_SYS:
                return False
        elif isinstance(node, ast.alias) and node.name == "sys" and node.asname:
            return False
        elif isinstance(node, ast.FunctionDef) and node.name == "__del__":
            # It could run during a later case.
            return False
    return uses_of_sys == 0 and imports_of(tree) <= PLAIN_MODULES
