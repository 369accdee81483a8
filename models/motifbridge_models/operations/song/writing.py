"""Grows a loop into sections, for a batch of seeds. Every list here has one entry for each seed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from ...harmony.keys import read_key
from ...harmony.reading import read_chords
from ...inpaint.constraints import Controls
from ...motif.request import MelodyRequest
from ...music.clip import Clip
from ...music.key import Key
from ...music.meter import QUARTER
from ...music.note import Note, in_order
from ...music.section import Section
from ...music.take import Ask
from ...runtime.runners import Runners
from ..band.band_writer import BandWriter, write_together
from ..band.direction import Direction
from ..band.drums import kit_for, with_busier_hats, with_crash, with_fill
from ..band.dynamics import velocity_for
from ..band.harmony import with_given_chords
from ..chord_plan import plan_chords
from ..tunes import section_tunes
from .form import KINDS, LIFT, Entry, Kind
from .material import chained, cut, louder, only, repeated

_HOOK_BARS = 2  # a tune this short is developed; a longer one is repeated
_SHORTEST_ROUND = 4  # bars: added parts are written for at least this many, or they would be tiresome
_OTHER_CHORDS = 0.8  # the share of takes in which a section with new chords avoids the loop's
_HEARD_BARS = 8  # of the verse, from which a section is written on


@dataclass(frozen=True)
class Songwriter:
    runners: Runners
    loop: Clip  # the user's parts, and then empty ones
    ask: Ask
    direction: Direction
    form: Sequence[Entry]
    home: int  # the section in which the loop stands
    added: Sequence[int]  # the parts that complete the band
    lift: int | None  # the part that joins for the fullest sections
    fills: int  # the drum part that plays the fills, or -1

    def write(self, seeds: Sequence[int]) -> list[Clip]:
        """A section that returns is written once."""
        band = self._band(seeds)
        lengths = {name: max(bars for other, bars in self.form if other == name) for name, _ in self.form}
        home = self.form[self.home].name
        written = {n: band if n == home else self._section(band, n, bars, seeds) for n, bars in lengths.items()}
        return [
            self._joined([repeated(written[name][take], bars) for name, bars in self.form], seed)
            for take, seed in enumerate(seeds)
        ]

    @cached_property
    def key(self) -> Key:
        return self.ask.key or read_key(self.loop) or Key(0)

    @cached_property
    def _tune(self) -> int | None:
        """The user's melody, if it can be developed."""
        pairs = enumerate(zip(self.loop.roles, self.loop.parts, strict=True))
        return next((part for part, (role, notes) in pairs if role == "melody" and len(notes) > 2), None)

    def _tunes(self, name: str, clips: Sequence[Clip], seeds: Sequence[int]) -> list[tuple[Note, ...]]:
        """Over each clip's chords, and as long as it."""
        hook, ask = self.loop.changed(tracks=(self.loop.tracks[self._tune or 0],)), replace(self.ask, takes=1)
        return [
            section_tunes(self.runners, hook, name, MelodyRequest(ask, self.key, clip.progression, clip.bars), [seed])[
                0
            ].notes
            for clip, seed in zip(clips, seeds, strict=True)
        ]

    def _band(self, seeds: Sequence[int]) -> list[Clip]:
        """The loop's own section, with a whole band."""
        loop, bars = self.loop, self.form[self.home].bars
        if any(role in ("chords", "bass") and notes for role, notes in zip(loop.roles, loop.parts, strict=True)):
            loop = loop.changed(progression=read_chords(loop))
        is_hook = self._tune is not None and loop.bars <= _HOOK_BARS and bars > loop.bars
        bars = bars if is_hook else min(loop.bars * -(-_SHORTEST_ROUND // loop.bars), bars)
        clip = repeated(loop, bars)
        if not clip.progression:
            clip = with_given_chords(clip, range(1, bars + 1), self.direction.chords, self.ask.key)
        clips = [clip] * len(seeds)
        if is_hook and self._tune is not None:
            hook = loop.parts[self._tune]
            free_from = max(loop.length, *(note.end for note in hook))
            tunes = ([note for note in tune if note.start >= free_from] for tune in self._tunes("verse", clips, seeds))
            clips = [clip.with_part(self._tune, in_order([*hook, *tune])) for tune in tunes]
        direction = replace(self.direction, section=self.form[self.home].name)
        writers = [BandWriter(self.runners, c, self.ask, direction, [range(1, bars + 1)], self.added) for c in clips]
        planned = [writer.planned([seed])[0] for writer, seed in zip(writers, seeds, strict=True)]
        return self._played(writers, planned, seeds)

    def _played(self, writers: Sequence[BandWriter], clips: Sequence[Clip], seeds: Sequence[int]) -> list[Clip]:
        written = write_together(writers, clips, seeds)
        return [writer.played(clip, seed) for writer, clip, seed in zip(writers, written, seeds, strict=True)]

    def _playing(self, kind: Kind, band: Clip) -> list[int]:
        roles = kind.plays.split()
        parts = [part for part, role in enumerate(band.roles) if role in roles and band.parts[part]]
        return [*parts, *([self.lift] if LIFT in roles and self.lift is not None else [])]

    def _section(self, band: Sequence[Clip], name: str, bars: int, seeds: Sequence[int]) -> list[Clip]:
        kind = KINDS[name]
        playing = self._playing(kind, band[0])
        if not kind.grown:
            parts = [[louder(notes, velocity_for(kind.energy)) for notes in clip.parts] for clip in band]
            return [only(clip.changed(parts=notes), playing) for clip, notes in zip(band, parts, strict=True)]

        heard = band[0].bars * max(_HEARD_BARS // band[0].bars, 1)
        run = range(heard + 1, heard + bars + 1)
        clips = [self._with_chords(clip, name, run, seed) for clip, seed in zip(band, seeds, strict=True)]
        if (tune := self._tune) is not None and tune in playing:
            playing.remove(tune)
            tunes = [repeated(clip, bars).parts[tune] for clip in band]
            if kind.own_tune:
                tunes = self._tunes(name, [cut(clip, run.start, bars) for clip in clips], seeds)
            start = clips[0].meter.start(run.start)
            for take, notes in enumerate(tunes):
                moved = (note._replace(start=note.start + start) for note in louder(notes, velocity_for(kind.energy)))
                clips[take] = clips[take].with_part(tune, in_order([*clips[take].parts[tune], *moved]))
        # Parts that are pushed to more notes lose their groove, so a lift comes from the hats and from a new line.
        controls = Controls(ending=name == "outro", density=1 if kind.energy > 0.5 else None)
        direction = Direction(controls, genre=self.direction.genre, energy=kind.energy, follows_chords=True)
        writers = [BandWriter(self.runners, clip, self.ask, direction, [run], playing) for clip in clips]
        sections = [cut(clip, run.start, bars) for clip in self._played(writers, clips, seeds)]
        for part in (part for part in playing if band[0].roles[part] == "drums" and LIFT in kind.plays):
            sections = [clip.with_part(part, with_busier_hats(clip.parts[part])) for clip in sections]
        return sections

    def _with_chords(self, band: Clip, name: str, run: range, seed: int) -> Clip:
        """The band, and then the section's bars with chords but no notes. New chords turn away from the loop's."""
        before, again, kind = (
            cut(repeated(band, run.start - 1), 1, run.start - 1),
            repeated(band, len(run)),
            KINDS[name],
        )
        clip = chained([before, again.changed(progression=() if kind.new_chords else again.progression)])
        clip = clip.changed(sections=(Section(name, before.length, clip.length),))
        chords = clip.progression
        if kind.new_chords:
            (chords,) = plan_chords(
                *(self.runners, clip, [run], before.parts, [seed], self.ask.temperature),
                key=self.key,
                key_is_rule=bool(self.ask.key),
                colour=self.direction.colour,
                ending=name == "outro",
                section=name,
                variety=_OTHER_CHORDS,
            )
        return clip.changed(tracks=before.tracks, progression=chords)

    def _joined(self, sections: list[Clip], seed: int) -> Clip:
        """With a fill into each new section, and a crash on it, except where that would change the user's loop."""
        song, bar, named = chained(sections, self.home), 1, []
        for name, bars in self.form:
            named.append(Section(name, song.meter.start(bar), song.meter.start(bar + bars)))
            bar += bars
        song = song.changed(sections=tuple(named))
        drums = [part for part, role in enumerate(song.roles) if role == "drums" and song.parts[part]]
        loop = range(named[self.home].start, named[self.home].start + self.loop.length)
        for number, (ending, opening) in enumerate(pairwise(named) if drums else ()):
            beat, last_bar = song.parts[drums[0]], song.meter.bar_at(ending.end - 1)
            kit = sorted(kit_for(beat, fill=True).intersection(replace(self.ask, key=None).allowed()))
            if not kit:
                break
            energy, builds = KINDS[opening.name].energy, ending.name == "build" and self.form[number].bars > 1
            filled = with_fill(beat, song, last_bar, kit, energy, seed + number, builds)
            filled = with_crash(filled, opening.start, kit)
            # What falls in the loop goes to a part of its own.
            aside = [n for n in set(filled) - set(beat) if self.fills >= 0 and n.start + QUARTER // 8 in loop]
            kept = [n for n in beat if self.fills >= 0 and n.start + QUARTER // 8 in loop]
            outside = [n for n in filled if self.fills < 0 or n.start + QUARTER // 8 not in loop]
            song = song.with_part(drums[0], in_order([*kept, *outside]))
            if aside:
                song = song.with_part(self.fills, in_order([*song.parts[self.fills], *aside]))
        return song
