"""What a file's channels mean: which are one player's, and which are drums."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from ..meter import EARLY
from .events import BEND, CONTROL, DRUM_CHANNEL, PRESSURE, SYSEX, Events

_GUITARS = range(24, 32)
_TIMBRE = 74
_DRUM_BANKS = (120, 126, 127)
_MPE_CONFIGURATION = re.compile(rb"(\x65\x00\x64\x06|\x64\x06\x65\x00)\x06[^\0]")  # RPN 6, with some member channels
_GS_RESET = re.compile(rb"\x41.\x42\x12\x40\x00\x7f", re.S)
_GS_RHYTHM_PART = re.compile(rb"\x41.\x42\x12\x40([\x10-\x1f])\x15[\x01\x02]", re.S)
_XG_DRUM_PART = re.compile(rb"\x43.\x4c\x08([\x00-\x0f])\x07[\x01-\x05]", re.S)
_GS_PART_CHANNELS = (9, *range(9), *range(10, 16))

Played = Mapping[int, np.ndarray]  # for each channel, [notes, (pitch, start, duration, velocity)] by start
_ONE_AT_A_TIME = 0.05  # a channel with less overlap than this plays single notes
_ROTATING_CHANNELS, _ROTATING_SHARE = 6, 0.9  # MPE uses at least so many, and changes channel on nearly every note
_OWN_REGISTER = 0.25  # the share of the pitches' variance that lies between channels, where each has a register
_STRINGS = range(4, 8)
_TAKING_TURNS = 0.25  # a channel for bends seldom sounds together with the main one


def is_mpe(played: Played, programs: Mapping[int, int | None], rows: np.ndarray) -> bool:
    """Whether a track, of these `rows`, is one instrument that gives each note a channel for its expression."""
    if len(played) < 2 or len(set(programs.values()) - {None}) > 1:
        return False
    for master in (0, 15):
        controls = rows[rows["status"] == CONTROL | master][:64]
        if _MPE_CONFIGURATION.search(np.column_stack((controls["first"], controls["second"])).tobytes()):
            return True
    if len(played) < 3 or any(_overlap(notes) > _ONE_AT_A_TIME for notes in played.values()):
        return False
    kinds = rows["status"] & 0xF0
    is_expression = (kinds == BEND) | (kinds == PRESSURE) | ((kinds == CONTROL) & (rows["first"] == _TIMBRE))
    expression = np.bincount(rows["status"][is_expression] & 15, minlength=16)
    if all(expression[channel] >= len(notes) for channel, notes in played.items()):
        return True
    # With no expression left, it still shows in that no channel has a register or a line of its own.
    notes, channels = _together(played)
    between = sum(len(own) * (own[:, 0].mean() - notes[:, 0].mean()) ** 2 for own in played.values()) / len(notes)
    is_rotating = len(played) >= _ROTATING_CHANNELS and np.mean(channels[1:] != channels[:-1]) > _ROTATING_SHARE
    return bool(is_rotating and (between < _OWN_REGISTER * notes[:, 0].var() or _overlap(notes) < _ONE_AT_A_TIME))


def players(played: Played, programs: Mapping[int, int | None], may_be_band: bool) -> list[list[int]]:
    """A track's channels in groups. Tablature programs give a guitar a second channel for bends, or one a string."""
    by_program = defaultdict(list)
    for channel in played:
        by_program[programs[channel]].append(channel)
    groups = []
    for program, channels in by_program.items():
        own = {channel: played[channel] for channel in channels}
        is_one = program is not None and (not may_be_band or _is_one_player(own, program))
        groups += [channels] if is_one else [[channel] for channel in channels]
    return sorted(groups)


def _is_one_player(played: Played, program: int) -> bool:
    if (
        program in _GUITARS
        and len(played) in _STRINGS
        and all(_overlap(notes) < _ONE_AT_A_TIME for notes in played.values())
    ):
        return True
    main, *others = sorted(played.values(), key=len, reverse=True)
    held_until = np.maximum.accumulate(main[:, 1] + main[:, 2])

    def share_under_main(notes: np.ndarray) -> float:
        last = np.searchsorted(main[:, 1], notes[:, 1] + EARLY, side="right") - 1
        return float(np.mean((last >= 0) & (held_until[last] > notes[:, 1] + EARLY // 2)))

    return len(others) == 1 and share_under_main(others[0]) < _TAKING_TURNS


def _together(played: Played) -> tuple[np.ndarray, np.ndarray]:
    notes = np.concatenate(list(played.values()))
    order = np.argsort(notes[:, 1], kind="stable")
    return notes[order], np.repeat(list(played), list(map(len, played.values())))[order]


def _overlap(notes: np.ndarray) -> float:
    """The share of notes that are still well under way when the next starts."""
    return np.count_nonzero(notes[:-1, 1] + notes[:-1, 2] // 2 > notes[1:, 1]) / len(notes)


class DrumSetup:
    """The ways in which GS, XG and General MIDI 2 put a kit on another channel than 10."""

    def __init__(self, events: Events) -> None:
        messages = [events.bodies[body] for body in events.rows["body"][events.rows["status"] == SYSEX][:1024]]
        self._is_gs = any(map(_GS_RESET.match, messages))  # there, the top banks hold pitched sounds
        self.channels = {_GS_PART_CHANNELS[found[1][0] & 15] for found in map(_GS_RHYTHM_PART.match, messages) if found}
        self.channels |= {found[1][0] for found in map(_XG_DRUM_PART.match, messages) if found}

    def is_kit(self, channel: int, bank: int | None) -> bool:
        return channel in self.channels or (bank in _DRUM_BANKS and not self._is_gs)


def free_channel(events: Events, taken: Sequence[int]) -> int | None:
    """One that no event uses, or else that no note does. Never the drums'."""
    used = set(np.flatnonzero(np.bincount(events.rows["status"][events.kinds < SYSEX] & 15)).tolist())
    return min(set(range(16)) - {DRUM_CHANNEL, *taken}, key=lambda channel: (channel in used, channel), default=None)
