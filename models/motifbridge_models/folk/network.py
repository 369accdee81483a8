"""The Bi-GRU composer. The forward GRU reads the song so far; the backward GRU reads what is settled of its future."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, pad, relu

from ..decoding.blocks import Fields, Tensors, barred, embedding
from .coding import ACTIONS, DECAYS, FOLK_MODES, HISTORY, HOLD, LAG_BEATS, REST, UNKNOWN

_ECHO_WIDTH = 12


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
        self.plan = Fields([UNKNOWN + 1, 16, 16, 4, len(FOLK_MODES) + 1, 2], config.backward_width)
        self.backward_gru = nn.GRU(
            config.backward_width, config.backward_width, config.backward_layers, batch_first=True
        )
        self.ahead = nn.Linear(2 * config.backward_width, width)
        self.past = Fields([ACTIONS, ACTIONS], width)
        self.hint = nn.Linear(ACTIONS, width)
        self.forward_gru = nn.GRU(width, width, config.layers, batch_first=True, dropout=config.dropout)
        self.dense = nn.Linear(2 * width, width)
        self.dropout = nn.Dropout(config.dropout)
        self.action_head = nn.Linear(width, ACTIONS + 25 + 2)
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
        """[batch, lags, decays] after one more frame. Agreeing on a strike counts for more than on a hold."""
        same = echoes == action[:, None]
        score = torch.where(same, torch.where(action[:, None] > HOLD, 2.0, 0.5), -1.0) * (echoes < ACTIONS)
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
        """`last` is the previous action and `pitch` the last strike; `echoes` are the actions whole beats ago.

        `novelty` holds back echoes, which feed on themselves once the network reads its own output.
        """
        trust = self.trust(relu(self.agreement(3 * agreement) + self.lag.weight))[..., 0].float() * 3
        weights = (trust + barred(echoes < ACTIONS)).softmax(dim=-1)
        votes = (
            torch.zeros_like(weights[..., :1])
            .expand(-1, -1, ACTIONS + 1)
            .scatter_add(2, echoes, weights)[..., :ACTIONS]
        )
        strength = (weights * trust).sum(dim=-1, keepdim=True).tanh() + 1
        x = self.dropout(self.past(torch.stack([last, pitch], dim=-1)) + ahead + self.hint(4 * votes * strength))
        hidden, state = self.forward_gru(x, state)
        hidden = relu(self.dense(self.dropout(torch.cat([hidden, x], dim=-1))))
        plain, interval, echo = self.action_head(hidden).float().split([ACTIONS, 25, 2], dim=-1)
        steps = interval.gather(2, (self.actions - pitch[..., None]).clamp(-12, 12) + 12) * (self.actions > HOLD)
        logits = plain + steps + votes * strength * (1 + echo[..., :1]) + (votes + 0.02).log() * echo[..., 1:] * 0.2
        logits = logits - novelty * votes * strength * (self.actions > HOLD)
        return logits + barred((self.actions != HOLD) | (last[..., None] != REST)), state

    def song_logits(self, batch: Tensors) -> Tensor:
        actions = batch["actions"]
        last = pad(actions, (1, 0), value=REST)[:, :-1]
        index = torch.arange(actions.shape[1], device=actions.device)
        pitch = last.gather(1, (index * (last > HOLD)).cummax(dim=1).values)
        echoes = pad(actions, (HISTORY, 0), value=ACTIONS).unfold(1, HISTORY, 1)[:, :-1, ::4]
        agreements = [torch.zeros(len(actions), LAG_BEATS, len(DECAYS), device=actions.device)]
        for frame in range(actions.shape[1] - 1):
            agreements.append(self.agreed(agreements[-1], echoes[:, frame], actions[:, frame]))
        ahead = self.look_ahead(batch["plan"])[:, : actions.shape[1]]
        return self.logits(ahead, last, pitch, echoes, torch.stack(agreements, dim=1))[0]

    def loss(self, batch: Tensors) -> Tensor:
        scored = batch["scored"] > 0
        with torch.autocast(batch["plan"].device.type, enabled=False):  # recurrence is too small a job for bfloat16
            return cross_entropy(self.song_logits(batch)[scored], batch["actions"][scored])
