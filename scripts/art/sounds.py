"""The music and the sound effects."""

from .synth import Samples, fade, glide, hiss, master, mix, pitch, silence, tone

BEAT = 0.625
BAR = 4 * BEAT

# A bar a line in D minor: bass note, chord, and the melody as note:beats.
SCORE = (
    ("D2", "D3 F3 A3", "A4:1 D5:1 E5:.5 F5:1 E5:.5"),
    ("C2", "E3 G3 C4", "E5:1.5 C5:.5 G4:2"),
    ("Bb1", "D3 F3 Bb3", "F4:.5 Bb4:.5 D5:1 F5:1 E5:.5 D5:.5"),
    ("F2", "F3 A3 C4", "C5:1.5 Bb4:.5 A4:2"),
    ("G2", "D3 G3 Bb3", "Bb4:1 D5:1 G5:1.5 F5:.5"),
    ("D2", "D3 F3 A3", "F5:1 E5:.5 D5:.5 A4:2"),
    ("Bb1", "D3 F3 Bb3", "Bb4:1 D5:.5 F5:.5 E5:1 D5:1"),
    ("A1", "E3 A3 C#4", "E5:1.5 D5:.5 C#5:1 E4:.5 G4:.5"),
)


def _bell(note: str, seconds: float) -> Samples:
    return fade(tone(pitch(note), seconds, (1, 0.3, 0.16, 0.05), 2.2), 0.008, 0.25)


def _music() -> Samples:
    track, lead = silence(BAR * len(SCORE)), silence(BAR * len(SCORE))
    for bar, (root, chord, melody) in enumerate(SCORE):
        start, notes = bar * BAR, chord.split()
        # Strong overtones carry the bass on speakers too small for its fundamental.
        bass = fade(tone(pitch(root), 2 * BEAT, (1, 0.8, 0.45, 0.2), 1.6), 0.01, 0.2)
        mix(track, bass, start, 0.42)
        mix(track, bass, start + 2 * BEAT, 0.3)
        for note in notes:
            pad = fade(tone(pitch(note), BAR + 0.8, (1, 0.25, 0.1), 0), 0.8, 0.8)
            mix(track, pad, start - 0.4, 0.085)
        plucks = [fade(tone(2 * pitch(n), 0.5, (1, 0.4, 0.2), 7), 0.004, 0.1) for n in notes]
        for eighth, voice in enumerate((0, 1, 2, 1, 0, 2, 1, 2)):
            mix(lead, plucks[voice], start + eighth * BEAT / 2, 0.12)
        for event in melody.split():
            note, beats = event.split(":")
            mix(lead, _bell(note, float(beats) * BEAT + 0.3), start, 0.55)
            start += float(beats) * BEAT
    # Echoes on the dotted eighth put the tune in a stone hall.
    for repeat, gain in enumerate((1, 0.26, 0.09)):
        mix(track, lead, repeat * 0.75 * BEAT, gain)
    return track


def _step() -> Samples:
    sound = glide(170, 80, 0.09, 45)
    mix(sound, fade(hiss(1500, 500, 0.05), 0.002, 0.045), 0, 0.7)
    return fade(sound, 0.002, 0.03)


def _win() -> Samples:
    sound = silence(1.8)
    for index, note in enumerate(("D5", "F#5", "A5")):
        mix(sound, _bell(note, 0.5), index * 0.12, 1)
    for note in ("D4", "A4", "F#5", "D6"):
        mix(sound, _bell(note, 1.4), 0.38, 0.6)
    return sound


def _blow(start: float, end: float, seconds: float) -> Samples:
    """A falling tone under a burst of noise."""
    sound = glide(start, end, seconds, 3 / seconds)
    mix(sound, fade(hiss(2400, 600, seconds / 2), 0.002, seconds / 2.2), 0, 0.8)
    return fade(sound, 0.002, seconds / 3)


def _run(notes: str, gap: float, ring: float) -> Samples:
    """Bells, one after another."""
    sound = silence(gap * len(notes.split()) + ring)
    for index, note in enumerate(notes.split()):
        mix(sound, _bell(note, ring), index * gap, 1)
    return sound


def _door() -> Samples:
    sound = fade(hiss(250, 700, 0.5), 0.06, 0.2)
    for at, height in ((0, 900), (0.09, 700), (0.36, 120)):
        mix(sound, fade(glide(height, height * 0.6, 0.12, 30), 0.002, 0.04), at, 2.5)
    return sound


def sounds() -> dict[str, list[int]]:
    return {
        "music": master(_music(), 0.5),
        "swing": master(fade(hiss(2800, 500, 0.2), 0.05, 0.14), 0.5),
        "bounce": master(fade(glide(190, 460, 0.16, 20), 0.003, 0.05), 0.55),
        "step": master(_step(), 0.25),
        "jump": master(fade(glide(240, 620, 0.17, 9), 0.004, 0.06), 0.35),
        "hit": master(_blow(420, 150, 0.12), 0.55),
        "slain": master(_blow(320, 50, 0.34), 0.5),
        "hurt": master(_blow(190, 80, 0.26), 0.6),
        "death": master(_run("A3 F3 D3 A2", 0.14, 0.6), 0.55),
        "pickup": master(_run("A5 D6", 0.07, 0.35), 0.45),
        "door": master(_door(), 0.5),
        "spikes": master(fade(hiss(1200, 3400, 0.1), 0.004, 0.05), 0.3),
        "win": master(_win(), 0.55),
    }
