"""Sampling as a pure function of logits and noise, so that it runs inside an exported graph."""

from torch import Tensor

from ..runtime.batching import DISCOURAGED


def choose(logits: Tensor, noise: Tensor, keepdim: bool = False) -> Tensor:
    """Gumbel-max over the last axis, with noise from `takes.noise_blocks` shaped to match."""
    gumbel, penalty, cutoff = noise[..., :-2], noise[..., -2:-1], noise[..., -1:]
    logits = logits - penalty * (logits == logits.amax(dim=-1, keepdim=True))
    unlikely = logits < logits.amax(dim=-1, keepdim=True) - cutoff
    return (logits + gumbel + unlikely * DISCOURAGED).argmax(dim=-1, keepdim=keepdim)
