"""The chord writer. A Transformer reads the whole sheet once; a GRU then writes the gap, one beat a step.

A step holds the last chord, or chooses a root and a triad and then a kind of chord on them. It is also offered echoes:
the chords of a bar, two bars or a phrase ago. An echo is trusted as far as the chords, the tune and the bass have
lately agreed at that distance, which is how a loop comes round again.

The Transformer also gives each triad's fit: its odds on each beat before any chord is written. Part of that comes
from a small table, the same for every root, of how well a triad suits the notes of the next few beats.
"""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import avg_pool1d, cross_entropy, pad, relu

from ..decoding.blocks import Block, Fields, Rotary, Tensors, barred, embedding
from .sheet import BASS_LINE, BEAT, CHORD, COUNTER, HELD, HISTORY, LAGS, LINES, RECENT, SIZES, TUNE
from .vocabulary import CHORDS, FAMILIES, KIND_FAMILY, KINDS, ROOTED, ROOTED_OF, TONES_OF, TRACK_OF, TRIAD_TONES

_PERIODS = (2, 3, 4, 6, 8, 12, 16, 24, 32, 64, 128, 400)  # in beats
_ECHO_WIDTH = 16
_UNAIDED = 0.4  # the weight in the loss of the Transformer's own guess at each beat's triad
_SUITS_SCALE = 3  # so that this small table learns as fast as the layers beside it
_LIKENESSES = 4
_HORIZONS = (1, 2, 4)  # beats over which a triad is held against the lines
_HEARD = 5  # the tune and the bass, each on the beat and throughout it, and the counter-line
# Fixed scales that bring small inputs up to the embeddings' size. The weights depend on them.
_INPUT_GAIN, _TRUST_GAIN, _HINT_GAIN, _FIT_RANGE = 3, 3, 6, 24
_HELD_WEIGHT = 0.8  # of a held note, beside a struck one
_ECHO_NATS = 3  # for the chord that all echoes name, before the network adds its own opinion
_LEAST_TRUST = 0.1  # so that echoes that are hardly trusted do not choose the kind of chord


@dataclass(frozen=True)
class Config:
    width: int = 128
    heads: int = 4
    layers: int = 4
    inner: int = 384
    state: int = 192
    dropout: float = 0.1


class Thought(NamedTuple):
    """What the decoder makes of a beat. Each is [batch, beats, ...]."""

    hidden: Tensor
    hold: Tensor  # [..., 1]: the logit of keeping the last chord
    triads: Tensor  # [..., ROOTED]: the logit of each new one
    echoes: Tensor  # [..., lags]: chords
    trust: Tensor  # [..., lags]: shares


