"""Prints n and q, then n numbers, then q ranges counted from 1."""

import random
import sys

random.seed(int(sys.argv[1]))
n, q = random.randint(1, 30), random.randint(1, 5)
print(n, q)
print(*(random.randint(-1000, 1000) for _ in range(n)))
for _ in range(q):
    left = random.randint(1, n)
    print(left, random.randint(left, n))
