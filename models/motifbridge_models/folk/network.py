"""The Bi-GRU composer. The forward GRU reads the song so far; the backward GRU reads what is settled of its future."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, pad, relu

from ..decoding.blocks import Fields, Tensors, barred, embedding
from .coding import (
    ACTIONS,
    BAR_FRAMES,
    BEAT_FRAMES,
    DECAYS,
    FOLK_MODES,
    HISTORY,
    HOLD,
    LAG_BEATS,
    PHRASE_BARS,
    REST,
    UNKNOWN,
)

_ECHO_WIDTH = 12
_WIDEST_STEP = 12  # semitones; wider steps share a score
_STEPS = 2 * _WIDEST_STEP + 1
# What a frame adds to a lag's agreement. Most frames are holds, so agreeing on one says little.
_SAME_STRIKE, _SAME_HOLD, _DIFFERENT = 2.0, 0.5, -1.0
# Fixed gains that bring the echoes' small inputs and outputs to the scale of the rest. The weights depend on them.
_TRUST_GAIN, _HINT_GAIN, _VETO_GAIN = 3, 4, 0.2
_LEAST_VOTE = 0.02  # keeps the logarithm finite for an action that no echo has


@dataclass(frozen=True)
class Config:
    width: int
    layers: int
    backward_width: int
    backward_layers: int
    dropout: float


class Network(nn.Module):
    decays: Tensor
    actions: Tensor

    def __init__(self, config: Config) -> None:
        super().__init__()
        self.config, width = config, config.width
        self.plan = Fields(
            [UNKNOWN + 1, BAR_FRAMES, BAR_FRAMES, PHRASE_BARS, len(FOLK_MODES) + 1, 2], config.backward_width
        )
        self.backward_gru = nn.GRU(
            config.backward_width, config.backward_width, config.backward_layers, batch_first=True
        )
        self.ahead = nn.Linear(2 * config.backward_width, width)
        self.past = Fields([ACTIONS, ACTIONS], width)
        self.hint = nn.Linear(ACTIONS, width)
        self.forward_gru = nn.GRU(width, width, config.layers, batch_first=True, dropout=config.dropout)
        self.dense = nn.Linear(2 * width, width)
        self.dropout = nn.Dropout(config.dropout)
        self.action_head = nn.Linear(width, ACTIONS + _STEPS + 2)
        self.lag = embedding(LAG_BEATS, _ECHO_WIDTH, 0.1)
        self.agreement = nn.Linear(len(DECAYS), _ECHO_WIDTH)
        self.trust = nn.Linear(_ECHO_WIDTH, 1)
        self.register_buffer("decays", torch.tensor(DECAYS), persistent=False)
        self.register_buffer("actions", torch.arange(ACTIONS), persistent=False)

    def look_ahead(self, plan: Tensor) -> Tensor:
        """plan [batch, frames, (what is known, three of place, mode, past the end)] to [batch, frames, width]."""
        known = self.plan(plan)
        return self.ahead(torch.cat([self.backward_gru(known.flip(1))[0].flip(1), known], dim=-1))

    def agreed(self, agreement: Tensor, echoes: Tensor, action: Tensor) -> Tensor:
        """[batch, lags, decays] after one more frame. `echoes` is [batch, lags], and `action` [batch]."""
        same = echoes == action[:, None]
        reward = torch.where(action[:, None] > HOLD, _SAME_STRIKE, _SAME_HOLD)
        score = torch.where(same, reward, _DIFFERENT) * (echoes < ACTIONS)
        return agreement * self.decays + score[..., None] * (1 - self.decays)

    def logits(
        self,
        ahead: Tensor,
        last: Tensor,
        pitch: Tensor,
        echoes: Tensor,
        agreement: Tensor,
        state: Tensor | None = None,
        novelty: float = 0.0,
    ) -> tuple[Tensor, Tensor]:
        """Logits [batch, frames, ACTIONS], and the forward GRU's state [layers, batch, width].

        `last` [batch, frames] is the previous action and `pitch` the last strike. `echoes` [batch, frames, lags] are
        the actions whole beats ago, and `agreement` [batch, frames, lags, decays] says how far to trust each.
        `novelty` lowers the odds of repeating them: when writing, each repeat would make the next one likelier.
        """
        trust = (
            self.trust(relu(self.agreement(_TRUST_GAIN * agreement) + self.lag.weight))[..., 0].float() * _TRUST_GAIN
        )
        weights = (trust + barred(echoes < ACTIONS)).softmax(dim=-1)
        votes = (
            torch.zeros_like(weights[..., :1])
            .expand(-1, -1, ACTIONS + 1)
            .scatter_add(2, echoes, weights)[..., :ACTIONS]
        )
        strength = (weights * trust).sum(dim=-1, keepdim=True).tanh() + 1
        x = self.dropout(
            self.past(torch.stack([last, pitch], dim=-1)) + ahead + self.hint(_HINT_GAIN * votes * strength)
        )
        hidden, state = self.forward_gru(x, state)
        hidden = relu(self.dense(self.dropout(torch.cat([hidden, x], dim=-1))))
        plain, interval, echo = self.action_head(hidden).float().split([ACTIONS, _STEPS, 2], dim=-1)
        semitones = (self.actions - pitch[..., None]).clamp(-_WIDEST_STEP, _WIDEST_STEP)
        steps = interval.gather(2, semitones + _WIDEST_STEP) * (self.actions > HOLD)
        logits = plain + steps + votes * strength * (1 + echo[..., :1])
        logits = logits + (votes + _LEAST_VOTE).log() * echo[..., 1:] * _VETO_GAIN
        logits = logits - novelty * votes * strength * (self.actions > HOLD)
        return logits + barred((self.actions != HOLD) | (last[..., None] != REST)), state

    def song_logits(self, batch: Tensors) -> Tensor:
        """[batch, frames, ACTIONS], for every frame of `batch["actions"]` at once."""
        actions = batch["actions"]
        last = pad(actions, (1, 0), value=REST)[:, :-1]
        index = torch.arange(actions.shape[1], device=actions.device)
        pitch = last.gather(1, (index * (last > HOLD)).cummax(dim=1).values)
        echoes = pad(actions, (HISTORY, 0), value=ACTIONS).unfold(1, HISTORY, 1)[:, :-1, ::BEAT_FRAMES]
        agreements = [torch.zeros(len(actions), LAG_BEATS, len(DECAYS), device=actions.device)]
        for frame in range(actions.shape[1] - 1):
            agreements.append(self.agreed(agreements[-1], echoes[:, frame], actions[:, frame]))
        ahead = self.look_ahead(batch["plan"])[:, : actions.shape[1]]
        return self.logits(ahead, last, pitch, echoes, torch.stack(agreements, dim=1))[0]

    def loss(self, batch: Tensors) -> Tensor:
        scored = batch["scored"] > 0
        with torch.autocast(batch["plan"].device.type, enabled=False):  # recurrence is too small a job for bfloat16
            return cross_entropy(self.song_logits(batch)[scored], batch["actions"][scored])
