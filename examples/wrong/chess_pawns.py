"""Itz Chess, with one mistake. It passes the contest's sample."""

import sys

STRAIGHT = [(0, 1), (0, -1), (1, 0), (-1, 0)]
DIAGONAL = [(1, 1), (1, -1), (-1, 1), (-1, -1)]
JUMPS = [(a, b) for a in (-2, -1, 1, 2) for b in (-2, -1, 1, 2) if abs(a) != abs(b)]
MOVES = {
    "K": (STRAIGHT + DIAGONAL, 1),
    "Q": (STRAIGHT + DIAGONAL, 7),
    "R": (STRAIGHT, 7),
    "B": (DIAGONAL, 7),
    "N": (JUMPS, 1),
    # The mistake: pawns capture towards the higher letter, not the higher digit.
    "P": ([(1, 1), (-1, 1)], 1),
}


def captures(pieces: list[str]) -> int:
    board = {(ord(piece[0]), int(piece[1])): piece[3] for piece in pieces}
    total = 0
    for (letter, digit), kind in board.items():
        directions, reach = MOVES[kind]
        for up, across in directions:
            path = ((letter + up * step, digit + across * step) for step in range(1, reach + 1))
            total += any(square in board for square in path)
    return total


words = iter(sys.stdin.read().split())
for case in range(1, int(next(words)) + 1):
    print(f"Case #{case}: {captures([next(words) for _ in range(int(next(words)))])}")
