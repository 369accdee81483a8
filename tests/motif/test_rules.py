"""The manual's rules that always hold, for vary, develop, compose and folk, over seeded random requests."""

import random

import pytest

import motifbridge
from motifbridge import Clip, Key, MotifbridgeError
from motifbridge_models.music.key import MODES
from motifbridge_models.music.line import is_monophonic
from motifbridge_models.music.meter import Meter
from motifbridge_models.music.note import PITCH_NAMES
from tests.support.music import restrikes

CHORDS = ("Am F C G", "Bb F", "Am E7", "Dm9 G13 | Cmaj7 A7b9", "F#m7b5 B7 Em N", "C/E F G7sus4 G7")


def request(operation, rng):
    meter = Meter.parse(rng.choice(["4/4", "3/4", "2/4", *["6/8", "5/4", "4/4 3/4"] * (operation != "folk")]))
    given = {"takes": 3, "seed": rng.randrange(10**6), "temperature": rng.choice([0, 0.3, 0.8, 2])}
    if rng.random() < 0.7:
        given["key"] = f"{rng.choice(PITCH_NAMES)} {rng.choice(list(MODES))}"
    if rng.random() < 0.5:
        given |= {"low": (low := rng.randrange(30, 90)), "high": low + rng.randrange(11, 30)}
    if operation in ("develop", "compose") and rng.random() < 0.6:
        given["chords"] = rng.choice(CHORDS)
    if operation != "vary":
        given["bars"] = rng.randrange(4, 11)
    step, centre, loose = rng.choice([240, 320, 480]), rng.randrange(50, 80), rng.choice([0, 20])
    starts = sorted(rng.sample(range(0, meter.start(3), step), rng.randrange(3, 8)))
    ends = [*starts[1:], meter.start(3)]
    notes = [
        (centre + rng.randrange(-5, 6), start + rng.randint(0, loose), (end - start) * rng.uniform(0.4, 0.85))
        for start, end in zip(starts, ends, strict=True)
    ]
    backing = [[(pitch, meter.start(bar), 1900) for bar in range(1, 9) for pitch in (48, 52, 55)]] * rng.randrange(2)
    if operation == "compose":
        notes, given["prompt"] = [], rng.choice(["calm", "furious", "happy"])
    return Clip(notes, others=backing, meter=meter), given


@pytest.mark.parametrize("seed", range(16))
@pytest.mark.parametrize("operation", ["vary", "develop", "compose", "folk"])
def test_the_rules_hold(operation, seed):
    clip, given = request(operation, random.Random(f"{operation} {seed}"))
    try:
        takes = getattr(motifbridge, operation)(clip=clip, **given)
    except MotifbridgeError as error:
        assert operation in ("folk", "vary") and ("leave no" in str(error) or error.code == "impossible")
        return
    for take in takes:
        new = [note for note in take.notes if note not in clip.notes]
        assert all(given.get("low", 0) <= note.pitch <= given.get("high", 127) for note in new)
        if "key" in given:
            tones = {note.pitch % 12 for note in (*new, *take.parts.get(1, ()))}
            assert tones <= Key.parse(given["key"]).pitch_classes
        assert all(is_monophonic(part) and not restrikes(part) for part in take.parts.values())
        assert operation == "vary" or set(clip.notes) <= set(take.notes)
        assert all(part in take.clip.parts for part in clip.parts[1:])
    assert len({take.notes for take in takes}) == (3 if given["temperature"] else 1)
    recalled = getattr(motifbridge, operation)(clip=clip, **given | {"takes": 1, "seed": takes[-1].seed})
    assert recalled[0].parts == takes[-1].parts
