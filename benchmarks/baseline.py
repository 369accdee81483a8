"""The speed baseline: a cached GPT-2 of MIDI-GPT-small's shape, with random weights, doing the reference job.

It says nothing about that model's music.
"""

import time

import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention

LAYERS, WIDTH, HEADS, VOCABULARY = 6, 512, 8, 650
TOKENS_IN, TOKENS_OUT = 275, 86


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.project = nn.Sequential(nn.LayerNorm(WIDTH), nn.Linear(WIDTH, 3 * WIDTH))
        self.merge = nn.Linear(WIDTH, WIDTH)
        self.feed_forward = nn.Sequential(
            nn.LayerNorm(WIDTH), nn.Linear(WIDTH, 4 * WIDTH), nn.GELU("tanh"), nn.Linear(4 * WIDTH, WIDTH)
        )

    def forward(self, x: Tensor, cache: Tensor, first: int) -> Tensor:
        projected, last = self.project(x).unflatten(-1, (3, HEADS, -1)).permute(2, 0, 3, 1, 4), first + x.shape[1]
        cache[..., first:last, :] = projected[1:]
        mixed = scaled_dot_product_attention(projected[0], *cache[..., :last, :], is_causal=first == 0)
        x = x + self.merge(mixed.transpose(1, 2).flatten(2))
        return x + self.feed_forward(x)


class Baseline(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.tokens, self.positions = nn.Embedding(VOCABULARY, WIDTH), nn.Embedding(TOKENS_IN + TOKENS_OUT, WIDTH)
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))
        self.head = nn.Sequential(nn.LayerNorm(WIDTH), nn.Linear(WIDTH, VOCABULARY))

    @torch.inference_mode()
    def seconds(self) -> float:
        began, device, first = time.perf_counter(), self.tokens.weight.device, 0
        caches = torch.empty(LAYERS, 2, 1, HEADS, TOKENS_IN + TOKENS_OUT, WIDTH // HEADS, device=device)
        tokens = torch.randint(VOCABULARY, (1, TOKENS_IN), device=device)
        for _ in range(TOKENS_OUT):
            x = self.tokens(tokens) + self.positions.weight[first : first + tokens.shape[1]]
            for layer, cache in zip(self.layers, caches, strict=True):
                x = layer(x, cache, first)
            first, tokens = first + tokens.shape[1], self.head(x[:, -1]).softmax(dim=-1).multinomial(1)
        tokens.item()
        return time.perf_counter() - began


def baseline_seconds(device: str, repeats: int = 7) -> list[float]:
    torch.set_num_threads(1)
    model = Baseline().to(device).eval()
    return [model.seconds() for _ in range(repeats + 1)][1:]
