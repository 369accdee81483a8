"""The part of a decoding step that only some requests need: a kept rhythm or kept pitches, locked notes, a pace.

Each value is [takes, 1, ...]. With a free script and no pace, all of this changes nothing.
"""

import torch
from torch import Tensor

from ..decoding.blocks import Tensors, row_at
from ..music.grid import STEPS
from ..runtime.batching import DISCOURAGED
from .echo_notes import Step
from .network import Network
from .rules import LOCKED, ScriptRow
from .tokens import END, NO_PITCH, WAIT

MOST_LOST = 50.0  # in nats: less than any rule
_PACE_PULL, _MOST_BEATS_BEHIND = 2.5, 3.0
_THICKEN = 0.5  # nats for adding to a chord when behind: only a little, since busier should mean more onsets


class Steering:
    """`written` counts the notes so far, this step's included."""

    def __init__(self, network: Network, given: Tensors, now: Step, written: Tensor) -> None:
        self._pitches, self._given, self._now, self._written = network.pitches, given, now, written
        row = row_at(given["script"], torch.minimum(written, given["last_row"]))
        self._script: ScriptRow[Tensor] = ScriptRow(*row.split([1] * len(ScriptRow._fields), dim=2))

    def pitch_rules(self, rules: Tensor) -> Tensor:
        """Without the pitches of a kept rhythm that still sound."""
        return rules * (self._given["free_at"] <= self._now.onset)

    def pitch_logits(self, logits: Tensor, rules: Tensor) -> Tensor:
        # A chord is written upwards, so it may not pass a locked pitch.
        pitches, is_locked = self._pitches, self.pitch_rules(rules) >= LOCKED
        next_lock = torch.where(is_locked, pitches, NO_PITCH).amin(dim=2, keepdim=True)
        is_outside = (pitches < self._script.lowest) | (pitches > torch.minimum(self._script.highest, next_lock))
        return logits - self._given["repeat_cost"] * (pitches == self._now.last_pitch) + is_outside * DISCOURAGED

    def owes_a_lock(self, above: Tensor) -> Tensor:
        """`above` is the strongest rule on a pitch above the one just written."""
        return above >= LOCKED

    def is_untimely(self, landings: Tensor, above: Tensor) -> Tensor:
        """[takes, 1, DISTANCES], from the time that each distance leads to."""
        script, now = self._script, self._now
        distances, waits = landings - now.onset, torch.arange(END + 1, device=landings.device) == WAIT
        latest = torch.where(self.owes_a_lock(above), now.onset, script.latest)
        is_late = (landings > latest) | (distances > script.longest)
        return is_late | (distances < script.shortest * now.sounds) | ((landings < script.earliest) & ~waits)

    def pacing(self, landings: Tensor) -> Tensor:
        """Draws the next onset towards when it is due at the pace asked for, harder the further off the count is."""
        now, (pace, firmness) = self._now, self._given["pace"].split([1, 1], dim=2)
        due = (self._written / pace - now.onset / STEPS).clamp(min=-_MOST_BEATS_BEHIND)
        cost = _PACE_PULL * pace * ((landings - now.onset) / STEPS - due) ** 2
        cost = (cost - cost[..., 1:].amin(dim=2, keepdim=True)).clamp(max=10 * MOST_LOST)
        staying = torch.where(now.sounds, (_THICKEN - due).clamp(max=_THICKEN), -cost[..., :1])
        return firmness * torch.cat([staying, -cost[..., 1:]], dim=2)

    def duration(self, chosen: Tensor) -> Tensor:
        return torch.where(self._script.kept_duration >= 0, self._script.kept_duration, chosen)

    def next_state(self, pitch: Tensor) -> Tensors:
        return {"next_free_at": torch.where(self._pitches == pitch, self._script.sounds_until, self._given["free_at"])}
