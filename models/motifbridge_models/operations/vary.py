"""The `vary` operation."""

from collections.abc import Sequence

import numpy as np

from ..decoding.takes import distinct_takes, note_f1
from ..harmony.keys import read_key
from ..motif.hook import Hook
from ..motif.labeller import KINDS, REPETITION
from ..motif.register import Register
from ..motif.request import MelodyRequest
from ..motif.variant_rules import NoteRules
from ..motif.variants import Allowed, Variants
from ..music.clip import Clip
from ..music.encoded import PITCHES, struck
from ..music.feel import Feel, without_clashes
from ..music.grid import STEP, note_array
from ..music.key import Key
from ..music.line import legato_limited
from ..music.meter import EARLY, MAX_TICK
from ..music.note import Note, in_order
from ..music.take import Ask, Take, whole_span
from ..runtime.runners import Runners
from .hearing import context_chords

_CHROMATIC = frozenset(range(12))


def vary(runners: Runners, clip: Clip, ask: Ask, type: str = "any", amount: float = 0.5) -> list[Take]:
    hook = Hook.of(clip, "vary", pickup=True)
    key = ask.key or read_key(clip) or Key(0)
    register = Register.around(ask, key, [note.pitch for note in hook.written])
    motif = hook.encoded(register)
    variants = Variants(runners.get("motif"), motif, hook.bar_lines(hook.bars))
    lifted = bool(register.lift)
    kinds = [kind for kind in KINDS if type in (kind, "any") and not variants.why_impossible(kind, lifted)]
    allowed = _allowed(hook, register, key, ask.key is not None)
    if chords := context_chords(clip):
        request = MelodyRequest(ask, key, chords, hook.bars)
        chart = request.chart(clip.meter, hook.first_bar, register, motif, hook.pitch_classes)
        plain = allowed[0]
        allowed.insert(0, lambda onsets: plain(onsets) & chart.allowed(onsets.clip(0, chart.bar_lines[-1] - 1)))

    def draw(seed: int) -> tuple[str, NoteRules]:
        runners.checkpoint()
        rng = np.random.default_rng(seed if ask.temperature else 0)
        # "any" is asked for to hear something new, so a repetition comes last.
        for kind in sorted(kinds, key=lambda kind: (kind == REPETITION) + rng.random()):
            if found := variants.draw_rules(kind, allowed, amount, ask.temperature, rng):
                return kind, found
        raise variants.refusal(type, lifted)

    def write(seeds: Sequence[int]) -> list[tuple[str, np.ndarray]]:
        wanted = list(map(draw, seeds))
        return list(
            zip((kind for kind, _ in wanted), variants.write(wanted, amount, seeds, ask.temperature), strict=True)
        )

    takes, end = [], max(hook.end, clip.length)
    for seed, (kind, line) in distinct_takes(ask, write, lambda variant: struck(variant[1]), note_f1):
        runners.checkpoint()
        notes = in_order([*hook.accompaniment, *_played(hook, register, line)])
        remarks = ["the clip has chords, so its top line was varied"] * bool(hook.accompaniment)
        if same := notes == clip.notes:
            remarks.append("these are the motif's own notes: no change would leave it a repetition at this amount")
        label = f"{kind} (identical to the motif)" if same else f"{kind} of the top line" if remarks else kind
        details = {"type": kind} | ({"note": "; ".join(remarks)} if remarks else {})
        takes.append(Take(clip, {0: notes}, 0, end, (whole_span(notes, end),), seed, key, label, details))
    return takes


def _allowed(hook: Hook, register: Register, key: Key, key_is_rule: bool) -> list[Allowed]:
    """First the scale, above any accompaniment. A detected key gives way if the kind cannot be had in it."""
    pitches, ticks, durations, _ = note_array(hook.accompaniment).T
    starts, ends = (ticks - hook.start - EARLY) // STEP, (ticks + durations - hook.start - EARLY) // STEP
    heard = np.arange(PITCHES) - register.shift + register.lift

    def rule(pitch_classes: frozenset[int], above: bool) -> Allowed:
        def allowed(onsets: np.ndarray) -> np.ndarray:
            until = np.append(onsets[1:], MAX_TICK) - 2 * EARLY // STEP
            sounding = (starts <= np.maximum(until, onsets)[:, None]) & (ends > onsets[:, None])  # [notes, others]
            together = np.abs(starts + EARLY // STEP - onsets[:, None]) <= EARLY // STEP
            taken = (sounding | together) @ (pitches[:, None] == heard) | above & together @ (pitches[:, None] >= heard)
            return register.mask(pitch_classes) & ~taken

        return allowed

    scale = key.pitch_classes if key_is_rule else key.pitch_classes | hook.pitch_classes
    return [rule(scale, True), rule(scale if key_is_rule else _CHROMATIC, False)]


def _played(hook: Hook, register: Register, line: np.ndarray) -> list[Note]:
    """A note on one of the motif's onsets is played as that one was; in the same rhythm, also for as long."""
    own = {note.start: played for note, played in zip(hook.written, hook.played, strict=True)}
    written = register.heard(line, hook.start)
    if [note.start for note in written] == list(own):
        notes = [own[note.start]._replace(pitch=note.pitch) for note in written]
    else:
        felt = Feel(hook.played, hook.clip.meter).play(written)
        notes = [
            own[note.start]._replace(pitch=note.pitch, duration=new.duration) if note.start in own else new
            for note, new in zip(written, felt, strict=True)
        ]
        floor = min(hook.played[0].start, 0)
        notes = legato_limited(
            [n._replace(start=max(n.start, floor)) for n in notes], max(hook.end, hook.played[-1].end)
        )
    return without_clashes(notes, hook.accompaniment, monophonic=False)
