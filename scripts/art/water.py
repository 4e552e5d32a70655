"""Shallow water, and the shores that are laid over it to round a pool off."""

import math

from .canvas import TILE, Canvas, Tiles
from .dice import Dice

# The water (1) around each shore. Turning these gives all 46 shapes that have land in them.
SHORES = {
    "pond": "000 010 000",
    "inlet": "000 010 010",
    "channel": "010 010 010",
    "bend": "000 011 010",
    "corner": "000 011 011",
    "edge": "000 111 111",
    "edge_west": "000 111 011",
    "edge_east": "000 111 110",
    "fork": "000 111 010",
    "point": "011 111 111",
    "points": "010 111 111",
    "strait": "011 111 110",
    "points_three": "010 111 011",
    "cross": "010 111 010",
}
BANK = 2.5


def _depth(rows: list[str], x: int, y: int) -> float:
    """How far a pixel is from the waterline; negative on land."""
    across = {0: x + 0.5, 2: TILE - x - 0.5}
    down = {0: y + 0.5, 2: TILE - y - 0.5}
    # The swell is zero at the tile's edges, so that turned shores meet.
    swell_x, swell_y = (1.1 * math.sin((at + 0.5) * math.tau / TILE) for at in (x, y))
    distances = [float(TILE)]
    distances += [across[column] + swell_y for column in across if rows[1][column] == "0"]
    distances += [down[row] + swell_x for row in down if rows[row][1] == "0"]
    for column, dx in across.items():
        for row, dy in down.items():
            if rows[row][column] == "0":
                distances.append(math.hypot(dx, dy))
            if rows[1][column] == rows[row][1] == "0":
                radius = 16 if rows[1][2 - column] == rows[2 - row][1] == "1" else 8
                if dx < radius and dy < radius:
                    distances.append(radius - math.hypot(radius - dx, radius - dy))
    return min(distances) - BANK


def _shore(name: str, pattern: str, ground: str) -> Canvas:
    canvas, dice, rows = Canvas(), Dice(name), pattern.split()
    for x, y in canvas.points():
        depth = _depth(rows, x, y)
        if depth < -1.4:
            canvas.put(x, y, ground)
        elif depth < -0.1:
            canvas.put(x, y, "2")
        elif depth < 0.9:
            canvas.put(x, y, "V" if dice.chance(0.75) else "v")
        elif depth < 7:
            # Translucent bands let the ripples through, and darken the pool towards its middle.
            canvas.put(x, y, "v", 255 if depth < 2 else 150 if depth < 4 else 60)
    return canvas


def _water(name: str, ripples: int) -> Canvas:
    canvas, dice = Canvas().fill("t"), Dice(name)
    for ripple in range(ripples):
        x, y, length = dice.between(1, 9), 5 * ripple + dice.between(2, 4), dice.between(2, 4)
        canvas.rect(x, y, length, 1, "v").put(x + length, y - 1, "v").put(x - 1, y - 1, "v")
        if ripple == 2:
            canvas.rect(x + 1, y, 2, 1, "W")
    return canvas


def tiles(ground: str) -> Tiles:
    return {
        **{f"shore_{name}": _shore(name, pattern, ground) for name, pattern in SHORES.items()},
        "water": _water("still", 0),
        "water_v1": _water("rippled", 2),
        "water_v2": _water("glinting", 3),
    }
