"""A small picture made of palette colours."""

from collections.abc import Iterator
from typing import NamedTuple, Self

from PIL import Image

from .palette import RGB, shade

TILE = 16
OPAQUE = 255
SIDES = ((0, -1), (-1, 0), (1, 0), (0, 1))

Point = tuple[int, int]


class Ink(NamedTuple):
    key: str
    alpha: int = OPAQUE


class Canvas:
    """Starts transparent and clips what falls outside. Drawing methods return the canvas."""

    def __init__(self, width: int = TILE, height: int = TILE) -> None:
        self.width = width
        self.height = height
        self.pixels: dict[Point, Ink] = {}

    def points(self) -> Iterator[Point]:
        return ((x, y) for y in range(self.height) for x in range(self.width))

    def key(self, x: int, y: int) -> str | None:
        ink = self.pixels.get((x, y))
        return ink.key if ink else None

    def put(self, x: int, y: int, key: str, alpha: int = OPAQUE) -> Self:
        if alpha > 0 and 0 <= x < self.width and 0 <= y < self.height:
            self.pixels[x, y] = Ink(key, alpha)
        return self

    def rect(self, x: int, y: int, width: int, height: int, key: str) -> Self:
        for row in range(y, y + height):
            for column in range(x, x + width):
                self.put(column, row, key)
        return self

    def fill(self, key: str) -> Self:
        return self.rect(0, 0, self.width, self.height, key)

    def shade(self, x: int, y: int, steps: int, width: int = 1, height: int = 1) -> Self:
        """Moves what is already drawn along its ramp."""
        for row in range(y, y + height):
            for column in range(x, x + width):
                if ink := self.pixels.get((column, row)):
                    self.put(column, row, shade(ink.key, steps), ink.alpha)
        return self

    def paste(self, other: "Canvas", x: int = 0, y: int = 0) -> Self:
        """Replaces pixels without blending, which would leave the palette."""
        for (column, row), ink in other.pixels.items():
            self.put(x + column, y + row, *ink)
        return self

    def crop(self, x: int, y: int, width: int = TILE, height: int = TILE) -> "Canvas":
        return Canvas(width, height).paste(self, -x, -y)

    def mirrored(self) -> "Canvas":
        result = Canvas(self.width, self.height)
        result.pixels = {(self.width - 1 - x, y): ink for (x, y), ink in self.pixels.items()}
        return result

    def recoloured(self, old: str, new: str) -> "Canvas":
        swaps = dict(zip(old, new, strict=True))
        result = Canvas(self.width, self.height)
        for (x, y), ink in self.pixels.items():
            result.put(x, y, swaps.get(ink.key, ink.key), ink.alpha)
        return result

    def outlined(self, key: str = "0") -> "Canvas":
        result = Canvas(self.width, self.height)
        for x, y in self.pixels:
            for dx, dy in SIDES:
                result.put(x + dx, y + dy, key)
        return result.paste(self)

    def image(self) -> Image.Image:
        image = Image.new("RGBA", (self.width, self.height))
        for point, ink in self.pixels.items():
            image.putpixel(point, (*RGB[ink.key], ink.alpha))
        return image


Tiles = dict[str, Canvas]


def cut(name: str, picture: Canvas) -> Tiles:
    """Splits a stamp into tiles called `name_column_row`."""
    return {
        f"{name}_{column}_{row}": picture.crop(column * TILE, row * TILE)
        for row in range(picture.height // TILE)
        for column in range(picture.width // TILE)
    }
