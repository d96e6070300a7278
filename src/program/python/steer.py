"""Runs a generator script many times, with `random` drawing from Crosscheck's choices.

Standard input is a socket that carries one line each way for each case:

    random|natural ARGUMENT SEED
    replay ARGUMENT MOST LENIENT [VALUE SITE]...
    done|cut|failed [VALUE LOW HIGH SITE]...

Standard output and standard error are files, which Crosscheck reads and empties.
"""

from __future__ import annotations

import ast
import atexit
import importlib
import itertools
import os
import random
import resource
import sys
import threading
import traceback
from collections.abc import Callable, MutableSequence, Sequence
from types import CodeType, FrameType, ModuleType
from typing import Any

MOST_DRAWS = 4_000_000
# A wider range is drawn in pieces, so that each fits the other side's integers.
WIDEST = 1 << 100
# Sites below this are the other side's own.
FIRST_SITE = 1 << 16
REPLIED = 77
FLOATS = 1 << 53
# Modules whose state a script cannot change without assigning to an attribute.
PLAIN_MODULES = {"bisect", "collections", "functools", "heapq", "itertools", "math"}
PLAIN_MODULES |= {"random", "string", "sys"}
PLAIN_SYS = {"argv", "exit", "maxsize", "setrecursionlimit", "stderr", "stdout"}
REFLECTION = {"delattr", "eval", "exec", "getattr", "globals", "locals", "open"}
REFLECTION |= {"setattr", "vars", "exit", "quit", "input"}

Natural = Callable[[], int]
Stock = random.Random


class Cut(BaseException):
    """The script has drawn more than it may."""


class Source:
    """Answers the draws of one case, and records them."""

    def __init__(self, seed: int, most: int) -> None:
        self.rng = Stock(seed)
        self.most = most
        self.is_natural = False
        self.record: list[int] = []
        # Most draws come from the same frame as the last, whose callers cannot have moved.
        self.frame: FrameType | None = None
        self.frame_sites: dict[int, int] = {}
        self.on_cut: Callable[[], None] = lambda: None

    def choose(self, low: int, high: int, site: int, natural: Natural | None) -> int:
        raise NotImplementedError

    def draw(self, low: int, high: int, natural: Natural | None = None) -> int:
        """An integer from `low` to `high`. `natural` draws it, if that is not uniform."""
        if low < -WIDEST or high > WIDEST:
            return self.draw_wide(low, high)
        if len(self.record) >= 4 * self.most:
            self.on_cut()
            raise Cut
        frame = sys._getframe(2)
        if frame is not self.frame:
            self.frame, self.frame_sites = frame, {}
        site = self.frame_sites.get(frame.f_lasti)
        if site is None:
            site = self.frame_sites[frame.f_lasti] = site_of(frame)
        value = self.choose(low, high, site, natural)
        self.record += (value, low, high, site)
        return value

    def draw_wide(self, low: int, high: int) -> int:
        if low < 0 < high:
            share = -low / (high - low)
            is_negative = self.draw(0, 1, lambda: int(self.rng.random() < share))
            return self.draw(low, -1) if is_negative else self.draw(0, high)
        if high <= 0:
            return -self.draw(-high, -low)
        offset, room = 0, high - low
        for shift in range(room.bit_length() - 64, -64, -64):
            shift = max(shift, 0)
            piece = self.draw(0, room >> shift) << shift
            offset, room = offset + piece, min(room - piece, (1 << shift) - 1)
        return low + offset


class Swarm(Source):
    """Draws as the script would, or with a bias that each site picks for this case."""

    def __init__(self, seed: int, is_natural: bool) -> None:
        super().__init__(seed, MOST_DRAWS)
        self.is_natural = is_natural or self.rng.random() < 0.3
        self.styles: dict[int, tuple[str, int, float]] = {}

    def choose(self, low: int, high: int, site: int, natural: Natural | None) -> int:
        value = None if self.is_natural else self.biased(low, high, site)
        if value is not None and low <= value <= high:
            return value
        return natural() if natural else self.rng.randrange(low, high + 1)

    def biased(self, low: int, high: int, site: int) -> int | None:
        rng, drawn = self.rng, len(self.record) // 4
        if site not in self.styles:
            kinds = ["natural", "small", "small", "low", "high", "bounds", "scale", "repeat"]
            self.styles[site] = (
                rng.choice(kinds),
                rng.choice([0, 1, 3, 8, 20]),
                rng.choice([0, 0.05, 0.3]),
            )
        kind, reach, straying = self.styles[site]
        # The bias fades, so that a loop that retries until its values differ does end.
        if kind == "natural" or rng.random() < straying + (drawn > 400) / 5 + drawn / 1e6:
            return None
        near = int(rng.random() * (min(reach, high - low) + 1))
        if kind == "small":
            return nearby(low, high, near, rng)
        if kind == "scale":
            distance = rng.getrandbits(rng.randint(1, (high - low).bit_length() + 1))
            return nearby(low, high, distance, rng)
        if kind == "repeat":
            return self.record[-4 * rng.randint(1, min(drawn, reach + 1))] if drawn else None
        is_low = kind == "low" or (kind == "bounds" and rng.random() < 0.5)
        return low + near if is_low else high - near


