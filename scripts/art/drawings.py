"""Reads the pictures that are typed as text in `pixels/`.

A file holds blocks with blank lines between them. A block is a line of names, then the rows of
those pictures side by side. `.` is transparent, and any other character is a palette colour.
"""

from functools import cache
from pathlib import Path

from .canvas import TILE, Canvas


@cache
def _load() -> dict[str, list[str]]:
    pictures: dict[str, list[str]] = {}
    for path in sorted((Path(__file__).parent / "pixels").glob("*.txt")):
        for block in path.read_text(encoding="utf-8").strip().split("\n\n"):
            for name, *rows in zip(*(line.split() for line in block.splitlines()), strict=True):
                if name in pictures or len({len(row) for row in rows}) != 1:
                    raise ValueError(f"{path.name}: {name} is repeated, or its rows are uneven")
                pictures[name] = rows
    return pictures


def drawing(name: str) -> Canvas:
    """The picture at its own size."""
    rows = _load()[name]
    canvas = Canvas(len(rows[0]), len(rows))
    for x, y in canvas.points():
        if rows[y][x] != ".":
            canvas.put(x, y, rows[y][x])
    return canvas


def centred(name: str) -> Canvas:
    """The picture in the middle of a tile."""
    picture = drawing(name)
    return Canvas().paste(picture, (TILE - picture.width) // 2, (TILE - picture.height) // 2)


def ground_shadow(width: int, y: int) -> Canvas:
    """The oval that keeps a standing thing from floating; `y` is its middle row."""
    canvas = Canvas()
    for dy, inset in ((-1, 1), (0, 0), (1, 2)):
        for x in range((TILE - width) // 2 + inset, (TILE + width) // 2 - inset):
            canvas.put(x, y + dy, "0", 80)
    return canvas


def standing(name: str, outline: str = "0") -> Canvas:
    """The picture outlined, on its shadow, near the bottom of a tile."""
    picture = drawing(name)
    body = Canvas().paste(picture, (TILE - picture.width) // 2, TILE - 2 - picture.height)
    return ground_shadow(min(picture.width + 4, TILE), 14).paste(body.outlined(outline))
