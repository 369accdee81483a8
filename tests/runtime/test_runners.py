import logging
import re
from itertools import count

import numpy as np
import pytest
import torch

from motifbridge import MotifbridgeError
from motifbridge.examples import EXAMPLES, PIANO
from motifbridge.job import Job
from motifbridge.operations import OPERATIONS
from motifbridge_models.decoding.sampling import choose
from motifbridge_models.decoding.takes import noise_blocks
from motifbridge_models.runtime.device import choose_device
from motifbridge_models.runtime.runner import shipped_models, shipped_weights
from motifbridge_models.runtime.runners import Runners
from motifbridge_models.runtime.torch_runner import TorchRunner

JOBS = [Job.of(OPERATIONS[e.operation], e.clip, e.parameters | {"seed": 5, "takes": 3}) for e in EXAMPLES]
JOBS += [Job.of(OPERATIONS["inpaint"], PIANO, {"gap": "3-4", "seed": 5, "temperature": 0, "density": 0.5})]
CUDA = pytest.param(
    "cuda", marks=[pytest.mark.cuda, pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")]
)


@pytest.mark.parametrize("device", ["torch-cpu", CUDA])
def test_the_fixed_shape_torch_step_writes_what_onnx_runtime_does(runners, device):
    other = Runners(device)
    for job in [*JOBS, JOBS[0]]:  # the last reuses its buffers
        assert [take.parts for take in job.run(other)] == [take.parts for take in job.run(runners)]
    assert other.device == device


def test_a_failing_gpu_gives_a_message_and_the_cpu_carries_on(runners, monkeypatch, caplog):
    def fail(*_):
        raise torch.OutOfMemoryError("CUDA out of memory.\nTried to allocate")

    monkeypatch.setattr(TorchRunner, "run", fail)
    failing = Runners("torch-cpu")
    with caplog.at_level(logging.WARNING):
        assert JOBS[0].run(failing) == JOBS[0].run(runners)
    assert caplog.messages == ["the GPU failed (CUDA out of memory.); carrying on on the CPU"]


@pytest.mark.skipif(torch.cuda.is_available(), reason="there is a GPU")
def test_asking_for_cuda_without_it_is_an_error():
    assert choose_device("auto") == "cpu"
    with pytest.raises(MotifbridgeError, match="no NVIDIA GPU"):
        choose_device("cuda")


def test_sampling_follows_the_odds():
    noise = next(noise_blocks([1], 1.0, {"head": (3, 0)}, steps=4000))["head"]
    drawn = choose(torch.tensor([0.6, 0.3, 0.1]).log(), torch.from_numpy(noise))
    assert np.bincount(drawn[:, 0]) / 4000 == pytest.approx([0.6, 0.3, 0.1], abs=0.03)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: data[:-9], "cannot read"),
        (lambda data: data[:-9] + b"x" * 9, "checksum"),
        (lambda data: re.sub(rb'"format":"\d"', b'"format":"9"', data), "format 9"),
    ],
)
def test_damaged_weights_are_named(tmp_path, damage, cause):
    (tmp_path / "weights").write_bytes(damage(shipped_weights("inpaint").read_bytes()))
    with pytest.raises(MotifbridgeError, match=cause):
        JOBS[0].run(Runners(weights={"inpaint": tmp_path / "weights"}))


def test_another_models_weights_are_named():
    with pytest.raises(MotifbridgeError, match="another model"):
        JOBS[0].run(Runners(weights={"inpaint": shipped_weights("folk")}))


def test_shipped_weights_fit_their_limits():
    sizes = [shipped_weights(model).stat().st_size for model in shipped_models()]
    assert (max(sizes) < 16 * 2**20, sum(sizes) < 50e6) == (True, True)


@pytest.mark.parametrize("device", ["cpu", "torch-cpu"])
def test_a_job_run_between_two_steps_of_its_like_changes_neither(runners, device):
    outer, inner = (Job.of(OPERATIONS["inpaint"], PIANO, {"gap": "5", "seed": seed}) for seed in (1, 2))
    steps, answers = count(), []
    shared = Runners(device, lambda: next(steps) == 5 and answers.append(inner.run(shared)))
    assert [outer.run(shared), *answers] == [outer.run(runners), inner.run(runners)]


def test_long_inputs_run_a_few_takes_at_a_time_with_the_same_results():
    checkpoints, plan = count(), np.random.default_rng(0).integers(2, size=(5, 500, 6))
    folk = Runners(checkpoint=lambda: next(checkpoints)).get("folk")
    together = folk.run("look_ahead", {"plan": plan})["ahead"]
    assert next(checkpoints) == 3
    np.testing.assert_allclose(together[4:], folk.run("look_ahead", {"plan": plan[4:]})["ahead"], atol=1e-5)
