"""Plays examples/dig to its end with xdotool, on a screen that is the size of its window.

    python -m scripts.play_dig WARREN DIG [FOLDER-FOR-SCREENSHOTS]

The game redraws only the tiles that the library says have changed. So its window must end up
showing just what Warren draws for the dug level from scratch.
"""

import os
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

from PIL import Image, ImageChops, ImageGrab

MINE = Path(__file__).parent.parent / "examples/dig/mine.txt"
CELL = 16
ZOOM = 3
STATUS_HEIGHT = 48
TIME_LIMIT = 120

# Each key with how often it is pressed. Digging a cell and stepping into it are a turn each.
WINNING_KEYS = [
    ("Down", 1),
    ("Right", 13),
    ("Up", 1),
    ("Down", 1),
    ("Right", 1),
    ("Down", 7),
    ("Right", 1),
    ("Left", 17),
]
DUG_CELLS = [(9, 4), (10, 4), (15, 6), (15, 7), (13, 9), (12, 9), (7, 9), (6, 9)]
PLAYER_AT_START = (3, 3)
PLAYER_AT_END = (3, 9)


def expect(holds: bool, complaint: str) -> None:
    if not holds:
        sys.exit(f"dig: {complaint}")


def picture_of(warren: str, terrain: str) -> Image.Image:
    """What Warren itself draws for a text terrain."""
    with tempfile.TemporaryDirectory() as folder:
        level = Path(folder) / "level.txt"
        level.write_text(terrain)
        picture = level.with_suffix(".png")
        subprocess.run([warren, "convert", level, "-o", picture], check=True)
        drawn = Image.open(picture).convert("RGBA")
    return Image.alpha_composite(Image.new("RGBA", drawn.size, "black"), drawn).convert("RGB")


def terrain_at_end() -> str:
    rows = [list(row) for row in MINE.read_text().replace("$", ".").splitlines()]
    for x, y in DUG_CELLS:
        rows[y][x] = ","
    return "\n".join("".join(row) for row in rows)


def shows(expected: Image.Image, players: list[tuple[int, int]]) -> bool:
    """Whether the window has this picture, apart from the cells where either has the player."""
    area = (0, STATUS_HEIGHT, expected.width * ZOOM, STATUS_HEIGHT + expected.height * ZOOM)
    shown = ImageGrab.grab(area).resize(expected.size, Image.Resampling.NEAREST)
    difference = ImageChops.difference(shown.convert("RGB"), expected)
    for x, y in players:
        difference.paste(0, (x * CELL, y * CELL, (x + 1) * CELL, (y + 1) * CELL))
    # OpenGL rounds after each translucent layer, and not always as Warren does.
    return max(difference.tobytes()) <= 3


def wait_for(expected: Image.Image, players: list[tuple[int, int]], what: str) -> None:
    deadline = time.monotonic() + 30
    while not shows(expected, players) and time.monotonic() < deadline:
        time.sleep(0.2)
    if len(sys.argv) > 3:
        ImageGrab.grab().save(Path(sys.argv[3]) / f"{what}.png")
    expect(shows(expected, players), f"the window does not show {what}")


def press(game: subprocess.Popen[str], key: str) -> str:
    """Returns what the game says of the turn."""
    assert game.stdout is not None
    # With no delay, a slow machine cannot make the game take the key for one that is held.
    subprocess.run(["xdotool", "key", "--delay", "0", key], check=True)
    return game.stdout.readline().strip()


def play(game: subprocess.Popen[str], warren: str) -> None:
    undug = picture_of(warren, MINE.read_text())
    search = ["xdotool", "search", "--sync", "--onlyvisible", "--name", "^Dig$"]
    subprocess.run([*search, "windowmove", "0", "0", "windowfocus"], check=True, timeout=TIME_LIMIT)
    wait_for(undug, [PLAYER_AT_START], "the start")

    turns = [press(game, key) for key, count in WINNING_KEYS for _ in range(count)]
    expect(turns[-1] == "won with 30 gold", f"the game was not won: {turns}")
    digs = [turn for turn in turns if turn.startswith("dug")]
    expect(len(digs) == len(DUG_CELLS), f"these are not the digs that were meant: {digs}")
    wait_for(picture_of(warren, terrain_at_end()), [PLAYER_AT_START, PLAYER_AT_END], "the end")

    subprocess.run(["xdotool", "key", "r"], check=True)
    wait_for(undug, [PLAYER_AT_START], "the start again")
    print(f"Dig was won in {len(turns)} turns, and its window showed the level as Warren draws it.")


def main() -> None:
    warren, dig = sys.argv[1:3]
    os.environ.pop("WAYLAND_DISPLAY", None)
    with subprocess.Popen([dig], stdout=subprocess.PIPE, text=True) as game:
        watchdog = threading.Timer(TIME_LIMIT, game.kill)
        watchdog.start()
        try:
            play(game, warren)
        finally:
            watchdog.cancel()
            game.kill()


if __name__ == "__main__":
    main()
