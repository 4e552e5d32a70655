"""Writes assets, and compares them by content, since encoders and libm vary between machines."""

import struct
import wave
from pathlib import Path

from PIL import Image

from .canvas import Canvas
from .synth import RATE

SOUND_FORMAT = (1, 2, RATE)  # channels, bytes a sample, samples a second


def write_image(path: Path, canvas: Canvas) -> None:
    canvas.image().save(path, optimize=True)


def image_matches(path: Path, canvas: Canvas) -> bool:
    made = canvas.image()
    try:
        with Image.open(path) as stored:
            return stored.size == made.size and stored.convert("RGBA").tobytes() == made.tobytes()
    except OSError:
        return False


def write_sound(path: Path, samples: list[int]) -> None:
    with wave.open(str(path), "wb") as file:
        file.setparams((*SOUND_FORMAT, len(samples), "NONE", "not compressed"))
        file.writeframes(struct.pack(f"={len(samples)}h", *samples))


def sound_matches(path: Path, samples: list[int]) -> bool:
    try:
        with wave.open(str(path), "rb") as file:
            if file.getparams()[:4] != (*SOUND_FORMAT, len(samples)):
                return False
            stored = struct.unpack(f"={len(samples)}h", file.readframes(len(samples)))
    except (OSError, EOFError, wave.Error, struct.error):
        return False
    return all(abs(old - new) <= 1 for old, new in zip(stored, samples, strict=True))
