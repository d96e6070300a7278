"""A `random` module whose draws are Crosscheck's choices."""

from __future__ import annotations

import itertools
import random
from collections.abc import Hashable, MutableSequence, Sequence
from typing import Any

from steer_draws import NARROW, Odds, Source, Stock

FLOATS = 1 << 53
# Chance never comes this near 0 or 1, and `ceil(random() * n)` and the like rely on that.
# The top has room for rounding to a 32-bit float. So has the bottom where numpy may do that.
TOP_MARGIN = 1 << 31
bottom_margin = 1 << 23
MOST_REMEMBERED = 100_000


class Stream:
    """What has been drawn under one seed, for any other generator with that seed to repeat."""

    def __init__(self) -> None:
        self.length = 0
        # The width and the odds of each draw, and how far its value was from the low end.
        self.draws: list[tuple[int, Odds, int]] = []


source = Source(0, 0, 0)
streams: dict[Hashable, Stream] = {}


class Steered(Stock):
    """Every distribution rests on `random` or `_randbelow`. The other overrides shrink better.

    Unusual arguments go to the stock method, which also raises the usual errors.
    """

    def seed(self, a: Any = None, version: int = 2) -> None:
        if a is None:
            a = ("unseeded", len(streams))
        elif isinstance(a, (bytes, bytearray)):
            a = a.decode(errors="surrogateescape")
        self.setstate((abs(a) if isinstance(a, int) else a, 0, None))

    def getstate(self) -> tuple[Any, ...]:
        return self._seed, self._position, self.gauss_next

    def setstate(self, state: tuple[Any, ...]) -> None:
        seed, position, self.gauss_next = state
        # A state from the stock generator has a tuple there.
        self._seed, self._position = (seed, position) if type(position) is int else (position, 0)
        self._stream = streams.setdefault(self._seed, Stream())

    def _draw(self, low: int, high: int, odds: Odds = None) -> int:
        stream, position = self._stream, self._position
        self._position = position + 1
        if position < stream.length:
            if position >= len(stream.draws) or stream.draws[position][:2] != (high - low, odds):
                source.give_up("tangled")
            return low + stream.draws[position][2]
        stream.length = position + 1
        if position < MOST_REMEMBERED:
            value = source.draw(low, high, odds)
            stream.draws.append((high - low, odds, value - low))
            return value
        # `Source.natural` inlined, which saves two calls on nearly every draw of a huge input.
        if source.watched < source.count < source.most and high - low < NARROW and odds is None:
            source.count += 1
            return low + int(source.rng.random() * (high - low + 1))
        return source.draw(low, high, odds)

    def random(self) -> float:
        return (bottom_margin + self._draw(0, FLOATS - TOP_MARGIN - bottom_margin)) / FLOATS

    def _randbelow(self, n: int) -> int:
        return self._draw(0, n - 1) if n > 0 else 0

    def getrandbits(self, k: int) -> int:
        return self._draw(0, (1 << k) - 1)

    def randint(self, a: int, b: int) -> int:
        if type(a) is int and type(b) is int and a <= b:
            return self._draw(a, b)
        return Stock.randint(self, a, b)

    def randrange(self, start: int, stop: int | None = None, *args: Any, **kwargs: Any) -> int:
        low, end = (0, start) if stop is None else (start, stop)
        if type(low) is int and type(end) is int and low < end and not args and not kwargs:
            return self._draw(low, end - 1)
        return Stock.randrange(self, start, stop, *args, **kwargs)

    def shuffle(self, x: MutableSequence[Any], *args: Any) -> None:
        """The simplest shuffle changes nothing."""
        for place in range(1, len(x)):
            other = place - self._draw(0, place)
            x[place], x[other] = x[other], x[place]

    def sample(self, population: Any, k: int, **kwargs: Any) -> list[Any]:
        """Never retries, unlike the stock method."""
        if kwargs or not isinstance(population, Sequence) or not 0 <= k <= len(population):
            return Stock.sample(self, population, k, **kwargs)
        moved: dict[int, int] = {}
        picked = []
        for place in range(k):
            other = self._draw(place, len(population) - 1)
            picked.append(population[moved.get(other, other)])
            moved[other] = moved.get(place, place)
        return picked

    def choices(
        self, population: Any, weights: Any = None, *, cum_weights: Any = None, k: int = 1
    ) -> list[Any]:
        """Draws an index, where the stock method draws a float. Items of weight 0 are left out."""
        if weights is None and cum_weights is None and len(population) > 0:
            return [population[self._draw(0, len(population) - 1)] for _ in range(k)]
        weights = weights if weights is None else list(weights)
        Stock.choices(Stock(0), population, weights, cum_weights=cum_weights, k=min(k, 1))
        totals = list(cum_weights if weights is None else itertools.accumulate(weights))
        likely = [at for at, total in enumerate(totals) if total > (totals[at - 1] if at else 0)]
        odds = [totals[at] for at in likely]
        return [population[likely[self._draw(0, len(likely) - 1, odds)]] for _ in range(k)]


shared = Steered()


def take_over_random() -> None:
    for name in random.__all__:
        if hasattr(shared, name):
            setattr(random, name, getattr(shared, name))
    vars(random).update(Random=Steered, SystemRandom=Steered, _inst=shared)


def start_case(draws: Source) -> None:
    global source
    source = draws
    streams.clear()
    shared.seed()
