"""A plain rendering of a clip, to hear its parts by. It is no instrument."""

import io
import wave

import numpy as np

from motifbridge_models.music.clip import DEFAULT_TEMPO, Clip
from motifbridge_models.music.errors import MotifbridgeError
from motifbridge_models.music.meter import QUARTER
from motifbridge_models.music.pedal import sounding_ends
from motifbridge_models.music.track import Role, Track

from .kit import CLOSED_HATS, OPEN_HAT, hit
from .voices import RATE, held, voice_for

MAX_MINUTES = 30
_TAIL_SECONDS = 0.5
_LONGEST_SECONDS = 32.0  # of one note
_CHOKE_SECONDS = 0.02
_PEAK = 28_000


def wav(clip: Clip) -> bytes:
    mix = render(clip)
    buffer = io.BytesIO()
    with wave.open(buffer, "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((mix * (_PEAK / max(float(np.abs(mix).max()), 1e-6))).astype(np.int16).tobytes())
    return buffer.getvalue()


def render(clip: Clip) -> np.ndarray:
    """Samples at RATE, from bar 1 or the pickup."""
    seconds_per_tick = 60 / (clip.tempo or DEFAULT_TEMPO) / QUARTER
    first = min([0, *(notes[0].start for notes in clip.parts if notes)])
    last = max([clip.length, *(int(sounding_ends(track).max()) for track in clip.tracks if track.notes)])
    if (seconds := (last - first) * seconds_per_tick) > MAX_MINUTES * 60:
        raise MotifbridgeError(
            f"the clip lasts {seconds / 60:.0f} minutes; the limit for a preview is {MAX_MINUTES}", "limit"
        )
    mix = np.zeros(int((seconds + _TAIL_SECONDS) * RATE), np.float32)
    for track, role in zip(clip.tracks, clip.roles, strict=True):
        if track.notes:
            ticks = np.stack([track.array[:, 1], sounding_ends(track)])
            starts, ends = ((ticks - first) * seconds_per_tick * RATE).astype(np.int64)
            if role == "drums":
                _add_drums(mix, track, starts)
            else:
                _add_tones(mix, track, role, starts, ends - starts)
    _fade(mix, _TAIL_SECONDS / 2)
    return mix


def _add_drums(mix: np.ndarray, track: Track, starts: np.ndarray) -> None:
    closings = np.append(starts[np.isin(track.array[:, 0], CLOSED_HATS)], len(mix))
    rings = closings[np.searchsorted(closings, starts, side="right")] - starts
    for note, start, ring in zip(track.notes, starts.tolist(), rings.tolist(), strict=True):
        sound = hit(note.pitch) * _gain(note.velocity)
        if note.pitch == OPEN_HAT:  # closing the hat stops it
            sound = _fade(sound[: ring + int(_CHOKE_SECONDS * RATE)], _CHOKE_SECONDS)
        _add(mix, start, sound)


def _add_tones(mix: np.ndarray, track: Track, role: Role, starts: np.ndarray, lengths: np.ndarray) -> None:
    """Each pitch is made once, at its longest."""
    pitches, _, _, velocities = track.array.T
    voice = voice_for(role, track.instrument, 0 if track.pedal else float(np.median(lengths)) / RATE)
    for pitch in np.unique(pitches).tolist():
        chosen = pitches == pitch
        until_again = np.diff(starts[chosen], append=len(mix))
        samples = np.minimum(lengths[chosen], until_again).clip(max=int(_LONGEST_SECONDS * RATE))
        samples += int(voice.release * RATE)
        dull, bright = held(voice, pitch, int(samples.max()))
        for start, count, velocity in zip(starts[chosen], samples, velocities[chosen].tolist(), strict=True):
            sound = (dull[:count] + bright[:count] * (0.3 + velocity / 127)) * _gain(velocity)
            _add(mix, start, _fade(sound, voice.release))


def _gain(velocity: int) -> float:
    return (velocity / 127) ** 1.5


def _fade(sound: np.ndarray, seconds: float) -> np.ndarray:
    tail = sound[-int(seconds * RATE) :]
    tail *= np.linspace(1, 0, len(tail), dtype=np.float32) ** 2
    return sound


def _add(mix: np.ndarray, start: int, sound: np.ndarray) -> None:
    mix[start : start + len(sound)] += sound[: len(mix) - start]
