"""Icons for the five special tiles of Tiled's Automapping rules, in the order of their ids."""

from .canvas import TILE, Canvas

QUESTION_MARK = (".####.", "##..##", "....##", "...##.", "..##..", "......", "..##..", "..##..")


def _badge(face: str, rim: str) -> Canvas:
    return Canvas().rect(1, 1, 14, 14, rim).rect(2, 2, 12, 12, face)


def _negate() -> Canvas:
    return _badge("s", "r").rect(7, 4, 2, 5, "w").rect(7, 10, 2, 2, "w")


def _ignore() -> Canvas:
    icon = _badge("5", "2")
    for x in (4, 7, 10):
        icon.rect(x, 7, 2, 2, "w")
    return icon


def _not_empty() -> Canvas:
    return _badge("n", "m").rect(4, 4, 8, 8, "w")


def _empty() -> Canvas:
    return _badge("v", "u").rect(4, 4, 8, 8, "w").rect(5, 5, 6, 6, "v")


def _other() -> Canvas:
    icon = _badge("P", "p")
    for y, row in enumerate(QUESTION_MARK):
        for x, mark in enumerate(row):
            if mark == "#":
                icon.put(5 + x, 4 + y, "w")
    return icon


def sheet() -> Canvas:
    icons = (_negate(), _ignore(), _not_empty(), _empty(), _other())
    canvas = Canvas(len(icons) * TILE, TILE)
    for column, icon in enumerate(icons):
        canvas.paste(icon, column * TILE, 0)
    return canvas
