"""Echoes: what the music plays some bars away, offered to the decoder as learned bonuses.

For each shift in time, a small network sees how well that shift matches around the gap and in the
notes written so far, and decides how much to favour its pitch, distance and duration.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import relu

from ..decoding.blocks import barred, embedding
from ..music.encoded import PITCHES
from .echo_notes import Offer, Sequel, Step, flags
from .echo_sources import ECHO_FEATURES, ECHOES, HITS, MAX_SHIFT_BARS
from .tokens import DISTANCES

WIDTH = 32
_DECAYS = (0.0, 0.6, 0.92)
_DURATION_CODES = 32  # all that five bits can hold


def _bonus(classes: Tensor, weights: Tensor, size: int) -> Tensor:
    """Sums weights [batch, steps, echoes, proposals] into the classes that they are for."""
    flat = weights.flatten(2).float()
    return torch.zeros_like(flat[..., :1]).expand(-1, -1, size).scatter_add(2, classes.flatten(2), flat)


class Echoes(nn.Module):
    decays: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.describe = nn.Sequential(nn.Linear(ECHO_FEATURES, 2 * WIDTH), nn.ReLU(), nn.Linear(2 * WIDTH, WIDTH))
        self.shift = embedding(2 * MAX_SHIFT_BARS + 1, WIDTH, 0.1)
        self.compare = nn.Linear(WIDTH, WIDTH)
        self.draft_weight = nn.Linear(WIDTH, 1)
        self.running = nn.Linear(HITS * len(_DECAYS) + 4, WIDTH)
        self.trust = nn.Linear(WIDTH, 1)
        self.proposal = embedding(PITCHES + _DURATION_CODES, width)
        self.summary = nn.Linear(WIDTH, width)
        self.from_decoder = nn.Linear(width + WIDTH, WIDTH)
        self.refine = nn.Linear(WIDTH, WIDTH)
        self.pitch_weights = nn.Linear(WIDTH, 4)
        self.after_pitch = nn.Linear(6, WIDTH)
        self.time_weights = nn.Linear(WIDTH, 4)
        self.register_buffer("decays", torch.tensor(_DECAYS)[:, None, None], persistent=False)

    def sources(self, features: Tensor, bars: Tensor) -> Tensor:
        """[batch, echoes, WIDTH]: each shift, in the light of the best of the others."""
        alone = self.describe(features) + self.shift(bars)
        return alone + self.compare(relu(alone).amax(dim=1, keepdim=True))

    def draft(self, sources: Tensor, echo_beats: Tensor, beats: Tensor) -> Tensor:
        """Each beat as a blend of the beats that echo it: a first guess at the hidden ones."""
        known = echo_beats >= 0  # [batch, beats, echoes]
        weights = (self.draft_weight(relu(sources)).transpose(1, 2) + barred(known)).softmax(dim=-1) * known
        return _bonus(echo_beats.clamp(min=0), weights, beats.shape[1]) @ beats

    def state(self, sources: Tensor, offer: Offer, step: Step, is_open: Tensor, hits: Tensor, ages: Tensor) -> Tensor:
        """[batch, steps, echoes, WIDTH]. `hits` [batch, past, ...] count where `ages` [steps, past] are over 0."""
        fade = (1 - self.decays) * self.decays ** (ages - 1).clamp(min=0) * (ages > 0)
        agreement = (fade @ hits[:, None]).permute(0, 2, 3, 1).reshape(hits.shape[0], -1, ECHOES, HITS * len(_DECAYS))
        now = flags(offer.delay == 0, offer.delay <= 6, offer.held == step.last_pitch[..., None], is_open > 0)
        return relu(sources[:, None] + self.running(torch.cat([agreement, now.to(agreement.dtype)], dim=-1)))

    def hint(self, offer: Offer, state: Tensor) -> tuple[Tensor, Tensor]:
        """The trusted proposals as an input to the decoder, and the trusted echoes' state."""
        trust = self.trust(state).softmax(dim=2)
        pooled = (trust * state).sum(dim=2)
        classes = torch.stack([offer.pitch, offer.duration + PITCHES], dim=-1)
        weights = (trust * (offer.delay == 0)[..., None]).expand(-1, -1, -1, 2)
        proposed = _bonus(classes, weights, self.proposal.num_embeddings) @ self.proposal.weight
        return proposed + self.summary(pooled), pooled

    def pitch_bonus(self, offer: Offer, state: Tensor, hidden: Tensor, pooled: Tensor) -> tuple[Tensor, Tensor]:
        """Bonuses for 128 pitches and then 12 pitch classes, and the state for `time_bonus`."""
        state = self.refine(state) + self.from_decoder(torch.cat([hidden, pooled], dim=-1))[:, :, None]
        classes = torch.stack([offer.pitch, offer.moved, offer.held, offer.pitch.fmod(12) + PITCHES], dim=-1)
        return _bonus(classes, self.pitch_weights(relu(state)), PITCHES + 12), state

    def time_bonus(self, offer: Offer, sequel: Sequel, state: Tensor) -> Tensor:
        """Bonuses for distances and then durations."""
        weights = self.time_weights(relu(state + self.after_pitch(sequel.matches)))
        classes = torch.cat([sequel.distances, offer.duration[..., None] + DISTANCES], dim=-1)
        return _bonus(classes, weights, DISTANCES + _DURATION_CODES)
