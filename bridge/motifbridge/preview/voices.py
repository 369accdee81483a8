"""A plain sound for each family of pitched instruments: a dull wave, and a bright one that fades into it."""

from typing import NamedTuple

import numpy as np

from motifbridge_models.music.track import Role

RATE = 32_000
_CYCLE = 4096  # samples in one cycle of a wave


class Voice(NamedTuple):
    level: float
    partials: int
    slope: float  # the nth partial is n to this power weaker
    attack: float  # seconds, like the rest
    decay: float  # for the level to fall by 20 dB; infinite for one that sustains
    brightness: float  # likewise, for the upper partials
    release: float
    detune: float = 0  # of a second wave, as a share of the frequency


_HELD = float("inf")
PIANO = Voice(0.34, 12, 1.3, 0.002, 3.2, 1.6, 0.09)
_ELECTRIC_PIANO = Voice(0.34, 5, 1.8, 0.003, 4.0, 1.0, 0.09)
_MALLET = Voice(0.4, 4, 2.0, 0.001, 1.0, 0.25, 0.25)
_ORGAN = Voice(0.18, 6, 0.9, 0.006, _HELD, _HELD, 0.03)
_PLUCKED = Voice(0.3, 16, 1.0, 0.002, 2.0, 0.7, 0.05)
_BASS = Voice(0.8, 10, 1.4, 0.004, 5.0, 1.2, 0.04)
_SYNTH_BASS = Voice(0.7, 20, 1.1, 0.003, 12.0, 0.6, 0.03)
_PAD = Voice(0.17, 12, 1.3, 0.09, _HELD, _HELD, 0.3, 0.004)
_BOWED = Voice(0.22, 14, 1.2, 0.03, _HELD, _HELD, 0.12, 0.002)
_BRASS = Voice(0.24, 14, 1.0, 0.02, _HELD, 6.0, 0.06)
_FLUTE = Voice(0.36, 4, 2.2, 0.025, _HELD, _HELD, 0.06)
_LEAD = Voice(0.3, 14, 1.2, 0.006, 14.0, 4.0, 0.06, 0.002)

# By General MIDI's families of eight programs.
_FAMILIES = (
    *(PIANO, _MALLET, _ORGAN, _PLUCKED, _BASS, _BOWED, _BOWED, _BRASS),
    *(_BRASS, _FLUTE, _LEAD, _PAD, _PAD, _PLUCKED, _MALLET, _MALLET),
)
_PROGRAMS = {4: _ELECTRIC_PIANO, 5: _ELECTRIC_PIANO, 90: _LEAD} | dict.fromkeys((6, 7, 45, 46, 84), _PLUCKED)
_SYNTH_BASSES = (38, 39, *range(80, 104))
_PAD_SECONDS = 1.5  # chords of no known instrument that are held this long are a pad
_TUNE_GAIN = 1.5  # one note has to carry over a chord


def voice_for(role: Role, program: int | None, usual_seconds: float) -> Voice:
    if role == "bass":
        return _SYNTH_BASS if program in _SYNTH_BASSES else _BASS
    if program is not None:
        voice = _PROGRAMS.get(program) or _FAMILIES[program // 8]
    elif role == "chords":
        voice = _PAD if usual_seconds >= _PAD_SECONDS else PIANO
    else:
        voice = _LEAD if role == "melody" else _FLUTE
    return voice._replace(level=voice.level * _TUNE_GAIN) if role == "melody" else voice


def held(voice: Voice, pitch: int, samples: int) -> tuple[np.ndarray, np.ndarray]:
    """A note that is never let go: its fundamental, and its upper partials, of which a harder note has more."""
    hertz, time = 440 * 2 ** ((pitch - 69) / 12), np.arange(samples, dtype=np.float32) / RATE
    numbers = np.arange(1, voice.partials + 1)
    waves = np.sin(2 * np.pi * numbers[:, None] * np.arange(_CYCLE) / _CYCLE).astype(np.float32)
    waves *= (numbers**-voice.slope * (numbers * hertz < RATE / 2))[:, None]
    ratios = (1 - voice.detune, 1 + voice.detune) if voice.detune else (1,)
    places = [(np.arange(samples) * (hertz * ratio * _CYCLE / RATE)).astype(np.int64) % _CYCLE for ratio in ratios]
    # The second wave is the quieter, so that their beating never silences the note.
    shares = (0.8, 0.3) if voice.detune else (1.0,)
    dull, bright = (
        sum(share * wave[place] for share, place in zip(shares, places, strict=True))
        for wave in (waves[0], waves[1:].sum(axis=0))
    )
    envelope = voice.level * np.minimum(time / voice.attack, 1) * 10 ** (-time / voice.decay)
    return dull * envelope, bright * envelope * (0.25 + 0.75 * 10 ** (-time / voice.brightness))
