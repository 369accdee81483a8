"""Writes the first voice: a motif, bred or given, continued frame by frame."""

from collections.abc import Sequence
from typing import Generic, NamedTuple

import numpy as np

from ..decoding.state import Array
from ..decoding.takes import noise_blocks
from ..music.note import Note
from ..runtime.batching import in_blocks, stack
from ..runtime.runner import Runner
from .breeding import Goal, breed
from .coding import (
    ACTIONS,
    BEAT_FRAMES,
    DECAYS,
    FRAME,
    HISTORY,
    LAG_BEATS,
    REST,
    downsample,
    places,
    to_actions,
    to_frames,
)
from .form import Form
from .plan import PAST_THE_END, plan_array

_CAUTIOUS = 0.6  # the temperature that stands in for 0
_DEPARTURES = 0.02  # how often a take that replaces a twin refuses the likeliest action
_BREATH_EVERY, _LONGEST_BREATH = 3, 2  # frames: a note gives up one for each three that it lasts
_FRAMES_AT_ONCE = 8192  # in one run of the backward GRU, which cannot be cancelled
_MOTIF_PITCHES = 8  # a bred motif keeps to the middle of the range


class FrameState(NamedTuple, Generic[Array]):
    """What the decoding step carries from frame to frame."""

    last_action: Array  # [takes, 1]
    last_strike: Array  # [takes, 1]: the last action that began a note
    history: Array  # [takes, HISTORY]: actions, the latest last; ACTIONS stands for before the start
    agreement: Array  # [takes, LAG_BEATS, len(DECAYS)]: how like itself the song has lately been, so many beats apart
    hidden: Array  # [takes, layers, width]: the forward GRU's


def compose(
    runner: Runner,
    form: Form,
    mode: str,
    scale: np.ndarray,
    final: int,
    opening: np.ndarray | None,
    seeds: Sequence[int],
    temperature: float,
) -> list[list[Note]]:
    """All pitches are unified, with gong on C. `opening` is the user's motif as frames."""
    if not temperature:  # always taking the likeliest action repeats one figure, so 0 is a fixed, cautious draw
        seeds, temperature = [0] * len(seeds), _CAUTIOUS
    frames, plans, masks = form.line(form.bars), [], []
    place = places(form.meter, frames + PAST_THE_END)
    for seed in seeds:
        runner.checkpoint()
        rng = np.random.default_rng(seed)
        motif = _bred(form, scale, final, rng) if opening is None else opening
        known, allowed = form.rules(to_actions(motif), scale, final, rng)
        plans.append({"plan": plan_array(known, place, mode, ends=True)})
        masks.append(allowed)
    size = max(_FRAMES_AT_ONCE // frames, 1)
    ahead = [
        runner.run("look_ahead", stack(plans[first : first + size]))["ahead"] for first in range(0, len(plans), size)
    ]
    runner.checkpoint()
    per_frame = {  # each [frames, takes, ...]
        "ahead": np.ascontiguousarray(np.concatenate(ahead)[:, :frames].swapaxes(0, 1)),
        "allowed": np.stack(masks, axis=1).astype(np.float32),
    }
    blocks = in_blocks(per_frame, noise_blocks(seeds, temperature, {"noise": (ACTIONS, _DEPARTURES)}))
    state = FrameState(
        last_action=np.full((len(seeds), 1), REST),
        last_strike=np.full((len(seeds), 1), REST),
        history=np.full((len(seeds), HISTORY), ACTIONS),
        agreement=np.zeros((len(seeds), LAG_BEATS, len(DECAYS)), np.float32),
        hidden=np.zeros((len(seeds), runner.config["layers"], runner.config["width"]), np.float32),
    )
    actions = runner.decode("step", {}, state._asdict(), blocks)[..., 0]  # [takes, frames]
    return [_breathing(downsample(to_frames(take)), form) for take in actions]


def _bred(form: Form, scale: np.ndarray, final: int, rng: np.random.Generator) -> np.ndarray:
    first = max((len(scale) - _MOTIF_PITCHES) // 2, 0)
    goal = Goal.drawn(scale[first : first + _MOTIF_PITCHES], final, form.line(form.motif) // BEAT_FRAMES, rng)
    return breed(goal, rng)[0]


def _breathing(notes: list[Note], form: Form) -> list[Note]:
    """A phrase's long last note stops short of the next phrase."""
    breaths = {frame * FRAME for frame in form.breaths}
    spare = [min(note.duration // (_BREATH_EVERY * FRAME), _LONGEST_BREATH) for note in notes]
    rests = [FRAME * frames * (note.end in breaths) for note, frames in zip(notes, spare, strict=True)]
    return [note._replace(duration=note.duration - rest) for note, rest in zip(notes, rests, strict=True)]
