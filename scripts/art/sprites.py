"""The sheet of things that move or can be picked up. The game finds them by row and column."""

from .canvas import TILE, Canvas
from .drawings import centred, drawing, ground_shadow, standing

# Dark, middle and light of each lock: red, blue, green, yellow, violet, orange, cyan, white.
LOCK_COLOURS = ("rss", "Uvv", "MnN", "gyY", "pPq", "doo", "vWW", "68w")

# Where each facing holds its sword when winding up and when striking, and where the slash is.
ATTACKS = {
    "down": ((1, 4), (9, 10), (1, 10)),
    "up": ((12, 7), (11, 1), (0, 0)),
    "right": ((9, 5), (11, 9), (11, 2)),
}


def _hero(facing: str, legs: str, bob: int = 0, lean: int = 0) -> Canvas:
    figure = Canvas().paste(drawing(legs), 4, 12)
    figure.paste(drawing(f"hero_{facing}"), 3 + lean, 1 + bob)
    if facing == "down":
        figure.paste(drawing("shield_front"), 11, 9 + bob)
    elif facing == "right":
        figure.paste(drawing("shield_side"), 9 + lean, 8 + bob)
    return ground_shadow(12, 14).paste(figure.outlined())


def _hero_row(facing: str) -> list[Canvas]:
    side = facing == "right"
    rest = "legs_side" if side else "legs_stand"
    walk = ("legs_apart", "legs_passing", "legs_apart", rest)
    if not side:
        walk = ("legs_left", rest, "legs_right", rest)
    raised, struck, slash = ATTACKS[facing]
    wind_up = _hero(facing, rest, lean=-side)
    wind_up.paste(Canvas().paste(drawing("sword_raised"), *raised).outlined())
    strike = _hero(facing, walk[0], bob=1).paste(drawing(f"slash_{facing}"), *slash)
    strike.paste(Canvas().paste(drawing(f"sword_{facing}"), *struck).outlined())
    steps = [_hero(facing, legs, bob=(frame + side) % 2) for frame, legs in enumerate(walk)]
    return [_hero(facing, rest), _hero(facing, rest, bob=1), *steps, wind_up, strike]


def _skeleton(frame: int) -> Canvas:
    legs = drawing(("legs_left", "legs_stand", "legs_right", "legs_stand")[frame])
    figure = Canvas().paste(legs.recoloured("54cb", "8787"), 4, 12)
    figure.paste(drawing("skeleton"), 2, 1 + frame % 2)
    return ground_shadow(12, 14).paste(figure.outlined())


def _spikes(name: str) -> Canvas:
    plate = Canvas().rect(1, 1, 14, 14, "4").rect(1, 1, 14, 1, "5").rect(1, 14, 14, 1, "3")
    plate = plate.outlined("1")
    for x, y in ((2, 0), (11, 0), (6, 4), (2, 8), (11, 8)):
        plate.paste(drawing(name), x, y)
    return plate


def _ladder() -> Canvas:
    """It joins up with itself above and below."""
    ladder = Canvas()
    for y in range(1, TILE, 4):
        ladder.rect(4, y, 8, 1, "i").rect(4, y + 1, 8, 1, "f").rect(4, y + 2, 8, 1, "a")
    for x in (2, 12):
        ladder.rect(x - 1, 0, 4, TILE, "a").rect(x, 0, 1, TILE, "g").rect(x + 1, 0, 1, TILE, "e")
    return ladder


def sheet() -> Canvas:
    key, heart = centred("key").outlined(), centred("heart").outlined()
    rows = [
        *(_hero_row(facing) for facing in ATTACKS),
        [*(standing(f"slime_{frame}") for frame in range(4)), *map(_skeleton, range(4))],
        [
            drawing("exit"),
            centred("ball").outlined(),
            *map(standing, ("chest_closed", "chest_open", "barrel", "crate")),
            *map(_spikes, ("spike_hole", "spike")),
        ],
        [key.recoloured("pPq", colours) for colours in LOCK_COLOURS],
        [drawing("gate").recoloured("pPq", colours) for colours in LOCK_COLOURS],
        [heart, heart.recoloured("skwR", "3442"), centred("coin").outlined(), _ladder()],
    ]
    canvas = Canvas(8 * TILE, len(rows) * TILE)
    for row, frames in enumerate(rows):
        for column, frame in enumerate(frames):
            canvas.paste(frame, column * TILE, row * TILE)
    return canvas
