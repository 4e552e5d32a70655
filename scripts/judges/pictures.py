"""Compares two pictures."""

from pathlib import Path

from PIL import Image, ImageChops

GREY = (128, 128, 128, 255)
# How far a channel may differ, out of 255. Each program rounds blended colours in its own way.
TOLERANCE = 8


def on_grey(path: Path) -> Image.Image:
    with Image.open(path) as opened:
        image = opened.convert("RGBA")
    return Image.alpha_composite(Image.new("RGBA", image.size, GREY), image).convert("RGB")


def percent_different(first: Image.Image, second: Image.Image) -> float:
    """The share of the pixels that differ. Pictures of two sizes differ everywhere."""
    if first.size != second.size:
        return 100.0
    red, green, blue = ImageChops.difference(first, second).split()
    greatest = ImageChops.lighter(ImageChops.lighter(red, green), blue)
    return 100.0 * sum(greatest.histogram()[TOLERANCE + 1 :]) / (first.width * first.height)
