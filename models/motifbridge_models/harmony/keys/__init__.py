"""Finds the key of a clip, from its notes, its chords and its key signature."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

import numpy as np

from ...music.clip import Clip
from ...music.key import Key
from ...music.progression import TONES, beat_lines, to_chord_track
from ...runtime.weights import Weights
from ..reading import clip_bar_lines, read_chord_track
from .evidence import FROM_EACH_TONIC, evidence

WEIGHTS = Path(__file__).with_name("weights.safetensors")

# What a key signature is worth, in nats. Files say C major by default, and often say major whatever the mode.
_MINOR_SIGNATURE, _MAJOR_SIGNATURE, _SAME_NOTES = 5.0, 0.5, 2.5
_MINOR_PRIOR = 0.6  # the songs that the network learned from are mostly in major, and producers' loops are not
# A loop opens on its tonic more often than the passages of songs that the network learned from.
_LOOP_BARS, _OPENING = 16, 1.2
# A bar or two imply their chords too loosely, so the key that the notes' lengths suggest has a say of its own.
_SHORT_BARS, _BY_LENGTHS = 2, 2.0
_STRAY_SHARE = 0.12  # a signature that leaves out more of the notes is not about them


def read_key(clip: Clip, parts: Iterable[int] | None = None) -> Key | None:
    """The major or minor key of these parts; by default, of all. None where there are only drums, or no notes."""
    chosen = [n for n in (range(len(clip.tracks)) if parts is None else parts) if clip.roles[n] != "drums"]
    notes, roles = [clip.tracks[n].array for n in chosen], [clip.roles[n] for n in chosen]
    if not any(map(len, notes)) and not clip.progression:
        return None
    bar_lines = clip_bar_lines(clip)
    given = to_chord_track(clip.progression, beat_lines(bar_lines))
    chords = np.where(given[:, TONES, None] > 0, given, read_chord_track(notes, roles, bar_lines))
    found = evidence(notes, roles, chords)
    odds, signature = key_odds(found), clip.key_signature
    odds += np.array([0, _MINOR_PRIOR])
    if clip.bars <= _LOOP_BARS and (opening := chords[chords[:, TONES] > 0][:1]).size:
        root, tones, _ = opening[0]
        opener, best = Key(root, "minor" if tones >> (root + 3) % 12 & 1 else "major"), _likeliest(odds)
        odds[root, int(opener.is_minor)] += _OPENING * (opener in (best, best.relative))
    if clip.bars <= _SHORT_BARS:
        plain = Key.from_chroma(found[0].tolist())
        odds[plain.tonic, int(plain.is_minor)] += _BY_LENGTHS
    if signature and signature != Key(0):
        scale = [*signature.pitch_classes, *[(signature.tonic + 11) % 12] * signature.is_minor]
        if 1 - found[0, scale].sum() / found[0].sum() < _STRAY_SHARE:
            odds[signature.tonic, int(signature.is_minor)] += (
                _MINOR_SIGNATURE if signature.is_minor else _MAJOR_SIGNATURE
            )
            for key in (signature, signature.relative):
                odds[key.tonic, int(key.is_minor)] += _SAME_NOTES
    key = _likeliest(odds)
    return signature if signature and signature == key else key  # the signature has the file's own spelling


def _likeliest(odds: np.ndarray) -> Key:
    tonic, minor = divmod(int(odds.argmax()), 2)
    return Key(tonic, "minor" if minor else "major")


def key_odds(found: np.ndarray) -> np.ndarray:
    """[tonic, (major, minor)]: logits. `network.py` is the same in torch, for training."""
    tensors = _weights().tensors
    seen = found[:, FROM_EACH_TONIC].transpose(1, 0, 2).reshape(12, -1)
    hidden = np.maximum(seen @ tensors["hidden.weight"].T + tensors["hidden.bias"], 0)
    return hidden @ tensors["head.weight"].T + tensors["head.bias"]


@cache
def _weights() -> Weights:
    return Weights.read(WEIGHTS)
