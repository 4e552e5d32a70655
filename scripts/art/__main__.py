"""Makes the images and sounds in assets/."""

import argparse
import sys
from pathlib import Path

from . import (
    automap,
    cave,
    classic,
    cliffs,
    crypt,
    files,
    gadgets,
    icon,
    isles,
    keep,
    sheets,
    sprites,
)
from .canvas import Canvas
from .sounds import sounds

ROOT = Path(__file__).resolve().parents[2]
LOOKS = {
    "classic": classic.tiles,
    "keep": keep.tiles,
    "cave": cave.tiles,
    "crypt": crypt.tiles,
    "isles": isles.tiles,
    "cliffs": cliffs.tiles,
}


def images() -> dict[str, Canvas]:
    looks: dict[str, Canvas] = {}
    for name, tiles in LOOKS.items():
        looks.update(sheets.lay_out(ROOT / "presets" / "rules" / f"{name}.json", tiles()))
    return {
        **looks,
        "sprites": sprites.sheet(),
        "gadgets": gadgets.sheet(),
        "automap": automap.sheet(),
        "icon": icon.icon(),
    }


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m scripts.art", description=__doc__)
    parser.add_argument(
        "--check", action="store_true", help="write nothing; exit 1 if a file is out of date"
    )
    check: bool = parser.parse_args().check
    pictures = {ROOT / "assets" / f"{name}.png": canvas for name, canvas in images().items()}
    waves = {ROOT / "assets" / f"{name}.wav": samples for name, samples in sounds().items()}
    stale = [path for path, canvas in pictures.items() if not files.image_matches(path, canvas)]
    stale += [path for path, samples in waves.items() if not files.sound_matches(path, samples)]
    for path in stale:
        if check:
            print(f"{path.relative_to(ROOT)} is out of date: run {parser.prog}", file=sys.stderr)
            continue
        path.parent.mkdir(exist_ok=True)
        if path in pictures:
            files.write_image(path, pictures[path])
        else:
            files.write_sound(path, waves[path])
        print(f"wrote {path.relative_to(ROOT)}")
    return 1 if check and stale else 0


if __name__ == "__main__":
    sys.exit(main())
