"""The one palette. A colour is a single character, so that pictures can be typed as text."""

# Each ramp runs dark to light, with cool shadows and warm highlights.
RAMPS = {
    "012345678w": "0c0a13 191724 272538 38374f 4c4d68 656883 85889c abaab2 d8d2c6 fff8ea",
    "abcdefgij": "291b20 3e2a2b 523a33 684b3b 755641 846348 a27e56 c29f68 e3c890",
    "ABCDE": "2e2a2e 433e40 544e4c 655e58 7d7569",
    "rRsoyY": "561a2c 8e2636 cf4240 f08a34 fcc84a fff1a8",
    "mMlnN": "1c332d 315236 486e3a 639a45 a3d35e",
    "uUtvVW": "16294a 1c4468 226083 3388b5 62c9d6 c0f5ee",
    "pPqk": "45236b 8044b4 be82ec f58ab8",
    "Hh": "c98563 f4c195",
    "FGIJK": "7db4d2 88bfdc 96cbe6 c3e2f1 ebf6f9",
    "LOQS": "467c6c 569277 6ba983 8ac192",
}

RGB = {
    key: bytes.fromhex(code)
    for keys, codes in RAMPS.items()
    for key, code in zip(keys, codes.split(), strict=True)
}


def shade(key: str, steps: int) -> str:
    """The colour `steps` lighter on the same ramp; negative steps end in the darkest ink."""
    ramp = next(keys for keys in RAMPS if key in keys)
    index = ramp.index(key) + steps
    return "0" if index < 0 else ramp[min(index, len(ramp) - 1)]
