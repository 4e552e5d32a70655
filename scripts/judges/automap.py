"""Has Warren and Tiled automap random maps with random rules, and fails where they differ."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

from PIL import Image

from . import random_rules, tiled_automap

TILESET = """<tileset name="art" tilewidth="16" tileheight="16" tilecount="16" columns="4">
<image source="art.png" width="64" height="64"/></tileset>"""

Contents = list[tuple[str | None, list[str]]]


def contents(path: Path) -> Contents:
    """Each layer's name, with its tiles and their cells or with its objects."""
    found: Contents = []
    for layer in ElementTree.parse(path).getroot():
        things = []
        for block in layer.findall("data/chunk") or layer.findall("data"):
            width = int(block.get("width") or layer.attrib["width"])
            left, top = int(block.get("x", 0)), int(block.get("y", 0))
            for index, gid in enumerate((block.text or "").replace(",", " ").split()):
                if gid != "0":
                    things.append(f"{left + index % width},{top + index // width}: {gid}")
        for entity in layer.findall("object"):
            box = [round(float(entity.get(key, 0)), 2) for key in ["x", "y", "width", "height"]]
            things.append(f"{entity.get('name')} {box}")
        if layer.tag in ["layer", "objectgroup"]:
            found.append((layer.get("name"), sorted(things)))
    return found


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m scripts.judges.automap", description=__doc__)
    parser.add_argument("warren", type=Path, help="the program")
    parser.add_argument("judges", type=Path, help="the folder that scripts/install-judges filled")
    parser.add_argument("--count", type=int, default=100, help="how many cases to make")
    parser.add_argument("--keep", type=Path, help="a folder to keep the cases in")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as temporary:
        folder = options.keep or Path(temporary)
        Image.new("RGBA", (64, 64), "grey").save(folder / "art.png")
        (folder / "art.tsx").write_text(TILESET)
        seeds = range(options.count)
        jobs = [(*random_rules.write_case(folder, n), folder / f"tiled-{n}.tmx") for n in seeds]
        tiled_automap.run(options.judges / "run/tiled", jobs)
        changed, different = 0, []
        for seed, (map_file, rules, theirs) in enumerate(jobs):
            ours = folder / f"warren-{seed}.tmx"
            command = [options.warren, "automap", map_file, "--rules", rules, "-o", ours]
            subprocess.run(command, check=True, stderr=subprocess.DEVNULL)
            changed += contents(theirs) != contents(map_file)
            if contents(ours) != contents(theirs):
                different.append(seed)
    print(f"Automapping changed {changed} of {options.count} maps. It differs for {different}")
    return 0 if not different and 2 * changed > options.count else 1


if __name__ == "__main__":
    sys.exit(main())
