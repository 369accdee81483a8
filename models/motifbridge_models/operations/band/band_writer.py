"""Writes some parts of a clip over some bars, for a batch of seeds: the chords first, and then part after part."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import numpy as np

from ...harmony.keys import read_key
from ...music.clip import Clip
from ...music.feel import without_clashes
from ...music.grid import snap
from ...music.key import Key
from ...music.line import is_monophonic
from ...music.meter import EARLY, QUARTER
from ...music.note import in_order
from ...music.pedal import is_unplayed, pedalled
from ...music.pushes import starting_between
from ...music.take import Ask
from ...runtime.runners import Runners
from ..humanize import perform
from .direction import Direction
from .drums import kit_for, with_crash
from .harmony import heard_chords, plans
from .part_writer import PartWriter, write_part

_ORDER = ("chords", "drums", "bass", "melody", "counter")  # the bass then has both the harmony and the kick to follow
_KEY_BARS = 16  # on each side
_DRAW_TEMPERATURE = 0.7  # of the batch whose most typical take is temperature 0's


@dataclass(frozen=True)
class BandWriter:
    runners: Runners
    clip: Clip  # with every role stated
    ask: Ask
    direction: Direction
    runs: Sequence[range]
    parts: Sequence[int]
    keeps_what_is_there: bool = False

    @cached_property
    def key(self) -> Key | None:
        """Of the bars around the gap, since a long song may change key."""
        clip = self.clip
        first, last = max(self.runs[0].start - _KEY_BARS, 1), min(self.runs[-1].stop + _KEY_BARS, clip.bars + 1)
        is_long = last - first < clip.bars and not clip.progression
        return self.ask.key or (is_long and read_key(clip.excerpt(first, last - first))) or read_key(clip)

    @cached_property
    def writers(self) -> list[PartWriter]:
        roles, ask = self.clip.roles, replace(self.ask, temperature=self.ask.temperature or _DRAW_TEMPERATURE)
        # A part that opens with a named figure does not listen, so the others listen to it.
        order = sorted(self.parts, key=lambda p: (not self.direction.figures_asked(roles[p]), _ORDER.index(roles[p])))
        setting = (self.runners, self.clip, ask, self.direction, self.runs)
        return [
            PartWriter(*setting, part, order[n + 1 :], len(order) == 1, self.key, self.keeps_what_is_there)
            for n, part in enumerate(order)
        ]

    def write(self, seeds: Sequence[int]) -> list[Clip]:
        """Parts that start afresh are still stiff; see `played`."""
        return write_together([self] * len(seeds), self.planned(seeds), seeds)

    def planned(self, seeds: Sequence[int]) -> list[Clip]:
        """The clip with each seed's chords. Seeds that agree get the very same one, and then share work."""
        progressions = plans(self.runners, self.clip, self.ask, self.runs, self.parts, self.direction, seeds)
        clips = {chords: self.clip.changed(progression=chords) for chords in progressions}
        return [clips[chords] for chords in progressions]

    @cached_property
    def landing(self) -> int | None:
        """The tick of the crash that a fill lands on: the next bar line, or the first, where a new loop comes round."""
        if not self.direction.fill:
            return None
        meter, after = self.clip.meter, self.runs[-1].stop
        if after <= self.clip.bars:
            return meter.start(after)
        return 0 if self.runs[0].start == 1 and after > 2 else meter.start(after) - QUARTER // 2

    def landed(self, clip: Clip) -> Clip:
        if self.landing is None:
            return clip
        parts = list(clip.parts)
        for part in (part for part in self.parts if clip.roles[part] == "drums"):
            kit = kit_for(parts[part], fill=True).intersection(replace(self.ask, key=None).allowed())
            if self.landing > self.clip.length - QUARTER:  # a crash that comes early ends the fill
                parts[part] = tuple(
                    n for n in parts[part] if n.start < self.landing + EARLY or n in self.clip.parts[part]
                )
            parts[part] = with_crash(parts[part], self.landing, sorted(kit))
        return clip.changed(parts=parts)

    def played(self, clip: Clip, seed: int) -> Clip:
        """With dynamics and feel for the parts that start afresh, swing where it is asked for, and pedal."""
        direction, fresh = self.direction, [writer.part for writer in self.writers if writer.starts_afresh]
        genre, done = direction.genre, clip
        if fresh:
            company = any(notes for part, notes in enumerate(self.clip.parts) if part not in fresh)
            swing = direction.swing if direction.swing is not None else genre.swing if genre and not company else 0
            energy = direction.energy if direction.energy is not None else genre.energy if genre else 0.5
            steady = is_quantised(self.clip) if company else not genre or genre.programmed
            (done,) = perform(
                self.runners,
                [done],
                fresh,
                [seed],
                temperature=self.ask.temperature,
                swing=swing,
                energy=energy,
                genre=genre,
                keep_timing=steady,
            )
        if direction.swing and (rest := set(self.parts) - set(fresh)):
            (done,) = perform(
                self.runners, [done], rest, [seed], amount=0, swing=direction.swing, energy=None, pedal=False
            )
        return self._pedalled(clip if done is clip else self._in_gaps_only(clip, done))

    def _pedalled(self, clip: Clip) -> Clip:
        """New bars are pedalled as the old ones are. Over rewritten notes, the user's pedalling stays."""
        tracks, meter = list(clip.tracks), clip.meter
        for part, run in product((part for part in self.parts if self.clip.tracks[part].pedal), self.runs):
            start, end = meter.start(run.start), meter.start(run.stop)
            if is_unplayed(old := replace(tracks[part], notes=self.clip.parts[part]), start, end):
                chords = clip.progression or heard_chords(clip, [run], range(len(tracks)), margin=1)
                notes = starting_between(clip.parts[part], start - EARLY, end - EARLY)
                pedal = pedalled(old, notes, start, end, meter, [span.start for span in chords])
                tracks[part] = replace(tracks[part], pedal=pedal)
        return clip.changed(tracks=tuple(tracks))

    def _in_gaps_only(self, clip: Clip, played: Clip) -> Clip:
        tracks = list(clip.tracks)
        for writer in self.writers:
            gap, track = writer.gap, played.tracks[writer.part]
            if staying := writer.staying:
                new = gap.split(track.notes)[1]
                track = replace(
                    tracks[writer.part],
                    notes=in_order([*staying, *without_clashes(new, staying, is_monophonic(writer.alone.notes))]),
                )
            tracks[writer.part] = track
        return clip.changed(tracks=tuple(tracks))


def write_together(bands: Sequence[BandWriter], clips: Sequence[Clip], seeds: Sequence[int]) -> list[Clip]:
    """A take from each writer, all of which write the same parts. `clips` have the chords."""
    for writers in zip(*(band.writers for band in bands), strict=True):
        clips = write_part(writers, clips, seeds)
    return [band.landed(clip) for band, clip in zip(bands, clips, strict=True)]


def is_quantised(clip: Clip) -> bool:
    starts = np.concatenate([track.array[:, 1] for track in clip.tracks])
    return bool(np.mean(np.abs(snap(starts, clip.meter) - starts) <= EARLY // 12) > 0.8)
