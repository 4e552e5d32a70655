"""Has Tiled's rasterizer draw a level's exports."""

import json
import subprocess
from pathlib import Path
from typing import Any

from PIL import Image

from .canvas import canvas_of, origin_of
from .pictures import on_grey, percent_different
from .samples import Level

MARKER = "the canvas of Warren's picture"


def rasterize(judges: Path, map_file: Path, picture: Path, *options: str) -> Path:
    command = [str(judges / "run" / "tmxrasterizer"), *options, str(map_file), str(picture)]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    if run.returncode != 0:
        raise RuntimeError(f"Tiled cannot draw {map_file}: {run.stderr}")
    return picture


def remove_shapes(layers: list[dict[str, Any]]) -> None:
    for layer in layers:
        if "objects" in layer:
            layer["objects"] = [item for item in layer["objects"] if "gid" in item]
        remove_shapes(layer.get("layers", []))


def draw_as_warren_shows(judges: Path, level: Level, whole: Image.Image) -> Image.Image:
    """Draws the .tmj on Warren's canvas, without the shapes and text that its picture never has.

    `whole` is Tiled's picture of the .tmj as it is.
    """
    exported = level.export("tmj").read_text()
    document = json.loads(exported)
    remove_shapes(document["layers"])
    left, top, width, height = canvas_of(level)
    has_same_canvas = whole.size == (width, height)
    if has_same_canvas and document == json.loads(exported):
        return whole
    shown = level.export("shown.json")
    if has_same_canvas:
        shown.write_text(json.dumps(document))
        return on_grey(rasterize(judges, shown, level.output("shown.png")))

    # Versions of Tiled differ on the room that shifted layers take. An image marks Warren's canvas.
    Image.new("RGB", (width, height)).save(level.output("marker.png"))
    origin_x, origin_y = origin_of(document)
    marker = {"type": "imagelayer", "name": MARKER, "image": str(level.output("marker.png"))}
    place = {"offsetx": left + origin_x, "offsety": top + origin_y}
    document["layers"].append(marker | place | {"opacity": 1, "visible": True})
    shown.write_text(json.dumps(document))
    marked = rasterize(judges, shown, level.output("marked.png"), "--show-layer", MARKER)
    picture = rasterize(judges, shown, level.output("shown.png"), "--hide-layer", MARKER)
    with Image.open(marked) as image:
        return on_grey(picture).crop(image.getbbox())


def judge(judges: Path, level: Level) -> dict[str, float]:
    """The percentage of pixels that differ, in each comparison."""
    as_xml = on_grey(rasterize(judges, level.export("tmx"), level.output("tmx.png")))
    as_json = on_grey(rasterize(judges, level.export("tmj"), level.output("tmj.png")))
    shown = draw_as_warren_shows(judges, level, as_json)
    differences = {
        "tiled": percent_different(shown, on_grey(level.picture)),
        "tmj": percent_different(as_xml, as_json),
    }
    if level.original:
        original = on_grey(rasterize(judges, level.original, level.output("original.png")))
        differences["original"] = percent_different(as_xml, original)
    return differences
