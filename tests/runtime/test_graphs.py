"""The shipped graphs are those of the present code, hold no weights, and need no torch."""

import shutil
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import onnx
import pytest
import torch

from motifbridge import MotifbridgeError
from motifbridge.cli.main import main
from motifbridge.worker.warm_up import example_jobs
from motifbridge_models.runtime import runner
from motifbridge_models.runtime.onnx_runner import OnnxRunner
from motifbridge_models.runtime.runner import shipped_models, shipped_weights
from motifbridge_models.runtime.runners import Runners
from motifbridge_models.runtime.styles import style_path
from motifbridge_models.runtime.torch_runner import TorchRunner, graphs_of
from motifbridge_models.runtime.traced import FILE_NAME, Traced
from motifbridge_models.runtime.weights import Weights
from motifbridge_models.training.export import Recorders, nodes, trace

each_model = pytest.mark.parametrize("model", shipped_models())


@pytest.fixture(scope="module")
def recorded():
    recorders = Recorders()
    return lambda model: recorders.recorded(model, (job.run for job in example_jobs()))


def split(graph):
    """A graph without its float constants, and those, whose last bit may differ between processors."""
    model, floats = onnx.load_from_string(graph), [np.zeros(0)]
    for tensor in (attribute.t for node in nodes(model.graph) for attribute in node.attribute):
        if tensor.data_type == onnx.TensorProto.FLOAT:
            floats.append(onnx.numpy_helper.to_array(tensor).ravel())
            tensor.ClearField("raw_data")
    return model.SerializeToString(), np.concatenate(floats)


@each_model
def test_the_shipped_graphs_are_not_stale(recorded, model):
    shipped, fresh = Traced.read(shipped_weights(model).with_name(FILE_NAME)), trace(recorded(model))
    advice = f"run: motifbridge trace {model}"
    assert shipped.fit(recorded(model).weights) and shipped.shapes == fresh.shapes, advice
    for name, graph in fresh.graphs.items():
        (steps, floats), (shipped_steps, shipped_floats) = split(graph), split(shipped.graphs[name])
        is_current = steps == shipped_steps and np.allclose(floats, shipped_floats, rtol=1e-6, atol=1e-7)
        assert is_current, advice


@each_model
def test_other_weights_give_what_torch_gives(recorded, model, tmp_path):
    """A value that was worked out from the weights while tracing would stay behind in the graph."""
    weights, rng = Weights.read(shipped_weights(model)), np.random.default_rng(0)
    floats = {name: t for name, t in weights.tensors.items() if t.dtype == np.float32}
    moved = {name: t * rng.uniform(0.9, 1.1, t.shape[-1:]).astype(np.float32) for name, t in floats.items()}
    Weights(weights.tensors | moved, weights.config, {}).write(tmp_path / "moved")
    ours, plain = (Runners(device, weights={model: tmp_path / "moved"}).get(model) for device in ("cpu", "torch-cpu"))
    assert isinstance(ours, OnnxRunner)
    for graph, feeds in recorded(model).inputs.items():
        results = ours.run(graph, feeds)
        for name, expected in plain.run(graph, feeds).items():
            np.testing.assert_allclose(results[name], expected, rtol=1e-3, atol=1e-3, err_msg=f"{graph}: {name}")


@each_model
def test_every_graph_could_be_captured_on_cuda(recorded, model):
    """The `meta` device has shapes and no values, so a wait for a value, or a tensor left on the CPU, raises."""
    recorder = recorded(model)
    network = graphs_of(model).build(recorder.config).eval().to("meta")
    for graph, feeds in recorder.inputs.items():
        given = {name: torch.tensor(array).to("meta") for name, array in feeds.items()}
        results = recorder.graphs.GRAPHS[graph](network, given)
        assert all(tensor.is_meta for tensor in results.values())
        for name in (name for name in given if f"next_{name}" in results):  # it advances in place
            assert results[f"next_{name}"].shape == given[name].shape


def test_every_operation_and_a_style_run_where_torch_and_onnx_cannot_be_imported():
    style_path("mine").parent.mkdir(exist_ok=True)
    shipped = Weights.read(shipped_weights("inpaint"))
    Weights(shipped.tensors, shipped.config, {}).write(style_path("mine"))  # as training writes one
    program = """
import sys
sys.modules.update(torch=None, onnx=None)
import motifbridge
from motifbridge.examples import MELODY
from motifbridge.worker.warm_up import warm_up
warm_up(motifbridge.use_device())
assert motifbridge.extend(MELODY, style="mine", seed=1)[0].notes
"""
    try:
        subprocess.run([sys.executable, "-c", program], check=True)
    finally:
        style_path("mine").unlink()


def test_weights_of_another_size_run_on_torch_until_they_are_traced(tmp_path, monkeypatch):
    config = Weights.read(shipped_weights("folk")).config | {"backward_width": 8}
    tensors = {name: tensor.numpy() for name, tensor in graphs_of("folk").build(config).state_dict().items()}
    Weights(tensors, config, {}).write(path := tmp_path / "weights.safetensors")
    assert isinstance(Runners(weights={"folk": path}).get("folk"), TorchRunner)
    with monkeypatch.context() as patch, pytest.raises(MotifbridgeError, match="another size"):
        patch.setitem(sys.modules, "torch", None)
        Runners(weights={"folk": path}).get("folk")
    main(["trace", "folk", "--weights", str(path)])
    assert isinstance(Runners(weights={"folk": path}).get("folk"), OnnxRunner)


@pytest.mark.parametrize("device", ["cpu", "torch-cpu"])
def test_older_weights_pass_through_the_models_migration(device, tmp_path, monkeypatch):
    present = Weights.read(shipped_weights("folk"))
    Weights({"old": np.zeros(1, np.float32)}, {}, {}, format=1).write(tmp_path / "old")
    styles = SimpleNamespace(__spec__=runner.__spec__, migrated=lambda old: present if old.format == 1 else old)
    monkeypatch.setitem(sys.modules, "motifbridge_models.folk.styles", styles)
    assert Runners(device, weights={"folk": tmp_path / "old"}).get("folk").weights is present


def test_damaged_graphs_are_named(tmp_path):
    shutil.copy(shipped_weights("folk"), tmp_path)
    (tmp_path / FILE_NAME).write_bytes(shipped_weights("folk").with_name(FILE_NAME).read_bytes()[:-100])
    with pytest.raises(MotifbridgeError, match="cannot read the graphs"):
        Runners(weights={"folk": tmp_path / "weights.safetensors"}).get("folk")
