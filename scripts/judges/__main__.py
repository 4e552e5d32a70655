"""Has Tiled and Godot draw Warren's exports, and fails where they differ from its own picture."""

import argparse
import csv
import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatch
from pathlib import Path

from . import godot, samples, tiled

KNOWN_DIFFERENCES = Path(__file__).with_name("known-differences.tsv")
# The share of pixels that may differ for no stated reason, such as on the edge of a turned sprite.
MAX_PERCENT = 0.1
COMPARISONS = {
    "tiled": "Tiled's picture of the export and Warren's",
    "tmj": "Tiled's pictures of the .tmx and the .tmj",
    "original": "Tiled's pictures of the export and the original",
    "godot": "Godot's picture of the export and Warren's",
}

Differences = dict[str, dict[str, float]]


def judge_all(warren: Path, judges: Path, chosen: list[samples.Sample], work: Path) -> Differences:
    """For each level, the percentage of pixels that differ in each comparison."""
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        exports = [
            pool.submit(samples.export, warren, sample, work / str(number))
            for number, sample in enumerate(chosen)
        ]
        levels = [level for export in exports for level in export.result()]
        drawing = pool.submit(godot.draw_all, judges, levels, work)
        by_tiled = list(pool.map(lambda level: tiled.judge(judges, level), levels))
        drawing.result()
        by_godot = pool.map(godot.judge, levels)
        rows = zip(levels, by_tiled, by_godot, strict=True)
        return {level.name: first | second for level, first, second in rows}


def known_difference(level: str, comparison: str) -> dict[str, str] | None:
    with KNOWN_DIFFERENCES.open() as table:
        for row in csv.DictReader(table, delimiter="\t"):
            if fnmatch(level, row["level"]) and row["comparison"] == comparison:
                return row
    return None


def report(differences: Differences) -> bool:
    """Prints the outcome, and says whether every difference is small or known."""
    is_right = True
    for comparison, subject in COMPARISONS.items():
        percents = {name: row[comparison] for name, row in differences.items() if comparison in row}
        unlike = {name: percent for name, percent in percents.items() if percent > MAX_PERCENT}
        print(f"{subject} are alike for {len(percents) - len(unlike)} of {len(percents)} levels")
        for name, percent in unlike.items():
            known = known_difference(name, comparison)
            if known and percent <= float(known["percent"]):
                print(f"  {name}: {percent:.2f}% differs: {known['reason']}")
            else:
                print(f"  FAILED {name}: {percent:.2f}% differs")
                is_right = False
    return is_right


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m scripts.judges", description=__doc__)
    parser.add_argument("warren", type=Path, help="the program")
    parser.add_argument("judges", type=Path, help="the folder that scripts/install-judges filled")
    parser.add_argument("--only", default="*", help="a pattern for the names of what is judged")
    parser.add_argument("--keep", type=Path, help="a new folder to keep exports and pictures in")
    options = parser.parse_args()

    chosen = samples.own_samples()
    if corpus := os.environ.get("WARREN_CORPUS"):
        chosen += samples.corpus_samples(Path(corpus).resolve())
    chosen = [sample for sample in chosen if fnmatch(sample.name, options.only)]
    if not chosen:
        parser.error(f"nothing is named {options.only}")
    with tempfile.TemporaryDirectory() as temporary:
        work = (options.keep or Path(temporary)).resolve()
        differences = judge_all(options.warren.resolve(), options.judges.resolve(), chosen, work)
    return 0 if report(differences) else 1


if __name__ == "__main__":
    sys.exit(main())
