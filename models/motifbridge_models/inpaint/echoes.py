"""Echoes: what the music plays some bars away, offered to the decoder as learned bonuses.

For each shift in time, a small network sees how well that shift matches around the gap and in the
notes written so far, and decides how much to favour its pitch, distance and duration.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import relu

from ..decoding.blocks import barred, embedding
from ..music.encoded import PITCHES
from .echo_moves import MOVES
from .echo_notes import MATCHES, PROPOSALS, Offer, Sequel, Step, for_each_echo
from .echo_sources import DECAYS, ECHO_FEATURES, ECHOES, HITS, MAX_SHIFT_BARS
from .tokens import DISTANCES

WIDTH = 48
_DURATION_CODES = 32  # all that five bits can hold
_SOON = 6  # steps


def _bonus(classes: Tensor, weights: Tensor, size: int) -> Tensor:
    """Sums weights [batch, steps, echoes, proposals] into the classes that they are for."""
    flat = weights.flatten(2).float()
    return (flat[..., :1].detach() * flat.new_zeros(size)).scatter_add(2, classes.flatten(2), flat)


class Echoes(nn.Module):
    decays: Tensor
    hinted: Tensor
    hint_rows: Tensor
    hint_timed_by: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.describe = nn.Sequential(nn.Linear(ECHO_FEATURES, 2 * WIDTH), nn.ReLU(), nn.Linear(2 * WIDTH, WIDTH))
        self.shift = embedding(2 * MAX_SHIFT_BARS + 1, WIDTH, 0.1)
        self.compare = nn.Linear(WIDTH, WIDTH)
        self.draft_weight = nn.Linear(WIDTH, 1)
        self.running = nn.Linear(HITS * len(DECAYS) + 7, WIDTH)
        self.trust = nn.Linear(WIDTH, 1)
        self.proposal = embedding(2 * PITCHES + _DURATION_CODES, width)  # a pitch, a duration and a moved pitch
        self.summary = nn.Linear(WIDTH, width)
        self.from_decoder = nn.Linear(width + WIDTH, WIDTH)
        self.refine = nn.Linear(WIDTH, WIDTH)
        self.pitch_weights = nn.Linear(WIDTH, 2 * PROPOSALS + 1)
        self.after_pitch = nn.Linear(MATCHES, WIDTH)
        self.time_weights = nn.Linear(WIDTH, 6)
        constants = {
            "decays": DECAYS,
            # The decoder is shown the pitch and duration of the note by pitch, and the first move of the note by rank.
            "hinted": (0, PROPOSALS, PROPOSALS - MOVES),
            "hint_rows": (0, PITCHES, PITCHES + _DURATION_CODES),
            "hint_timed_by": (0, 0, 1),
        }
        for name, values in constants.items():
            self.register_buffer(name, torch.tensor(values), persistent=False)

    def sources(self, features: Tensor, bars: Tensor) -> Tensor:
        """[batch, echoes, WIDTH]: each shift, in the light of the best of the others."""
        alone = self.describe(features) + self.shift(bars)
        return alone + self.compare(relu(alone).amax(dim=1, keepdim=True))

    def draft(self, sources: Tensor, echo_beats: Tensor, beats: Tensor) -> Tensor:
        """Each beat as a blend of the beats that echo it: a first guess at the hidden ones."""
        known = echo_beats >= 0  # [batch, beats, echoes]
        weights = (self.draft_weight(relu(sources)).transpose(1, 2) + barred(known)).softmax(dim=-1) * known
        return _bonus(echo_beats.clamp(min=0), weights, beats.shape[1]) @ beats

    def agreements(self, hits: Tensor) -> Tensor:
        """[batch, steps, echoes, HITS, decays]: the running shares before each step, for all steps at once."""
        index = torch.arange(hits.shape[1], device=hits.device)
        ages, decays = index[:, None] - index, self.decays[:, None, None]
        fade = (1 - decays) * decays ** (ages - 1).clamp(min=0) * (ages > 0)
        return (fade @ hits.flatten(2)[:, None]).permute(0, 2, 3, 1).unflatten(2, (ECHOES, HITS))

    def next_agreement(self, agreement: Tensor, hits: Tensor) -> Tensor:
        """The same, one step at a time."""
        return agreement * self.decays + hits[..., None] * (1 - self.decays)

    def state(self, sources: Tensor, offer: Offer, step: Step, openness: Tensor, agreement: Tensor) -> Tensor:
        """[batch, steps, echoes, WIDTH]. `sources` is [batch, 1, echoes, WIDTH].

        `openness` says whether each source is known, and on the same chord.
        """
        now = [
            offer.is_due,
            offer.delays[..., :1] <= _SOON,
            offer.held == for_each_echo(step.last_pitch),
            offer.pitches[..., 2:3] == offer.pitches[..., 3:4],
        ]
        features = [agreement.flatten(3).float(), torch.cat(now, dim=-1).float(), openness]
        return relu(sources + self.running(torch.cat(features, dim=-1)))

    def hint(self, offer: Offer, state: Tensor) -> tuple[Tensor, Tensor]:
        """The trusted proposals as an input to the decoder, and the trusted echoes' state."""
        trust = self.trust(state).softmax(dim=2)
        pooled = (trust * state).sum(dim=2)
        classes = torch.cat([offer.pitches, offer.durations], dim=3).index_select(3, self.hinted) + self.hint_rows
        weights = trust * offer.is_due.index_select(3, self.hint_timed_by)
        proposed = _bonus(classes, weights, self.proposal.num_embeddings) @ self.proposal.weight
        return proposed + self.summary(pooled), pooled

    def pitch_bonus(self, offer: Offer, state: Tensor, hidden: Tensor, pooled: Tensor) -> tuple[Tensor, Tensor]:
        """Bonuses for 128 pitches and then 12 pitch classes, and the state for `time_bonus`."""
        state = self.refine(state) + self.from_decoder(torch.cat([hidden, pooled], dim=-1))[:, :, None]
        classes = torch.cat([offer.pitches, offer.held, offer.pitches.fmod(12) + PITCHES], dim=-1)
        return _bonus(classes, self.pitch_weights(relu(state)), PITCHES + 12), state

    def time_bonus(self, offer: Offer, sequel: Sequel, state: Tensor) -> Tensor:
        """Bonuses for distances and then durations."""
        weights = self.time_weights(relu(state + self.after_pitch(sequel.matches)))
        classes = torch.cat([sequel.distances, offer.durations + DISTANCES], dim=-1)
        return _bonus(classes, weights, DISTANCES + _DURATION_CODES)
