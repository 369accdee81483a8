"""The `vary` operation."""

from collections.abc import Sequence

import numpy as np

from ..decoding.takes import distinct_takes, note_f1
from ..harmony.keys import read_key
from ..motif.development import struck
from ..motif.labeller import KINDS, REPETITION
from ..motif.setting import Setting
from ..motif.shapes import Shape, why_impossible
from ..motif.subject import Register, Subject
from ..motif.variants import Allowed, Variants
from ..music.clip import Clip
from ..music.encoded import PITCHES
from ..music.errors import MotifbridgeError
from ..music.feel import Feel, without_clashes
from ..music.grid import STEP
from ..music.key import Key
from ..music.line import legato_limited
from ..music.meter import EARLY
from ..music.note import Note, in_order
from ..music.take import Ask, Take, whole_span
from ..runtime.runners import Runners
from .hearing import context_chords

_CHROMATIC = frozenset(range(12))


def vary(runners: Runners, clip: Clip, ask: Ask, type: str = "any", amount: float = 0.5) -> list[Take]:
    subject = Subject.of(clip, "vary", pickup=True)
    key = ask.key or read_key(clip) or Key(0)
    register = Register.around(ask, key, [note.pitch for note in subject.written])
    motif = subject.encoded(register)
    variants = Variants(runners.get("motif"), motif, subject.bar_lines(subject.bars))
    reasons = {kind: why_impossible(kind, motif, len(variants.slots) - len(motif)) for kind in KINDS}
    if register.lift:
        reasons[REPETITION] = "the motif lies outside low and high, so it cannot be repeated there"
    if reason := reasons.get(type):
        raise MotifbridgeError(reason, "impossible")
    # "any" is asked for to hear something new, so a repetition comes last.
    kinds = [kind for kind in KINDS if not reasons[kind]] if type == "any" else [type]
    rules = _rules(subject, register, key, ask.key is not None)
    if chords := context_chords(clip):
        setting = Setting(ask, key, chords, subject.bars)
        ground = setting.ground(clip.meter, subject.first_bar, register, motif, subject.pitch_classes)
        plain = rules[0]
        rules.insert(0, lambda onsets: plain(onsets) & ground.allowed(onsets.clip(0, ground.bar_lines[-1] - 1)))

    def shape(seed: int) -> tuple[str, Shape]:
        runners.checkpoint()
        rng = np.random.default_rng(seed if ask.temperature else 0)
        for kind in sorted(kinds, key=lambda kind: (kind == REPETITION) + rng.random()):
            if found := variants.shape(kind, rules, amount, ask.temperature, rng):
                return kind, found
        raise MotifbridgeError(
            f"no {type.replace('any', 'variant')} of this motif fits the key and range", "impossible"
        )

    def write(seeds: Sequence[int]) -> list[tuple[str, np.ndarray]]:
        shapes = list(map(shape, seeds))
        return list(
            zip((kind for kind, _ in shapes), variants.write(shapes, amount, seeds, ask.temperature), strict=True)
        )

    takes, end = [], max(subject.end, clip.length)
    for seed, (kind, line) in distinct_takes(ask, write, lambda variant: struck(variant[1]), note_f1):
        runners.checkpoint()
        notes = in_order([*subject.accompaniment, *_played(subject, register, line)])
        remarks = ["the clip has chords, so its top line was varied"] * bool(subject.accompaniment)
        if same := notes == clip.notes:
            remarks.append("these are the motif's own notes: no change would leave it a repetition at this amount")
        label = f"{kind} (identical to the motif)" if same else f"{kind} of the top line" if remarks else kind
        details = {"type": kind} | ({"note": "; ".join(remarks)} if remarks else {})
        takes.append(Take(clip, {0: notes}, 0, end, (whole_span(notes, end),), seed, key, label, details))
    return takes


def _rules(subject: Subject, register: Register, key: Key, key_is_rule: bool) -> list[Allowed]:
    """Best is the scale, above any accompaniment. A detected key gives way if the kind cannot be had in it."""
    others = np.array([note[:3] for note in subject.accompaniment], np.int64).reshape(-1, 3)
    starts = (others[:, 1] - subject.start - EARLY) // STEP
    ends = (others[:, 1] + others[:, 2] - subject.start - EARLY) // STEP
    heard = np.arange(PITCHES) - register.shift + register.lift

    def rule(pitch_classes: frozenset[int], above: bool) -> Allowed:
        def allowed(onsets: np.ndarray) -> np.ndarray:
            until = np.append(onsets[1:], 10**6) - 2 * EARLY // STEP
            sounding = (starts <= np.maximum(until, onsets)[:, None]) & (ends > onsets[:, None])  # [notes, others]
            struck = np.abs(starts + EARLY // STEP - onsets[:, None]) <= EARLY // STEP
            taken = (sounding | struck) @ (others[:, :1] == heard) | above & struck @ (others[:, :1] >= heard)
            return register.mask(pitch_classes) & ~taken

        return allowed

    scale = key.pitch_classes if key_is_rule else key.pitch_classes | subject.pitch_classes
    return [rule(scale, True), rule(scale if key_is_rule else _CHROMATIC, False)]


def _played(subject: Subject, register: Register, line: np.ndarray) -> list[Note]:
    """A note on one of the motif's onsets is played as that one was; in the same rhythm, also for as long."""
    own = {note.start: played for note, played in zip(subject.written, subject.played, strict=True)}
    written = register.heard(line, subject.start)
    if [note.start for note in written] == list(own):
        notes = [own[note.start]._replace(pitch=note.pitch) for note in written]
    else:
        felt = Feel(subject.played, subject.clip.meter).play(written)
        notes = [
            own[note.start]._replace(pitch=note.pitch, duration=new.duration) if note.start in own else new
            for note, new in zip(written, felt, strict=True)
        ]
        floor = min(subject.played[0].start, 0)
        notes = legato_limited(
            [n._replace(start=max(n.start, floor)) for n in notes], max(subject.end, subject.played[-1].end)
        )
    return without_clashes(notes, subject.accompaniment, monophonic=False)
