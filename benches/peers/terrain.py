#!/usr/bin/env python3
"""Print a SIDE x SIDE text terrain of rooms and hallways: the work that the peers are timed on.

Usage: terrain.py SIDE [SEED]
"""

import random
import sys

BLOCK = 16  # one room a block, joined to its east and south neighbours


def terrain(side: int, seed: int = 1) -> list[str]:
    rng = random.Random(seed)
    rows = [bytearray(b"#" * side) for _ in range(side)]

    def carve(x: int, y: int, width: int, height: int, cell: bytes) -> None:
        for row in rows[y : y + height]:
            row[x : x + width] = cell * width

    blocks = range(0, side - BLOCK + 1, BLOCK)
    for top in blocks:
        for left in blocks:
            if left != blocks[-1]:
                carve(left + 8, top + 7, BLOCK, 2, b",")
            if top != blocks[-1] and (left == 0 or rng.random() < 0.5):
                carve(left + 7, top + 8, 2, BLOCK, b",")
    for top in blocks:
        for left in blocks:
            x, y = rng.randint(2, 6), rng.randint(2, 6)
            carve(left + x, top + y, rng.randint(10, 14) - x, rng.randint(10, 13) - y, b".")
    return [row.decode() for row in rows]


if __name__ == "__main__":
    print("\n".join(terrain(*map(int, sys.argv[1:]))))
