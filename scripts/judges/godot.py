"""Has Godot import all of the exports as one project, and draw each scene."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

from .canvas import canvas_of
from .pictures import on_grey, percent_different
from .samples import Level

SCRIPT = Path(__file__).with_name("draw.gd")
# The fixtures name scenes of a game, of which they make instances.
EMPTY_SCENE = '[gd_scene format=3]\n\n[node name="Empty" type="Node2D"]\n'
TIME_LIMIT_SECONDS = 900


def job_of(level: Level, project: Path) -> dict[str, Any]:
    scene = level.export("tscn").relative_to(project).as_posix()
    return {"scene": f"res://{scene}", "area": canvas_of(level), "picture": str(picture_of(level))}


def picture_of(level: Level) -> Path:
    return level.output("godot.png")


def add_instanced_scenes(level: Level, project: Path) -> None:
    for line in level.export("tscn").read_text().splitlines():
        if line.startswith('[ext_resource type="PackedScene"'):
            path = project / line.split('path="res://')[1].split('"')[0]
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(EMPTY_SCENE)


def run_godot(command: list[str], project: Path) -> None:
    """Fails on any error that Godot prints, since it exits with 0 all the same."""
    settings = str(project / ".home")
    homes = dict.fromkeys(["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"], settings)
    run = subprocess.run(
        command,
        cwd=project,
        env=os.environ | homes,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=TIME_LIMIT_SECONDS,
        check=False,
    )
    if run.returncode != 0 or "ERROR" in run.stdout:
        raise RuntimeError(f"Godot reported errors:\n{run.stdout[-4000:]}")


def draw_all(judges: Path, levels: list[Level], project: Path) -> None:
    (project / "project.godot").write_text("config_version=5\n")
    (project / "scenes.json").write_text(json.dumps([job_of(level, project) for level in levels]))
    for level in levels:
        add_instanced_scenes(level, project)
    godot = str(judges / "run" / "godot")
    run_godot([godot, "--headless", "--import"], project)
    drivers = ["--audio-driver", "Dummy", "--rendering-driver", "opengl3"]
    run_godot(["xvfb-run", "-a", godot, *drivers, "-s", str(SCRIPT)], project)


def judge(level: Level) -> dict[str, float]:
    """The percentage of pixels that differ, once the scenes are drawn."""
    return {"godot": percent_different(on_grey(picture_of(level)), on_grey(level.picture))}
