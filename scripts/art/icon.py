"""The program's icon: the hero in a lit doorway."""

from .canvas import Canvas
from .sprites import sheet

SIDE = 32
SCALE = 8


def _doorway() -> Canvas:
    icon = Canvas(SIDE, SIDE).rect(1, 2, 30, 28, "2").rect(2, 1, 28, 30, "2")
    for row, y in enumerate(range(2, 30, 4)):
        for x in range(2 - 4 * (row % 2), 30, 7):
            left, right = max(x, 2), min(x + 6, 30)
            icon.rect(left, y, right - left, 3, "4").rect(left, y, right - left, 1, "5")
    for grow, key in ((2, "7"), (1, "1"), (0, "o"), (-2, "y"), (-5, "Y")):
        radius = 8 + grow
        for x, y in icon.points():
            across, up = abs(x - 15.5), max(0.0, 14.5 - y)
            if across**2 + up**2 <= radius**2 and y < 30:
                icon.put(x, y, key)
    return icon.paste(sheet().crop(0, 0), 8, 14)


def icon() -> Canvas:
    small, large = _doorway(), Canvas(SIDE * SCALE, SIDE * SCALE)
    for x, y in small.points():
        if key := small.key(x, y):
            large.rect(x * SCALE, y * SCALE, SCALE, SCALE, key)
    return large
