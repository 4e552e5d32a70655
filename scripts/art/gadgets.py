"""The sheet of things for scripted entities, seen from the side.

Row 0: lever off, lever on, gate shut, gate open, turret facing right, turret firing, bullet, sign.
Row 1: a moving platform of one cell; the left end, middle and right end of a longer one.
"""

from .canvas import TILE, Canvas
from .drawings import centred, drawing


def _grounded(name: str) -> Canvas:
    picture = drawing(name)
    body = Canvas().paste(picture, (TILE - picture.width) // 2, TILE - picture.height)
    return body.outlined()


def _gate(height: int) -> Canvas:
    """A shut one joins up with itself above and below."""
    canvas = Canvas()
    for x in (3, 7, 11):
        canvas.rect(x, 0, 1, height, "7").rect(x + 1, 0, 1, height, "5")
    for y in range(2, height - 1, 8):
        canvas.rect(2, y, 12, 1, "8").rect(2, y + 1, 12, 1, "5")
    return canvas.outlined("1")


def _lift(ends: str) -> Canvas:
    """Its bands run the whole way across, so that it may be stretched."""
    canvas = Canvas()
    for y, key in enumerate("87yoo541"):
        canvas.rect(0, y, TILE, 1, key)
    for end in ends:
        canvas.rect(0 if end == "w" else TILE - 1, 0, 1, 8, "1")
    return canvas


def sheet() -> Canvas:
    lever = _grounded("lever")
    turret = _grounded("turret")
    rows = [
        [
            lever,
            lever.mirrored().recoloured("ksR", "Nnl"),
            _gate(TILE),
            _gate(5),
            turret,
            turret.recoloured("sR", "Yy"),
            centred("bullet").outlined("r"),
            _grounded("sign"),
        ],
        [_lift(ends) for ends in ("we", "w", "", "e")],
    ]
    canvas = Canvas(8 * TILE, len(rows) * TILE)
    for row, frames in enumerate(rows):
        for column, frame in enumerate(frames):
            canvas.paste(frame, column * TILE, row * TILE)
    return canvas