class Network(nn.Module):
    traits: Tensor
    cell_tones: Tensor
    intervals: Tensor
    rooted: Tensor
    lags: Tensor
    recent: Tensor
    kind_masks: Tensor

    def __init__(self, config: Config) -> None:
        super().__init__()
        self.config, width = config, config.width
        self.columns = Fields([1 if column == CHORD else size for column, size in enumerate(SIZES)], width)
        self.known = nn.Linear(ROOTED + KINDS + 24, width, bias=False)
        self.lines = nn.Linear(12 * _HEARD * len(_HORIZONS), width, bias=False)
        # How well a line's note suits each family of chord, by its interval above the root. Chord tones start ahead.
        suits = torch.tensor(TRIAD_TONES[:FAMILIES].T) * 0.5 - 0.25
        self.suits = nn.Parameter(suits.repeat(_HEARD * len(_HORIZONS), 1, 1) / _SUITS_SCALE)
        self.rotary = Rotary(width // config.heads, _PERIODS)
        self.blocks = nn.ModuleList(
            Block(width, config.heads, config.inner, config.dropout) for _ in range(config.layers)
        )
        self.norm = nn.LayerNorm(width)
        self.fit_head = nn.Linear(width, ROOTED)
        self.lag = embedding(len(LAGS), _ECHO_WIDTH)
        self.evidence = nn.Linear(RECENT + _LIKENESSES, _ECHO_WIDTH)
        self.trust_head = nn.Linear(_ECHO_WIDTH, 1)
        self.lag_head = nn.Linear(width, len(LAGS) + 1)
        self.last = nn.Linear(ROOTED + KINDS + 24, width, bias=False)
        self.hint = nn.Linear(ROOTED + 4, width, bias=False)
        self.gru = nn.GRU(width, config.state, batch_first=True)
        self.dense = nn.Linear(config.state + width, config.state)
        self.dropout = nn.Dropout(config.dropout)
        self.triad_head = nn.Linear(config.state, ROOTED + 3)
        self.to_kind = nn.Linear(config.state, 64)
        self.chosen = embedding(ROOTED, 64)
        self.kind_head = nn.Linear(64, KINDS + 1)

        rooted, every = torch.tensor(ROOTED_OF), torch.arange(CHORDS + 1)[:, None]
        traits = [
            rooted[:, None] == torch.arange(ROOTED),
            every % KINDS == torch.arange(KINDS),
            torch.tensor(TONES_OF),
            torch.tensor(TRACK_OF[:, 2:]) == torch.arange(12),
        ]
        lags = torch.tensor(LAGS)
        buffers = {
            "traits": _INPUT_GAIN * torch.cat(traits, dim=1).float() * (every < CHORDS),  # [CHORDS + 1, traits]
            "rooted": rooted,
            "cell_tones": torch.cat([torch.zeros(HELD, 12), _HELD_WEIGHT * torch.eye(12), torch.eye(12)]),
            "intervals": (torch.arange(12)[:, None] - torch.arange(12)) % 12,  # [pitch class, root]
            "lags": lags,
            "recent": HISTORY - RECENT + torch.arange(RECENT) - lags[:, None],  # [lags, RECENT] into the history
            "kind_masks": barred(torch.arange(ROOTED)[:, None] % FAMILIES == torch.tensor(KIND_FAMILY)),
        }
        for name, buffer in buffers.items():
            self.register_buffer(name, buffer, persistent=False)

    def read(self, sheet: Tensor) -> Tensor:
        """[batch, beats, COLUMNS] to [batch, beats, width + each triad's fit + lags * likenesses]."""
        others = torch.cat([sheet[..., :CHORD], 0 * sheet[..., :1], sheet[..., CHORD + 1 :]], dim=-1)
        x = self.columns(others) + nn.functional.embedding(sheet[..., CHORD], self.known(self.traits))
        heard = self._heard(sheet)
        x, fit = (
            x + self.lines(_INPUT_GAIN * heard),
            heard @ (_SUITS_SCALE * self.suits[:, self.intervals]).reshape(-1, ROOTED),
        )
        clock = torch.ones_like(sheet[:1, :, BEAT]).cumsum(dim=1) - 1
        turn, mask = self.rotary(clock.float()), barred(sheet[:, None, None, :, BEAT] > 0)
        for block in self.blocks:
            x, _ = block(x, turn, mask)
        earlier = clock[0] + LAGS[-1] - self.lags[:, None]  # [lags, beats]
        likenesses = [part for line in (TUNE, BASS_LINE) for part in _likeness(sheet[..., line], earlier)]
        x = self.norm(x)
        fit = (fit + self.fit_head(x)).float().log_softmax(dim=-1)
        return torch.cat([x, fit, torch.stack(likenesses, dim=-1).transpose(1, 2).flatten(2)], dim=-1)

    def _heard(self, sheet: Tensor) -> Tensor:
        """[batch, beats, horizons * lines * 12]: how much each pitch class sounds from each beat on."""
        tones = self.cell_tones[sheet[..., LINES]]
        on_beat = [tones[:, :, line.start] for line in (TUNE, BASS_LINE)]
        now = torch.cat([*on_beat, *(tones[:, :, line].mean(dim=2) for line in (TUNE, BASS_LINE, COUNTER))], dim=-1)
        ahead = [avg_pool1d(pad(now.transpose(1, 2), (0, beats - 1)), beats, 1) for beats in _HORIZONS]
        return torch.cat(ahead, dim=1).transpose(1, 2)

    def think(self, reading: Tensor, history: Tensor, state: Tensor | None) -> tuple[Thought, Tensor]:
        """`reading` is rows of `read`; `history` [batch, beats, HISTORY] has the chords before each beat."""
        memory, fit, likeness = reading.split([self.config.width, ROOTED, len(LAGS) * _LIKENESSES], dim=-1)
        past = self.rooted[history]
        now, then = past[:, :, None, -RECENT:], past[:, :, self.recent]
        agreement = (2 * (now == then).float() - 1) * (torch.maximum(now, then) < ROOTED)
        evidence = torch.cat([agreement, likeness.reshape(*agreement.shape[:3], _LIKENESSES)], dim=-1)
        echoes, last = history[:, :, HISTORY - self.lags], history[..., -1:]
        wished, doubt = self.lag_head(memory).float().split([len(LAGS), 1], dim=-1)
        trust = _TRUST_GAIN * self.trust_head(relu(self.evidence(evidence) + self.lag.weight))[..., 0] + wished
        trust = torch.cat([trust + barred(echoes < CHORDS), doubt], dim=-1).softmax(dim=-1)[..., :-1]

        votes = torch.zeros_like(trust[..., :1]).expand(-1, -1, ROOTED + 1).scatter_add(2, self.rooted[echoes], trust)
        stays = (trust * (echoes == last)).sum(dim=-1, keepdim=True)
        held_then = (trust * (echoes == history[:, :, HISTORY - 1 - self.lags])).sum(dim=-1, keepdim=True)
        votes = votes[..., :ROOTED]
        last_fit = pad(fit, (0, 1)).gather(2, past[..., -1:])
        hints = torch.cat([votes, stays, held_then, trust.sum(dim=-1, keepdim=True), last_fit / _FIT_RANGE], dim=-1)
        x = memory + nn.functional.embedding(last[..., 0], self.last(self.traits)) + self.hint(_HINT_GAIN * hints)
        hidden, state = self.gru(self.dropout(x.float()), state)
        hidden = relu(self.dense(self.dropout(torch.cat([hidden, x], dim=-1))))
        triads, hold, gain, heed = self.triad_head(hidden).float().split([ROOTED, 1, 1, 1], dim=-1)
        heed = 2 * heed.sigmoid()
        hold = hold + heed * last_fit + (_ECHO_NATS + gain) * stays + barred(last < CHORDS)
        return Thought(hidden, hold, triads + heed * fit + (_ECHO_NATS + gain) * votes, echoes, trust), state

    def kinds(self, thought: Thought, triad: Tensor) -> Tensor:
        """[batch, beats, KINDS]: logits for the kind of chord on each beat's `triad`."""
        hidden = relu(self.to_kind(thought.hidden) + self.chosen(triad))
        kinds, gain = self.kind_head(hidden).float().split([KINDS, 1], dim=-1)
        trust = thought.trust * (self.rooted[thought.echoes] == triad[..., None])
        votes = torch.zeros_like(kinds).scatter_add(2, thought.echoes % KINDS, trust)
        echoed = (_ECHO_NATS + gain) * votes / (trust.sum(dim=-1, keepdim=True) + _LEAST_TRUST)
        return kinds + echoed + self.kind_masks[triad]

    def loss(self, batch: Tensors) -> Tensor:
        """`chords` is the history and then the gap's chords. The gap starts at the same beat of every sheet."""
        chords, beats = batch["chords"].long(), batch["gap"]
        reading = self.read(batch["sheet"].long()).index_select(1, beats)
        with torch.autocast(chords.device.type, enabled=False):  # recurrence is too small a job for bfloat16
            thought, _ = self.think(reading.float(), chords.unfold(1, HISTORY, 1)[:, :-1], None)
            target = chords[:, HISTORY:]
            holds, scored = target == chords[:, HISTORY - 1 : -1], target < CHORDS
            triad = self.rooted[target].clamp(max=ROOTED - 1)
            choices = torch.cat([thought.triads, thought.hold], dim=-1).transpose(1, 2)
            first = cross_entropy(choices, torch.where(holds, ROOTED, triad), reduction="none")
            second = cross_entropy(self.kinds(thought, triad).transpose(1, 2), target % KINDS, reduction="none")
            unaided = -reading[..., self.config.width :].float().gather(2, triad[..., None])[..., 0]
            return ((first + second * ~holds / 2 + _UNAIDED * unaided) * scored).sum() / scored.sum().clamp(min=1)


def _likeness(cells: Tensor, earlier: Tensor) -> list[Tensor]:
    """Twice [batch, lags, beats]: how like itself a line was so many beats ago, just here and all around."""
    code = sum((cells[..., cell] * 32**cell for cell in range(1, cells.shape[-1])), cells[..., 0])
    now, then = code[:, None], pad(code, (LAGS[-1], 0))[:, earlier]
    same = (2 * (now == then).float() - 1) * (torch.minimum(now, then) > 0)
    return [2 * avg_pool1d(pad(same, (before, after)), before + after + 1, 1) for before, after in ((0, 2), (5, 7))]
