"""A plain rendering of a clip, to hear its notes by. It is no instrument."""

import io
import wave

import numpy as np

from motifbridge_models.music.clip import DEFAULT_TEMPO, Clip
from motifbridge_models.music.errors import MotifbridgeError
from motifbridge_models.music.meter import QUARTER
from motifbridge_models.music.note import Note

RATE = 32_000
MAX_MINUTES = 30
_RELEASE_SECONDS = 0.08
_RING_SECONDS = 6.0
_HARMONICS = (1.0, 0.4, 0.18, 0.08)


def wav(clip: Clip) -> bytes:
    seconds_per_tick = 60 / (clip.tempo or DEFAULT_TEMPO) / QUARTER
    first = min([0, *(notes[0].start for notes in clip.parts if notes)])
    last = max([clip.length, *(note.end for notes in clip.parts for note in notes)])
    if (seconds := (last - first) * seconds_per_tick) > MAX_MINUTES * 60:
        raise MotifbridgeError(
            f"the clip lasts {seconds / 60:.0f} minutes; the limit for a preview is {MAX_MINUTES}", "limit"
        )
    mix = np.zeros(int((seconds + 0.5) * RATE), np.float32)
    for part, notes in enumerate(clip.parts):
        for note in notes:
            sound = _drum(note) if clip.drums and part == 0 else _tone(note, note.duration * seconds_per_tick)
            start = int((note.start - first) * seconds_per_tick * RATE)
            mix[start : start + len(sound)] += sound * (note.velocity / 127) ** 1.5
    buffer = io.BytesIO()
    with wave.open(buffer, "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((mix * 28_000 / max(float(np.abs(mix).max()), 1e-6)).astype(np.int16).tobytes())
    return buffer.getvalue()


def _tone(note: Note, seconds: float) -> np.ndarray:
    seconds = min(seconds, _RING_SECONDS)
    time = np.arange(int((seconds + _RELEASE_SECONDS) * RATE), dtype=np.float32) / RATE
    frequency = 440 * 2 ** ((note.pitch - 69) / 12)
    partials = (
        level * np.sin(2 * np.pi * frequency * number * time) * np.exp(-0.9 * number * time)
        for number, level in enumerate(_HARMONICS, 1)
        if frequency * number < RATE / 2
    )
    return sum(partials) * np.minimum(time / 0.004, 1) * np.clip(1 - (time - seconds) / _RELEASE_SECONDS, 0, 1)


def _drum(note: Note) -> np.ndarray:
    time = np.arange(RATE // 5) / RATE
    if note.pitch <= 36:
        return 1.5 * np.sin(2 * np.pi * 55 * time) * np.exp(-20 * time)
    noise = np.random.default_rng(note.pitch).normal(0, 0.3, len(time) + 1)
    return (noise[1:] if note.pitch <= 40 else np.diff(noise) / 3) * np.exp(-30 * time)
