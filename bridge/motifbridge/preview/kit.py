"""General MIDI's drums: what each is called, and a sound for it made of a falling tone and filtered noise."""

from functools import cache
from typing import NamedTuple

import numpy as np

from .voices import RATE


class Drum(NamedTuple):
    name: str
    level: float
    seconds: float  # for it to fall by 20 dB
    tones: tuple[float, ...] = ()  # in hertz
    drop: float = 0  # how far above its pitch the tone starts: 1 is an octave
    noise: float = 0  # beside the tones
    band: tuple[float, float] = (1000, 8000)  # of the noise, in hertz


def _tom(name: str, hertz: float) -> Drum:
    return Drum(name, 1.1, 0.3, (hertz, 1.6 * hertz), 0.4, 0.08, (400, 4000))


def _hand_drum(name: str, hertz: float, seconds: float) -> Drum:
    return Drum(name, 0.7, seconds, (hertz,), 0.15, 0.1, (800, 4000))


def _metal(name: str, level: float, seconds: float, low: float, *tones: float) -> Drum:
    return Drum(name, level, seconds, tones, 0, 1, (low, 14_000))


CLOSED_HATS, OPEN_HAT, CLAP = (42, 44), 46, 39
KIT = {
    35: Drum("low kick", 1.9, 0.24, (46,), 2, 0.02, (1500, 5000)),
    36: Drum("kick", 1.9, 0.18, (52,), 2.4, 0.03, (1500, 5000)),
    37: Drum("side stick", 0.7, 0.03, (480, 1700), 0, 0.4),
    38: Drum("snare", 1.2, 0.13, (185, 330), 0.3, 0.9, (1200, 9000)),
    CLAP: Drum("clap", 1.0, 0.11, noise=1, band=(900, 3500)),
    40: Drum("snare 2", 1.2, 0.11, (220, 390), 0.3, 1.0, (1600, 10_000)),
    41: _tom("low floor tom", 72),
    42: _metal("closed hat", 0.35, 0.04, 7000),
    43: _tom("floor tom", 86),
    44: _metal("pedal hat", 0.25, 0.05, 5000),
    45: _tom("low tom", 104),
    OPEN_HAT: _metal("open hat", 0.35, 0.35, 6000),
    47: _tom("mid tom", 124),
    48: _tom("high mid tom", 148),
    49: _metal("crash", 0.5, 1.1, 3000),
    50: _tom("high tom", 176),
    51: _metal("ride", 0.25, 0.7, 6000, 3170, 4410, 5630),
    52: _metal("china", 0.5, 0.7, 2000),
    53: Drum("ride bell", 0.35, 0.7, (1240, 2470, 3310), 0, 0.2, (5000, 12_000)),
    54: _metal("tambourine", 0.35, 0.12, 6000, 5400, 7300),
    55: _metal("splash", 0.45, 0.45, 4000),
    56: Drum("cowbell", 0.55, 0.12, (560, 835, 1680)),
    57: _metal("crash 2", 0.5, 1.3, 2500),
    59: _metal("ride 2", 0.25, 0.8, 5500, 2890, 4130, 5270),
    60: _hand_drum("high bongo", 420, 0.07),
    61: _hand_drum("low bongo", 310, 0.09),
    62: _hand_drum("muted conga", 330, 0.04),
    63: _hand_drum("high conga", 290, 0.14),
    64: _hand_drum("low conga", 200, 0.16),
    65: _hand_drum("high timbale", 520, 0.16),
    66: _hand_drum("low timbale", 370, 0.2),
    67: Drum("high agogo", 0.45, 0.15, (930, 2480)),
    68: Drum("low agogo", 0.45, 0.15, (690, 1840)),
    69: _metal("cabasa", 0.25, 0.07, 5000),
    70: _metal("maracas", 0.25, 0.04, 6000),
    75: Drum("claves", 0.55, 0.035, (2450,)),
    76: Drum("high block", 0.55, 0.04, (1050, 2750)),
    77: Drum("low block", 0.55, 0.045, (780, 2050)),
    80: Drum("muted triangle", 0.2, 0.08, (4100, 6300, 9200)),
    81: Drum("triangle", 0.2, 0.8, (4100, 6300, 9200)),
    82: _metal("shaker", 0.25, 0.06, 4500),
}
_CLAP_SECONDS = 0.011  # between the three hands of a clap


def drum(key: int) -> Drum:
    """A key outside the kit is a knock, as high as the key."""
    return KIT.get(key) or _hand_drum(f"key {key}", 440 * 2 ** ((key - 69) / 24), 0.06)


@cache
def hit(key: int) -> np.ndarray:
    piece = drum(key)
    time = np.arange(int(2.5 * piece.seconds * RATE)) / RATE
    turns = time + piece.drop * 0.02 * (1 - np.exp(-time / 0.02))  # the pitch settles within some 50 ms
    tone = sum(np.sin(2 * np.pi * hertz * turns) / number for number, hertz in enumerate(piece.tones, 1))
    hertz, (low, high) = np.fft.rfftfreq(len(time), 1 / RATE), piece.band
    passed = (hertz / low) ** 3 / (1 + (hertz / low) ** 3) / (1 + (hertz / high) ** 3)
    noise = np.fft.irfft(np.fft.rfft(np.random.default_rng(key).standard_normal(len(time))) * passed, len(time))
    age = (
        np.where(time < 2 * _CLAP_SECONDS, time % _CLAP_SECONDS * 12, time - 2 * _CLAP_SECONDS) if key == CLAP else time
    )
    sound = (tone + 0.7 * piece.noise * noise / noise.std()) * 10 ** (-age / piece.seconds)
    return (sound * piece.level / np.abs(sound).max()).astype(np.float32)