class Replay(Source):
    """Takes the next value recorded at each site, as the Rust side's `Replay` does."""

    def __init__(self, most: int, is_lenient: bool, tape: list[int]) -> None:
        super().__init__(0, min(most, MOST_DRAWS))
        self.is_lenient = is_lenient
        self.values, self.sites = tape[::2], tape[1::2]
        self.place = self.improvised = 0
        self.absent: set[int] = set()

    def choose(self, low: int, high: int, site: int, natural: Natural | None) -> int:
        if site not in self.absent:
            try:
                self.place = self.sites.index(site, self.place) + 1
                value = self.values[self.place - 1]
                return low if value < low else high if value > high else value
            except ValueError:
                self.absent.add(site)
        self.improvised += 1
        reach = min(self.improvised // 4, high - low) if self.is_lenient else 0
        return min(max(nearby(low, high, self.rng.randint(0, reach), self.rng), low), high)


def nearby(low: int, high: int, distance: int, rng: random.Random) -> int:
    """A value at `distance` from the simplest one."""
    if low < 0 < high:
        return distance if rng.random() < 0.5 else -distance
    return low + distance if low >= 0 else high - distance


spots: dict[tuple[int, int], tuple[int, CodeType]] = {}


def site_of(frame: FrameType | None) -> int:
    """A number for the last few calls, so that a helper function has a site for each caller."""
    site = 0
    for _ in range(4):
        if frame is None or frame.f_code is run_script.__code__:
            break
        key = (id(frame.f_code), frame.f_lasti)
        if key not in spots:
            # Holding the code keeps its id from being used again.
            spots[key] = (spot_of(frame), frame.f_code)
        site = site * 31 + spots[key][0]
        frame = frame.f_back
    return FIRST_SITE + site % (1 << 28)


def spot_of(frame: FrameType) -> int:
    positions = getattr(frame.f_code, "co_positions", None)
    if positions is None:
        return hash((frame.f_lineno, frame.f_lasti)) % (1 << 24)
    # From Python 3.11, the instruction that makes a call can change as the code warms up.
    position = next(itertools.islice(positions(), frame.f_lasti // 2, None))
    return hash(tuple(number or 0 for number in position)) % (1 << 24)


source = Source(0, 0)
later_arguments = sys.argv[4:]


class Steered(Stock):
    """Every distribution rests on `random` or `_randbelow`. The other overrides shrink better.

    Unusual arguments go to the stock method, which also raises the usual errors.
    """

    def seed(self, *args: Any, **kwargs: Any) -> None:
        self.gauss_next = None

    def random(self) -> float:
        return source.draw(0, FLOATS - 1) / FLOATS

    def _randbelow(self, n: int) -> int:
        return source.draw(0, n - 1) if n > 0 else 0

    def getrandbits(self, k: int) -> int:
        return source.draw(0, (1 << k) - 1)

    def randint(self, a: int, b: int) -> int:
        if type(a) is int and type(b) is int and a <= b:
            return source.draw(a, b)
        return Stock.randint(self, a, b)

    def randrange(self, start: int, stop: int | None = None, *args: Any, **kwargs: Any) -> int:
        low, end = (0, start) if stop is None else (start, stop)
        if type(low) is int and type(end) is int and low < end and not args and not kwargs:
            return source.draw(low, end - 1)
        return Stock.randrange(self, start, stop, *args, **kwargs)

    def shuffle(self, x: MutableSequence[Any], *args: Any) -> None:
        """The simplest shuffle changes nothing."""
        for place in range(1, len(x)):
            other = place - source.draw(0, place)
            x[place], x[other] = x[other], x[place]

    def sample(self, population: Any, k: int, **kwargs: Any) -> list[Any]:
        """Never retries, unlike the stock method."""
        if kwargs or not isinstance(population, Sequence) or not 0 <= k <= len(population):
            return Stock.sample(self, population, k, **kwargs)
        moved: dict[int, int] = {}
        picked = []
        for place in range(k):
            other = source.draw(place, len(population) - 1)
            picked.append(population[moved.get(other, other)])
            moved[other] = moved.get(place, place)
        return picked

    def choices(
        self, population: Any, weights: Any = None, *, cum_weights: Any = None, k: int = 1
    ) -> list[Any]:
        """Draws an index where the stock method draws a float. No weight means never."""
        if weights is None and cum_weights is None and len(population) > 0:
            return [population[source.draw(0, len(population) - 1)] for _ in range(k)]
        weights = weights if weights is None else list(weights)
        Stock.choices(source.rng, population, weights, cum_weights=cum_weights, k=min(k, 1))
        totals = list(cum_weights or itertools.accumulate(weights or []))
        likely = [at for at, total in enumerate(totals) if total > (totals[at - 1] if at else 0)]
        places, ends = range(len(likely)), [totals[at] for at in likely]

        def natural() -> int:
            return source.rng.choices(places, cum_weights=ends)[0]

        return [population[likely[source.draw(0, places[-1], natural)]] for _ in range(k)]


def take_over_random() -> Steered:
    shared = Steered()
    for name in random.__all__:
        if hasattr(shared, name):
            setattr(random, name, getattr(shared, name))
    vars(random).update(Random=Steered, SystemRandom=Steered, _inst=shared)
    return shared


def imports_of(tree: ast.AST) -> set[str]:
    names = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            names.add(node.module or ".")
    return names


def is_plain(tree: ast.AST) -> bool:
    """Whether the script can change nothing but its own variables, and so needs no fork."""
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
        elif isinstance(node, (ast.Try, ast.With)):
            # Either could swallow a cut.
            return False
    return uses_of_sys == 0 and imports_of(tree) <= PLAIN_MODULES


def is_due_to_steering(error: BaseException) -> bool:
    """Whether the script's own odds would hardly ever have led to this."""
    draws = zip(source.record[::4], source.record[2::4])
    drew_zero = isinstance(error, ZeroDivisionError) and (0, FLOATS - 1) in draws
    return not source.is_natural and (drew_zero or isinstance(error, RecursionError))


def describe(error: BaseException) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    theirs = traceback.format_list([it for it in frames if it.filename != __file__])
    return "".join(theirs + traceback.format_exception_only(type(error), error))


def run_script(code: CodeType, argument: str, is_forked: bool) -> str:
    main = sys.modules["__main__"] = ModuleType("__main__")
    main.__file__ = code.co_filename
    sys.argv = [code.co_filename, argument, *later_arguments]
    streams = [open(fd, "w", encoding="utf-8", closefd=False) for fd in (1, 2)]  # noqa: SIM115
    sys.stdout, sys.stderr = streams
    vars(sys).update(__stdout__=sys.stdout, __stderr__=sys.stderr)
    status = "done"
    try:
        exec(code, vars(main))  # noqa: S102
    except Cut:
        status = "cut"
    except SystemExit as leaving:
        if leaving.code not in (None, 0):
            status = complain(f"sys.exit({leaving.code!r})\n")
    except BaseException as error:  # noqa: BLE001
        status = "cut" if is_due_to_steering(error) else complain(describe(error))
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


thread_errors: list[object] = []


def note_thread_error(error: threading.ExceptHookArgs) -> None:
    if error.exc_value and not isinstance(error.exc_value, (SystemExit, Cut)):
        thread_errors.append(complain(describe(error.exc_value)))


def complain(text: str) -> str:
    os.write(2, text.encode(errors="replace"))
    return "failed"


def serve(path: str, most_bytes: int) -> None:
    global source
    with open(path, "rb") as file:
        tree = ast.parse(file.read(), path)
    code = compile(tree, path, "exec", dont_inherit=True)
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(0), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes + 1, most_bytes + 1))
    shared, recursion_limit = take_over_random(), sys.getrecursionlimit()
    threading.excepthook = note_thread_error

    sys.path[0] = os.path.dirname(os.path.realpath(path))
    own = {name for name in imports_of(tree) if os.path.exists(f"{sys.path[0]}/{name}.py")}
    for name in imports_of(tree) & (PLAIN_MODULES | {"argparse", "typing"}) - own:
        importlib.import_module(name)
    needs_fork = bool(own) or not is_plain(tree)

    def reply(status: str) -> None:
        replies.write(f"{status} {' '.join(map(str, source.record))}\n".encode())
        replies.flush()

    def leave(status: str) -> None:
        reply(status)
        os._exit(REPLIED)

    for line in requests:
        kind, argument, *words = line.decode().split()
        first, *rest = map(int, words)
        is_replay, is_natural = kind == "replay", kind == "natural"
        source = Replay(first, bool(rest[0]), rest[1:]) if is_replay else Swarm(first, is_natural)
        if not needs_fork:
            reply(run_script(code, argument, is_forked=False))
            shared.seed()
            sys.setrecursionlimit(recursion_limit)
        elif os.fork() == 0:
            source.on_cut = lambda: leave("cut")
            leave(run_script(code, argument, is_forked=True))
        elif (status := os.waitstatus_to_exitcode(os.wait()[1])) != REPLIED:
            reply(complain(f"the script's process ended abruptly, with status {status}\n"))


if __name__ == "__main__":
    # The script becomes `__main__`, and this module must outlive that.
    this_module = sys.modules["__main__"]
    serve(sys.argv[1], int(sys.argv[2]))
