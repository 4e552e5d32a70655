"""The `isles` look: a hexagonal overworld of green islands, joined by spits of sand."""

import math

from . import hexagons, landmarks
from .canvas import Canvas, Tiles
from .dice import Dice
from .hexagons import HEIGHT, WIDTH

# The bands of a shore: how far from the land each ends, its colour and its opacity.
SHORE = (
    (3.6, "j", 255),
    (4.8, "i", 255),
    (6.0, "W", 255),
    (8.2, "V", 215),
    (10.8, "v", 255),
    (12.4, "v", 121),
)
VERGE = 1.9


def _scatter(canvas: Canvas, name: str, count: int, marks: list[list[str]]) -> Canvas:
    """Puts small typed marks where they fit within the cell."""
    dice = Dice(name)
    cell = set(hexagons.inside())
    for _ in range(count):
        left, top = dice.between(0, WIDTH - 1), dice.between(0, HEIGHT - 1)
        pixels = {
            (left + x, top + y): key
            for y, row in enumerate(dice.pick(marks))
            for x, key in enumerate(row)
            if key != "."
        }
        if cell.issuperset(pixels):
            for (x, y), key in pixels.items():
                canvas.put(x, y, key)
    return canvas


def _grass(name: str) -> Canvas:
    return _scatter(hexagons.filled("n"), name, 13, [["l.l", ".l."], ["ll"], ["N"], ["N.", ".l"]])


def _sand(name: str) -> Canvas:
    return _scatter(hexagons.filled("j"), name, 11, [["ii"], ["i"], [".ii", "i.."], ["8"]])


def _sea(name: str, waves: int) -> Canvas:
    marks = [[".vv..", "v..vv"], ["vvv"], ["UUU"], [".UU.", "U..U"]]
    return _scatter(hexagons.filled("t"), name, waves, marks)


def _shore(sides: list[str]) -> Canvas:
    canvas = Canvas(WIDTH, HEIGHT)
    for x, y in hexagons.inside():
        distance = hexagons.distance(x, y, sides)
        for end, key, alpha in SHORE:
            if distance < end:
                canvas.put(x, y, key, alpha)
                break
    return canvas


def _verge(sides: list[str]) -> Canvas:
    """The grass that grows a little way out of the cells beside this one."""
    canvas, dice = Canvas(WIDTH, HEIGHT), Dice("".join(sides))
    for x, y in hexagons.inside():
        distance = hexagons.distance(x, y, sides) + dice.unit() * 0.9
        if distance < VERGE:
            canvas.put(x, y, "n")
        elif distance < VERGE + 1:
            canvas.put(x, y, "l")
    return canvas


def _field(crop: str) -> Canvas:
    canvas = Canvas(WIDTH, HEIGHT)
    for x, y in canvas.points():
        across, down = (x - 13.5) / 2 + y - 13.5, y - 13.5 - (x - 13.5) / 2
        if max(abs(across), abs(down)) < 6.5:
            canvas.put(x, y, "f" if math.floor(across) % 3 == 0 else crop[(x + y) % len(crop)])
    return canvas.outlined("l")


def _hills() -> Canvas:
    canvas = Canvas(WIDTH, HEIGHT)
    for centre_x, base, half_width, height in ((17, 14, 8, 6), (11, 21, 9, 7)):
        for dx in range(-half_width, half_width + 1):
            rise = round(height * math.cos(dx / half_width * math.pi / 2))
            canvas.rect(centre_x + dx, base - rise, 1, rise, "n")
            canvas.rect(centre_x + dx, base - rise, 1, min(rise, 2), "N" if dx < 1 else "l")
            canvas.rect(centre_x + dx, base - rise, 1, max(0, min(rise, dx)), "l")
            canvas.put(centre_x + dx, base - rise - 1, "M" if dx > 0 else "l")
    return canvas


def tiles() -> Tiles:
    flowers = [[".w.", "wyw", ".l."], ["k", "l"], ["y", "l"], ["w"]]
    stones = [[".76.", "7654", ".ii."], ["8w", "ig"], ["s.s", ".s.", "s.s"]]
    edges = {}
    for sides in hexagons.sets_of_sides():
        edges["_".join(["shore", *sides])] = _shore(sides)
        edges["_".join(["verge", *sides])] = _verge(sides)
    return {
        **edges,
        **landmarks.tiles(),
        **{f"grass_{index}": _grass(f"grass {index}") for index in range(4)},
        **{f"sand_{index}": _sand(f"sand {index}") for index in range(3)},
        **{f"sea_{index}": _sea(f"sea {index}", 2 * index) for index in range(4)},
        "flowers": _scatter(Canvas(WIDTH, HEIGHT), "flowers", 14, flowers),
        "shells": _scatter(Canvas(WIDTH, HEIGHT), "shells", 5, stones),
        "wheat": _field("yyo"),
        "greens": _field("lN"),
        "hills": _hills(),
    }
