"""The generators of the shared steering suite, with numpy's new functions and its old ones."""

import sys

import numpy as np

np.random.seed(int(sys.argv[1]))
rng = np.random.default_rng(int(sys.argv[1]))
shape = sys.argv[2]
n = rng.integers(2, 40, endpoint=True)
if shape == "list":
    print(n, *np.random.randint(1, 1001, size=n))
elif shape == "tree":
    for child in range(2, n + 1):
        print(rng.integers(1, child), child, rng.integers(10**6))
elif shape == "string":
    text = "".join(rng.choice(list("abc"), n))
    print(text, 90 * ("cab" in text))
elif shape == "permutation":
    order = np.random.permutation(n)
    print(*order, 90 * (order[0] > 1))
elif shape == "ranges":
    values = rng.integers(0, 1000, n)
    for _ in range(rng.integers(1, 10)):
        left = rng.integers(1, n + 1)
        right = rng.integers(left, n + 1)
        print(left, right, values[left - 1] * (left < right))
elif shape == "distinct":
    print(*sorted(rng.choice(1000, 2, replace=False)))
elif shape == "equal":
    values = rng.integers(-(10**9), 10**9, n)
    print(90 * (n > 3 and values.min() == values.max() < 0), *values.clip(max=0))
elif shape == "middle":
    print(90 * (rng.integers(10**9 + 1) == 5 * 10**8))
