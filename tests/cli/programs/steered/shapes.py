"""The generators of the shared steering suite. The argument after the seed picks one."""

import random
import sys

random.seed(int(sys.argv[1]))
shape = sys.argv[2]
n = random.randint(2, 40)
if shape == "list":
    print(n, *(random.randint(1, 1000) for _ in range(n)))
elif shape == "tree":
    for child in range(2, n + 1):
        print(random.randint(1, child - 1), child, random.randint(0, 999999))
elif shape == "string":
    text = "".join(random.choice("abc") for _ in range(n))
    print(text, 90 * ("cab" in text))
elif shape == "permutation":
    order = list(range(n))
    random.shuffle(order)
    print(*order, 90 * (order[0] > 1))
elif shape == "ranges":
    values = [random.randint(0, 999) for _ in range(n)]
    for _ in range(random.randint(1, 9)):
        left = random.randint(1, n)
        right = random.randint(left, n)
        print(left, right, values[left - 1] * (left < right))
elif shape == "distinct":
    first = second = 0
    while first == second:
        first, second = random.randint(0, 999), random.randint(0, 999)
    print(min(first, second), max(first, second))
elif shape == "equal":
    values = [random.randint(-(10**9), 10**9) for _ in range(n)]
    print(90 * (n > 3 and min(values) == max(values) < 0), *(min(it, 0) for it in values))
elif shape == "middle":
    print(90 * (random.randint(0, 10**9) == 5 * 10**8))
