"""Tries every run inside every range."""

n, q = map(int, input().split())
values = list(map(int, input().split()))
for _ in range(q):
    left, right = map(int, input().split())
    starts = range(left - 1, right)
    print(max(sum(values[start:end]) for start in starts for end in range(start + 1, right + 1)))
