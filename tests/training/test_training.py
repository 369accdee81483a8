"""`train` and `evaluate`, on tiny corpora."""

import logging
from dataclasses import replace
from importlib import import_module

import numpy as np
import pytest
import torch

import motifbridge
from motifbridge import MotifbridgeError
from motifbridge.cli.main import main
from motifbridge.examples import MELODY
from motifbridge_models.evaluation.style import mean_loss
from motifbridge_models.runtime.runner import shipped_weights
from motifbridge_models.runtime.styles import style_names, style_path
from motifbridge_models.runtime.torch_runner import load_network
from motifbridge_models.runtime.weights import Weights
from motifbridge_models.training import loop as training
from motifbridge_models.training.corpora.song import Song
from motifbridge_models.training.inpaint import style
from motifbridge_models.training.loop import Run, train
from tests.support.corpora import write_anthology, write_corpora
from tests.support.music import tune


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return write_corpora(tmp_path_factory.mktemp("data"))


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr(training, "_CHECKS", 2)
    monkeypatch.setattr(training, "_WARM_UP_UPDATES", 1)


def recipe_of(family):
    return replace(
        import_module(f"motifbridge_models.training.{family}{'.recipe' * (family in ('inpaint', 'motif'))}").RECIPE,
        validation_updates=1,
    )


@pytest.mark.parametrize("family", ["inpaint", "motif", "folk"])
def test_training_learns_and_resumes_without_the_corpora(data, tmp_path, family):
    run = Run(data, tmp_path, minutes=5, updates=2)
    first = train(recipe_of(family), run)
    assert train(recipe_of(family), replace(run, data=None, updates=6)) < first
    assert Weights.read(run.weights).training["updates"] in (3, 6)
    assert load_network(f"motifbridge_models.{family}", run.weights).config == recipe_of(family).presets["compact"]


def test_the_time_budget_ends_a_run(data, tmp_path):
    train(recipe_of("folk"), Run(data, tmp_path, minutes=1e-6))
    assert Weights.read(tmp_path / "weights.safetensors").training["updates"] == 1


@pytest.mark.parametrize("family", ["inpaint", "motif", "folk"])
def test_the_paper_preset_builds_and_gets_gradients(data, family):
    recipe = recipe_of(family)
    network = recipe.network(recipe.presets["paper"])
    for group in next(recipe.batches(list(recipe.pieces(data, "train")), np.random.default_rng(0))):
        network.loss({name: torch.from_numpy(array[:1]) for name, array in group.items()}).backward()
    assert all(parameter.grad is not None and parameter.grad.isfinite().all() for parameter in network.parameters())


@pytest.mark.parametrize(
    ("model", "heading"),
    [("inpaint", "Copy rule"), ("motif", "Right type"), ("folk", "Contrast")],
)
def test_evaluate_prints_its_tables(data, tmp_path, monkeypatch, capsys, model, heading):
    monkeypatch.chdir(tmp_path)
    main(["evaluate", model, "--data", str(data), "--limit", "2"])
    assert heading in capsys.readouterr().out


@pytest.mark.parametrize("preset", ["plain-positions", "no-mask"])
def test_an_ablation_trains_and_is_scored_by_its_own_positions(data, tmp_path, capsys, preset):
    def report(weights):
        capsys.readouterr()
        main(["evaluate", "motif", "--data", str(data), "--limit", "1", "--weights", str(weights), "--device", "cpu"])
        return capsys.readouterr().out

    main(["train", "motif", "--data", str(data), "--out", str(tmp_path), "--preset", preset, "--updates", "1"])
    config = Weights.read(tmp_path / "weights.safetensors").config
    # The shipped tensors were trained with aligned positions, so other positions must change their loss.
    replace(Weights.read(shipped_weights("motif")), config=config).write(tmp_path / "ablated")
    ablated = report(tmp_path / "ablated")
    assert "pitch loss" in ablated and "Right type" not in ablated
    assert not report(shipped_weights("motif")).startswith(ablated)


def test_evaluate_style_scores_files_that_it_did_not_train_on(data, tmp_path, monkeypatch, capsys):
    with pytest.raises(SystemExit, match="this needs 6"):
        main(["evaluate", "style", "--data", str(data)])
    for number in range(90):
        write_anthology(tmp_path, f"歌{number}")
    monkeypatch.setattr(style, "_RECIPE", replace(style._RECIPE, validation_updates=1))
    monkeypatch.setattr("motifbridge_models.evaluation.style._MINUTES", 0.03)
    monkeypatch.setattr("motifbridge_models.evaluation.style._UPDATES_SCORED", 1)
    main(["evaluate", "style", "--data", str(tmp_path), "--limit", "2"])
    files, _, others, before, after = map(float, capsys.readouterr().out.split()[-10::2])
    assert (files, others) == (2, 4) and before > 0 and after > 0


def test_a_folder_without_corpora_is_named(tmp_path):
    with pytest.raises(SystemExit, match="needs a folder named lakh or pop909"):
        main(["train", "inpaint", "--data", str(tmp_path), "--out", str(tmp_path / "run")])


def test_a_style_suits_other_files_of_its_kind_and_works_by_name(tmp_path, client, caplog, monkeypatch):
    monkeypatch.setattr(style, "_RECIPE", replace(style._RECIPE, validation_updates=1))
    files = [tune(8, every=320, seed=seed, pitches=(48, 54, 61, 67)) for seed in range(9)]
    for number, clip in enumerate(files[:7]):
        clip.write(tmp_path / f"{number}.MID")
    (tmp_path / "broken.mid").write_text("no")
    command = ["train", "inpaint", "--from", str(tmp_path), "--style", "Tritones 1", "--updates", "6"]
    with caplog.at_level(logging.WARNING):
        main(command)
    assert "broken.mid: it is not a MIDI file" in caplog.text

    unseen = [style.to_piece(Song("unseen", clip)) for clip in files[7:]]
    groups = next(style._RECIPE.batches(unseen, np.random.default_rng(0)))
    assert mean_loss(style_path("tritones 1"), groups) < mean_loss(shipped_weights("inpaint"), groups)
    styled, plain = (motifbridge.extend(files[8], seed=1, takes=4, style=name) for name in ("TRITONES 1", None))
    over_osc = client.request("extend", files[8], seed=1, takes=4, style="tritones 1").takes
    assert [t.notes for t in over_osc] == [t.notes for t in styled]
    assert [t.notes for t in styled] != [t.notes for t in plain]
    with pytest.raises(SystemExit, match="exists"):
        main(command)
    assert style_names() == ["tritones 1"] == [client.control("status")["styles"]]

    style_path("tritones 1").write_bytes(b"damaged")
    with pytest.raises(MotifbridgeError, match="cannot read the weights"):
        client.request("extend", MELODY, style="tritones 1")
    style_path("tritones 1").unlink()
