"""numpy's random numbers, drawn from Crosscheck's choices.

Each call first goes to numpy itself, which raises the usual errors and shows the shape and the
type of the result. The values are then drawn one by one, so that each can shrink. A call that is
not known, or is too large for that, is given a new generator whose seed is the one draw.
"""

from __future__ import annotations

import copy
import inspect
from collections.abc import Callable
from typing import Any

import numpy
import steer_random
from steer_random import Steered

MOST_VALUES = 100_000

StockGenerator, StockState = numpy.random.Generator, numpy.random.RandomState

# The call that was made in each generator state, to detect a tangled run. Each case runs in a fork,
# and so starts with none.
calls: dict[bytes, tuple[str, int]] = {}


def filled(model: Any, draw: Callable[..., Any], *bounds: Any) -> Any:
    """A result with the shape and the type of `model`, and a draw for each value."""
    shape = numpy.shape(model)
    columns = [numpy.broadcast_to(it, shape).ravel().tolist() for it in bounds]
    values = [draw(*row) for row in zip(*columns)]
    if isinstance(model, numpy.ndarray):
        return numpy.array(values, model.dtype).reshape(shape)
    return type(model)(values[0])


def integers(
    rng: Steered,
    model: Any,
    low: Any,
    high: Any = None,
    size: Any = None,
    dtype: Any = None,
    endpoint: bool = False,
) -> Any:
    low, high = (0, low) if high is None else (low, high)
    return filled(model, lambda a, b: rng.randint(int(a), int(b) - 1 + endpoint), low, high)


def uniform(rng: Steered, model: Any, low: Any = 0, high: Any = 1, size: Any = None) -> Any:
    return filled(model, rng.uniform, low, high)


def fractions(rng: Steered, model: Any, *shape: int, size: Any = None) -> Any:
    return uniform(rng, model)


def permutation(rng: Steered, model: Any, x: Any) -> Any:
    order = list(range(len(model)))
    rng.shuffle(order)
    return (numpy.arange(x) if numpy.ndim(x) == 0 else numpy.asarray(x))[order]


def shuffle(rng: Steered, model: Any, x: Any) -> None:
    if isinstance(x, numpy.ndarray):
        x[...] = permutation(rng, x, x)
    else:
        rng.shuffle(x)


def choice(
    rng: Steered, model: Any, a: Any, size: Any = None, replace: bool = True, p: Any = None
) -> Any:
    places = range(int(a) if numpy.ndim(a) == 0 else len(a))
    count = int(numpy.prod(1 if size is None else size))
    if replace:
        picked = rng.choices(places, p, k=count)
    elif p is None:
        picked = rng.sample(places, count)
    else:
        picked, weights = [], list(p)
        for _ in range(count):
            picked += rng.choices(places, weights)
            weights[picked[-1]] = 0
    index = picked[0] if size is None else numpy.array(picked, int).reshape(size)
    return index if numpy.ndim(a) == 0 else numpy.asarray(a)[index]


KNOWN: dict[str, Callable[..., Any]] = {
    "choice": choice,
    "integers": integers,
    "permutation": permutation,
    "rand": fractions,
    "randint": integers,
    "random": fractions,
    "random_sample": fractions,
    "shuffle": shuffle,
    "uniform": uniform,
}


PARAMETERS = {name: list(inspect.signature(it).parameters)[2:] for name, it in KNOWN.items()}


def is_known(name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool:
    """Whether `KNOWN` can imitate the call: not with `axis`, `out`, or a `dtype` for floats."""
    if name not in KNOWN or (name == "random" and len(args) > 1):
        return False
    parameters = PARAMETERS[name]
    return set(kwargs) <= set(parameters) and (name == "rand" or len(args) <= len(parameters))


def steered(stock: Any, name: str) -> Callable[..., Any]:
    try_out = getattr(stock(numpy.random.PCG64(0)), name)

    def method(self: Any, *args: Any, **kwargs: Any) -> Any:
        # Generators in one state repeat each other, as the real ones would.
        bits = self.bit_generator if stock is StockGenerator else self._bit_generator
        state = bits.random_raw(3).tobytes()
        rng, can_draw = Steered(state), is_known(name, args, kwargs)
        trial = copy.deepcopy((args, kwargs)) if name == "shuffle" else (args, kwargs)
        model: Any = try_out(*trial[0], **trial[1]) if can_draw else None
        call = (name, int(numpy.size(model)))
        if calls.setdefault(state, call) != call:
            steer_random.source.give_up("tangled")
        if can_draw and call[1] <= MOST_VALUES:
            return KNOWN[name](rng, model, *args, **kwargs)
        return getattr(stock(numpy.random.PCG64(rng.getrandbits(32))), name)(*args, **kwargs)

    return method


def with_steering(stock: Any) -> Any:
    own = {"bit_generator", "get_state", "seed", "set_state", "spawn"}
    names = [name for name in dir(stock) if name[0] != "_" and name not in own]
    return type(stock.__name__, (stock,), {name: steered(stock, name) for name in names})


def take_over_numpy() -> None:
    steer_random.bottom_margin = steer_random.TOP_MARGIN
    generator, state = with_steering(StockGenerator), with_steering(StockState)
    stock_default, shared = numpy.random.default_rng, state()

    def default_rng(seed: Any = None) -> Any:
        return seed if type(seed) is generator else generator(stock_default(seed).bit_generator)

    module = vars(numpy.random)
    module.update(
        {name: getattr(shared, name) for name in module if hasattr(shared, name) and name[0] != "_"}
    )
    module.update(Generator=generator, RandomState=state, default_rng=default_rng)
    module.update(sample=shared.random_sample, ranf=shared.random_sample)
