"""What stands on an overworld's hexagons: woods, hills, crags and villages."""

import math

from .canvas import Canvas, Point, Tiles
from .dice import Dice
from .drawings import drawing
from .hexagons import TALL, WIDTH

# Where the things of one cell stand, from the back to the front.
GROVES: list[list[Point]] = [
    [(14, 22), (7, 29), (21, 30), (13, 37)],
    [(9, 24), (20, 25), (7, 35), (19, 37)],
    [(17, 23), (8, 30), (18, 35)],
]


def _oak(dice: Dice) -> Canvas:
    tree = Canvas(14, 17).rect(6, 11, 2, 5, "d").rect(7, 11, 1, 5, "b")
    for centre_x, centre_y, radius in ((6.5, 7, 5.2), (4, 8.5, 3), (9.5, 8.5, 3), (6.5, 4.5, 3.6)):
        for x, y in tree.points():
            dx, dy = x - centre_x, y - centre_y
            if math.hypot(dx, dy) < radius:
                lit = -(dx + 1.4 * dy) / radius + dice.unit() * 0.5 - (y - 6) * 0.06
                tree.put(
                    x, y, "N" if lit > 1.3 else "n" if lit > 0.55 else "l" if lit > -0.3 else "M"
                )
    return tree.outlined("m")


def _pine(dice: Dice) -> Canvas:
    tree = Canvas(13, 19).rect(6, 15, 1, 3, "b")
    for top, rows in ((8, 8), (4, 7), (1, 6)):
        for row in range(rows):
            half = (row * 2 + 1) // 3
            for dx in range(-half, half + 1):
                is_lit = dx < dice.between(-1, 1) and row < rows - 1
                tree.put(6 + dx, top + row, "l" if is_lit else "M" if dx < 2 else "m")
    return tree.outlined("m")


def _stand(canvas: Canvas, picture: Canvas, foot: Point) -> Canvas:
    """Puts a picture on its shadow."""
    foot_x, foot_y = foot
    for x, y in canvas.points():
        is_shaded = math.hypot((x - foot_x - 1) / (picture.width / 2), (y - foot_y + 1) / 2.4) < 1
        if is_shaded and canvas.key(x, y) is None:
            canvas.put(x, y, "m", 95)
    return canvas.paste(picture, foot_x - picture.width // 2, foot_y - picture.height + 1)


def _alone(picture: Canvas, foot: Point = (14, 33)) -> Canvas:
    return _stand(Canvas(WIDTH, TALL), picture, foot)


def _typed(name: str) -> Canvas:
    picture = drawing(name)
    return Canvas(picture.width + 2, picture.height + 2).paste(picture, 1, 1).outlined("a")


def _woods() -> Tiles:
    woods = {}
    for name, draw_tree in (("oaks", _oak), ("pines", _pine)):
        for index, feet in enumerate(GROVES):
            canvas, dice = Canvas(WIDTH, TALL), Dice(f"{name} {index}")
            for foot in feet:
                _stand(canvas, draw_tree(dice), foot)
            woods[f"{name}_{index}"] = canvas
    return woods


def _peak(dice: Dice, width: int, height: int) -> Canvas:
    """Rock that is lit on the left of a crooked ridge. A high one has snow."""
    peak = Canvas(width + 2, height + 2)
    ridge = width / 2
    for row in range(height):
        half = (row + 1.5) * width / 2 / height + dice.unit() - 0.7
        ridge += dice.pick((-1, -0.5, 0, 0.5, 1))
        for x in range(width):
            from_middle = abs(x + 0.5 - width / 2)
            if from_middle > half or row > height - 1 - from_middle * 0.3:
                continue
            has_snow = height > 20 and row < 7 + x * 5 % 3
            lit, dark = ("w", "7") if has_snow else (dice.pick("66665"), dice.pick("44443"))
            peak.put(x + 1, row + 1, lit if x < ridge else dark)
    return peak.outlined("2")


def _crag(name: str, peaks: list[tuple[int, int, int, int]]) -> Canvas:
    canvas, dice = Canvas(WIDTH, TALL), Dice(name)
    for foot_x, foot_y, width, height in peaks:
        _stand(canvas, _peak(dice, width, height), (foot_x, foot_y))
    return canvas


def _village(name: str, feet: list[Point]) -> Canvas:
    canvas, dice = Canvas(WIDTH, TALL), Dice(name)
    for foot in feet:
        _stand(canvas, _typed("cottage").recoloured("sRr", dice.pick(("sRr", "sRr", "igf"))), foot)
    return canvas


def tiles() -> Tiles:
    return {
        **_woods(),
        "oak": _alone(_oak(Dice("lone oak")), (16, 31)),
        "crag_0": _crag("crag 0", [(14, 38, 26, 30)]),
        "crag_1": _crag("crag 1", [(17, 33, 20, 25), (9, 39, 16, 16)]),
        "crag_2": _crag("crag 2", [(11, 35, 20, 27), (20, 40, 14, 13)]),
        "stacks": _crag("stacks", [(11, 29, 10, 11), (18, 33, 7, 6)]),
        "village_0": _village("village 0", [(10, 26), (20, 31), (9, 37)]),
        "village_1": _village("village 1", [(18, 27), (10, 35)]),
        **{name: _alone(_typed(name)) for name in ("tower", "palm")},
        "ship": Canvas(WIDTH, TALL).paste(_typed("ship"), 5, 17),
    }
