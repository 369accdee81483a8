"""Format 1 styles. The released network's shapes are written out here, since they may never change."""

import numpy as np
import pytest

import motifbridge
from motifbridge import Clip, MotifbridgeError
from motifbridge_models.inpaint.styles import migrated
from motifbridge_models.runtime.styles import style_path
from motifbridge_models.runtime.weights import Weights

CONFIG = {"width": 192, "heads": 4, "inner": 512, "encoder_layers": 3, "decoder_layers": 3, "dropout": 0.0}
SHAPES = {
    "marks.table.weight": (40, 192),
    "beat.weight": (192, 451),
    "step.table.weight": (395, 192),
    "pitch_head.weight": (195, 192),
    "pitch_head.bias": (195,),
    "distance_head.bias": (198,),
    "duration_head.bias": (30,),
    "echoes.describe.0.weight": (64, 88),
    "echoes.running.weight": (32, 19),
    "echoes.pitch_weights.weight": (4, 32),
    "echoes.time_weights.weight": (4, 32),
    "decoder.2.merge.weight": (192, 192),
}
INTERVALS = 128 + 12 + 24  # the pitch head's row for an interval of 0


def test_every_value_of_a_format_1_style_is_kept_and_all_else_is_zero():
    rng = np.random.default_rng(0)
    old = {name: rng.uniform(1, 2, shape).astype(np.float32) for name, shape in SHAPES.items()}
    new = migrated(Weights(old, CONFIG, {}, format=1)).tensors
    assert all(np.array_equal(new[name][new[name] != 0], tensor.ravel()) for name, tensor in old.items())
    assert not any(tensor.any() for name, tensor in new.items() if name not in old)
    assert np.flatnonzero(new["echoes.running.weight"][0]).tolist() == [*range(15), 33, 35, 36, 38]
    assert np.flatnonzero(new["pitch_head.bias"]).tolist() == [*range(189), *range(336, 342)]


def test_a_format_1_style_that_leaps_by_octaves_still_does():
    tensors = {name: np.zeros(shape, np.float32) for name, shape in SHAPES.items()}
    tensors["pitch_head.bias"][[INTERVALS - 12, INTERVALS + 12]] = 12
    tensors["distance_head.bias"][12] = 12
    path = style_path("octaves")
    path.parent.mkdir(parents=True, exist_ok=True)
    Weights(tensors, CONFIG, {}, format=1).write(path)
    try:
        (take,) = motifbridge.extend(Clip(), style="octaves", seed=1)
    finally:
        path.unlink()
    assert len(take.notes) > 20 and set(np.abs(np.diff([note.pitch for note in take.notes])).tolist()) == {12}


def test_a_format_1_file_of_another_size_is_refused():
    wide = Weights({"beat.weight": np.ones((768, 451), np.float32)}, CONFIG, {}, format=1)
    with pytest.raises(MotifbridgeError, match="another size"):
        migrated(wide)
