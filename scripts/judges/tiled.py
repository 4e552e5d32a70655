"""Has Tiled's rasterizer draw a level's exports."""

import json
import subprocess
from pathlib import Path
from typing import Any

from PIL import Image

from .pictures import on_grey, percent_different
from .samples import Level


def rasterize(judges: Path, map_file: Path, picture: Path) -> Image.Image:
    command = [str(judges / "run" / "tmxrasterizer"), str(map_file), str(picture)]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    if run.returncode != 0:
        raise RuntimeError(f"Tiled cannot draw {map_file}: {run.stderr}")
    return on_grey(picture)


def remove_shapes(layers: list[dict[str, Any]]) -> bool:
    """Removes the objects that show and are no tile, and says whether there were any."""
    found = False
    for layer in layers:
        objects = layer.get("objects", [])
        shapes = [item for item in objects if "gid" not in item and item.get("visible", True)]
        for shape in shapes:
            objects.remove(shape)
        found = remove_shapes(layer.get("layers", [])) or found or bool(shapes)
    return found


def judge(judges: Path, level: Level) -> dict[str, float]:
    """The percentage of pixels that differ, in each comparison."""

    def draw(map_file: Path, label: str) -> Image.Image:
        return rasterize(judges, map_file, level.output(f"{label}.png"))

    as_xml = draw(level.export("tmx"), "tmx")
    as_json = draw(level.export("tmj"), "tmj")
    differences = {"tmj": percent_different(as_xml, as_json)}
    if level.original:
        differences["original"] = percent_different(as_xml, draw(level.original, "original"))

    # Tiled draws shapes and text, which Warren's picture never has.
    document = json.loads(level.export("tmj").read_text())
    if remove_shapes(document["layers"]):
        tiles_only = level.export("tiles.json")
        tiles_only.write_text(json.dumps(document))
        as_json = draw(tiles_only, "tiles")
    differences["tiled"] = percent_different(as_json, on_grey(level.picture))
    return differences
