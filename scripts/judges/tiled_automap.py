"""Runs Tiled's own Automapping. As a program, it takes Tiled, a map, its rules and an output."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PATIENCE_SECONDS = 600
# Tiled automaps only maps that its editor has open, so this runs as an extension of the editor.
EXTENSION = """
let hasStarted = false;
tiled.assetOpened.connect(() => {
    if (hasStarted) return;
    hasStarted = true;
    const times = JOBS.map(([path, rules, output]) => {
        const map = tiled.open(path);
        const before = Date.now();
        map.autoMap(rules);
        const took = Date.now() - before;
        tiled.mapFormat("tmx").write(map, output);
        return took;
    });
    const file = new TextFile(TIMES, TextFile.WriteOnly);
    file.write(JSON.stringify(times));
    file.commit();
});
"""

Job = tuple[Path, Path, Path]


def run(tiled: Path, jobs: list[Job]) -> list[float]:
    """Each job is a map, its rules and an output. Returns the milliseconds that each one took."""
    paths = [[str(path.resolve()) for path in job] for job in jobs]
    with tempfile.TemporaryDirectory() as home:
        times = Path(home, "times.json")
        extension = Path(home, "tiled/extensions/automap.js")
        extension.parent.mkdir(parents=True)
        constants = f"const JOBS = {json.dumps(paths)}, TIMES = {json.dumps(str(times))};"
        extension.write_text(constants + EXTENSION)
        settings = {"HOME": home, "XDG_CONFIG_HOME": home, "QT_QPA_PLATFORM": "offscreen"}
        command = [str(tiled), "--new-instance", paths[0][0]]
        deadline = time.monotonic() + PATIENCE_SECONDS
        with subprocess.Popen(
            command, env=os.environ | settings, stderr=subprocess.DEVNULL
        ) as editor:
            while not times.exists() and editor.poll() is None and time.monotonic() < deadline:
                time.sleep(0.1)
            editor.kill()
        if not times.exists():
            raise RuntimeError("Tiled did not finish automapping")
        return [float(took) for took in json.loads(times.read_text())]


if __name__ == "__main__":
    program, map_file, rules_file, output_file = map(Path, sys.argv[1:])
    print("automap", run(program, [(map_file, rules_file, output_file)])[0], "ms")
