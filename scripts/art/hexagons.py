"""The geometry of a pointy hexagonal cell, and how far its pixels lie from its neighbours."""

import math
from collections.abc import Iterator

from .canvas import Canvas, Point

WIDTH = 28
HEIGHT = 28
SLANT = 7
TALL = 42
# From a cell's corner to each neighbour's, clockwise from the upper right one.
NEIGHBOURS = {
    "ne": (14, -21),
    "e": (28, 0),
    "se": (14, 21),
    "sw": (-14, 21),
    "w": (-28, 0),
    "nw": (-14, -21),
}
CORNERS = ((14, 0), (28, 7), (28, 21), (14, 28), (0, 21), (0, 7))
# The larger this is, the rounder a bay between two neighbours becomes.
ROUNDING = 1.6


def inside() -> Iterator[Point]:
    for x, y in Canvas(WIDTH, HEIGHT).points():
        if min(y + 0.5, HEIGHT - y - 0.5) > abs(x + 0.5 - WIDTH / 2) * SLANT / (WIDTH / 2):
            yield x, y


def filled(key: str) -> Canvas:
    canvas = Canvas(WIDTH, HEIGHT)
    for x, y in inside():
        canvas.put(x, y, key)
    return canvas


def _distance_to_side(x: float, y: float, start: Point, end: Point) -> float:
    dx, dy = end[0] - start[0], end[1] - start[1]
    along = ((x - start[0]) * dx + (y - start[1]) * dy) / (dx * dx + dy * dy)
    along = min(max(along, 0), 1)
    return math.hypot(x - start[0] - along * dx, y - start[1] - along * dy)


def distance(x: int, y: int, sides: list[str]) -> float:
    """How far a pixel lies from the neighbours on these sides, with a ripple that joins up from
    cell to cell and that looks the same in a mirror."""
    nearness = 0.0
    for side in sides:
        left, top = NEIGHBOURS[side]
        edges = zip(CORNERS, CORNERS[1:] + CORNERS[:1], strict=True)
        nearest = min(_distance_to_side(x + 0.5 - left, y + 0.5 - top, *edge) for edge in edges)
        nearness += math.exp(-nearest / ROUNDING)
    across = (x + 0.5) * math.tau / (WIDTH / 2)
    down = (y + 0.5) * math.tau / (HEIGHT - SLANT)
    ripple = 0.5 * math.cos(across) * math.sin(down) + 0.45 * math.sin(2 * down)
    return ripple - ROUNDING * math.log(nearness)


def sets_of_sides() -> Iterator[list[str]]:
    for bits in range(1, 2 ** len(NEIGHBOURS)):
        yield [side for index, side in enumerate(NEIGHBOURS) if bits >> index & 1]
