"""Decoration that more than one look uses, each on a transparent tile."""

from .canvas import Canvas, Tiles
from .drawings import centred, drawing, standing


def _hung(name: str, y: int) -> Canvas:
    """The picture against a wall, with the shadow that lifts it off the bricks."""
    picture = drawing(name)
    left = (16 - picture.width) // 2
    canvas = Canvas()
    for column, row in picture.pixels:
        canvas.put(left + column, y + row + 1, "0", 130)
    return canvas.paste(picture, left, y)


def rug(size: int) -> Canvas:
    """A square woven rug with a medallion, fringed at both ends."""
    canvas = Canvas(size, size)
    margin = size // 16
    half_x, half_y = size / 2 - margin - 2, size / 2 - margin - 1
    border = "rggrRr" if size > 16 else "rg"
    for x, y in canvas.points():
        across, down = abs(x + 0.5 - size / 2), abs(y + 0.5 - size / 2)
        depth = int(min(half_x - across, half_y - down) + 1) - 1
        if depth < 0:
            if down < half_y and across < half_x + 2:
                canvas.put(x, y, *(("i", 255) if y % 2 else ("0", 50)))
            elif across < half_x and 0 < y - size / 2 < half_y + 1:
                canvas.put(x, y, "0", 90)
        elif depth < len(border):
            stitch = size > 16 and depth in (1, 2) and (x // 2 + y // 2) % 2 == 0
            canvas.put(x, y, "i" if stitch else border[depth])
        else:
            ring = int(across + down) - 1
            medallion = "yyiuUUuigrRRs" if size > 32 else "yiuUigr" if size > 16 else "yir"
            woven = "r" if ring % 6 == 5 and (x + y) % 2 else "R"
            canvas.put(x, y, medallion[ring] if ring < len(medallion) else woven)
    return canvas


def tiles() -> Tiles:
    banner = _hung("banner", 1)
    return {
        "torch": Canvas().paste(drawing("torch"), 4, 1),
        "banner_red": banner,
        "banner_blue": banner.recoloured("rRs", "uUt"),
        "banner_green": banner.recoloured("rRs", "mMl"),
        "chains": _hung("chains", 2),
        "grate": _hung("grate", 4),
        "shield": _hung("shield", 3),
        "cobweb": Canvas().paste(drawing("cobweb")),
        "skull": centred("skull").outlined("b"),
        "rug": rug(16),
        **{name: centred(name) for name in ("bones", "pebbles", "coins", "puddle", "sprouts")},
        **{
            name: standing(name, "a")
            for name in ("pots", "sack", "candles", "brazier", "rubble", "mushrooms")
        },
    }
