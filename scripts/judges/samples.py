"""What is judged: the presets, the test fixtures and the corpus, each exported by Warren."""

import csv
import subprocess
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PICTURES = ".pictures"
TILED_SUFFIXES = {".tmx", ".tmj", ".json"}
GENERATED = [
    ("classic", "rooms"),
    ("keep", "keys"),
    ("keep", "bsp"),
    ("cave", "caves"),
    ("crypt", "keys"),
    ("isles", "caves"),
]
OWN_FILES = [
    "presets/examples/*.warren",
    "tests/fixtures/v*/*.warren",
    "tests/fixtures/foreign/*.tm[xj]",
    # The other project there has no images.
    "tests/fixtures/foreign/metadata.ldtk",
    "tests/fixtures/foreign/old.ldtk",
    "tests/fixtures/cases/**/*.tmx",
    "tests/fixtures/cases/*.world",
    "tests/fixtures/judged/*.tmx",
    "tests/fixtures/drawing/isometric*.tmx",
    "tests/fixtures/drawing/staggered*.tmx",
    "tests/fixtures/drawing/hexagonal*.tmx",
]


@dataclass(frozen=True)
class Sample:
    name: str
    # The file that is converted, if the level is not generated.
    source: Path | None
    arguments: list[str]


@dataclass(frozen=True)
class Level:
    name: str
    # The path of its exports, but for their suffix.
    stem: Path
    # The Tiled map that it was made from.
    original: Path | None

    def export(self, suffix: str) -> Path:
        return Path(f"{self.stem}.{suffix}")

    def output(self, suffix: str) -> Path:
        """A picture of the level. Godot does not import what lies in a hidden folder."""
        return self.stem.parent / PICTURES / f"{self.stem.name}.{suffix}"

    @property
    def picture(self) -> Path:
        """Warren's own picture."""
        return self.output("png")


def of_file(path: Path, root: Path) -> Sample:
    return Sample(path.relative_to(root).as_posix(), path, ["convert", str(path)])


def own_samples() -> list[Sample]:
    samples = []
    for rules, preset in GENERATED:
        arguments = ["generate", "--rules", rules, "--preset", preset, "--seed", "1"]
        samples.append(Sample(f"generated/{rules}-{preset}", None, arguments))
    for pattern in OWN_FILES:
        samples += [of_file(path, ROOT) for path in sorted(ROOT.glob(pattern))]
    return samples


def corpus_samples(corpus: Path) -> list[Sample]:
    """The maps and projects that the corpus's table lists."""
    with (corpus / "maps.tsv").open() as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    paths = [corpus / row["path"] for row in rows]
    return [of_file(path, corpus) for path in paths]


def export(warren: Path, sample: Sample, folder: Path) -> list[Level]:
    """Exports every level of a sample into a new folder."""
    (folder / PICTURES).mkdir(parents=True)
    pattern = Level(sample.name, folder / ("{level}" if sample.source else "level"), None)
    for path in [pattern.picture, *map(pattern.export, ["tmx", "tmj", "tscn"])]:
        command = [str(warren), *sample.arguments, "-o", str(path)]
        run = subprocess.run(command, capture_output=True, text=True, check=False)
        if run.returncode != 0:
            raise RuntimeError(f"{sample.name} was not exported as {path.suffix}: {run.stderr}")
    is_map = sample.source is not None and sample.source.suffix in TILED_SUFFIXES
    maps = sorted(folder.glob("*.tmj"))
    levels = []
    for path in maps:
        name = sample.name if len(maps) == 1 else f"{sample.name}:{path.stem}"
        levels.append(Level(name, path.with_suffix(""), sample.source if is_map else None))
    return levels
