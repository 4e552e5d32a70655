"""Oscillators and mixing, on plain lists of samples."""

import math
from collections.abc import Sequence

from .dice import Dice

RATE = 22050

Samples = list[float]


def pitch(note: str) -> float:
    """The frequency of a note such as `A4` or `Bb2`."""
    semitone = "C.D.EF.G.A.B".index(note[0]) + note.count("#") - note.count("b")
    return 440 * math.pow(2, (semitone - 9) / 12 + int(note[-1]) - 4)


def silence(seconds: float) -> Samples:
    return [0.0] * round(seconds * RATE)


def fade(samples: Samples, attack: float, release: float) -> Samples:
    """Ramps both ends to zero, since a jump there is heard as a click."""
    last = len(samples) - 1
    return [
        sample * min(1, index / (attack * RATE), (last - index) / (release * RATE))
        for index, sample in enumerate(samples)
    ]


def tone(frequency: float, seconds: float, partials: Sequence[float], decay: float) -> Samples:
    """A sum of harmonics. The high ones die first, as on a string."""
    samples = silence(seconds)
    for number, level in enumerate(partials, 1):
        turn, loss = math.tau * frequency * number / RATE, decay * math.sqrt(number) / RATE
        for index in range(len(samples)):
            samples[index] += level * math.sin(turn * index) * math.exp(-loss * index)
    return samples


def glide(start: float, end: float, seconds: float, decay: float) -> Samples:
    """A dying sine that slides between two frequencies."""
    samples, phase = silence(seconds), 0.0
    for index in range(len(samples)):
        phase += math.tau * start * math.pow(end / start, index / len(samples)) / RATE
        samples[index] = math.sin(phase) * math.exp(-decay * index / RATE)
    return samples


def hiss(start: float, end: float, seconds: float) -> Samples:
    """Noise through a band-pass filter that slides between two frequencies."""
    samples, dice, low, band = silence(seconds), Dice("hiss"), 0.0, 0.0
    for index in range(len(samples)):
        centre = start + (end - start) * index / len(samples)
        step = 2 * math.sin(math.pi * centre / RATE)
        low += step * band
        band += step * (dice.unit() * 2 - 1 - low - 0.6 * band)
        samples[index] = band
    return samples


def mix(track: Samples, sound: Samples, at: float, gain: float) -> None:
    """Adds a sound. What runs past the end wraps to the start, which makes a loop seamless."""
    offset = round(at * RATE)
    for index, sample in enumerate(sound):
        track[(offset + index) % len(track)] += sample * gain


def master(samples: Samples, peak: float) -> list[int]:
    """16-bit samples that reach `peak` and start and end at zero."""
    faded = fade(samples, 0.002, 0.002)
    scale = peak * 32767 / max(map(abs, faded))
    return [round(sample * scale) for sample in faded]
