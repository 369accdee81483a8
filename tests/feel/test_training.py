"""The feel model's corpus, examples, loss and evaluation, on music made here."""

import random

import numpy as np
import pytest
import torch

from motifbridge import Clip, Meter, Note
from motifbridge.cli.main import main
from motifbridge_models.feel import features
from motifbridge_models.feel.features import FIELDS, Player, describe
from motifbridge_models.feel.network import Config, Network, _surprise
from motifbridge_models.training.feel import examples
from motifbridge_models.training.feel.corpus import flattened, passages
from tests.support.music import BAR

DRUMMER = Player("drums", None, "funk-disco", 120)


def drumming(seed=0, looseness=20, bars=8):
    """Loud on the beat and soft off it."""
    rng = random.Random(seed)
    return [
        Note(
            22 if t % 960 else 42,
            max(t + rng.randint(-looseness, looseness), 0),
            60,
            rng.randint(40, 55) + 50 * (t % 960 == 0),
        )
        for t in range(0, bars * BAR, 240)
    ]


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    (folder := tmp_path_factory.mktemp("data") / "groove").mkdir()
    rows = ["style,bpm,beat_type,midi_filename,split"]
    for seed, split in enumerate(("train", "validation", "test")):
        Clip(drumming(seed), drums=True).write(folder / f"{split}.mid")
        rows.append(f"funk/purdie,120,beat,{split}.mid,{split}")
    (folder / "info.csv").write_text("\n".join(rows))
    return folder.parent


def test_only_passages_with_dynamics_are_kept():
    played = np.array(drumming())
    part = flattened("drums", DRUMMER, Meter(), played)
    assert (part.written[:, 1] % 240 == 0).all() and part.has_timing and len(passages(part, 64)) == 2
    assert not flattened("drums", DRUMMER, Meter(), np.array(drumming(looseness=0))).has_timing
    played[:, 3] = 100
    assert not passages(flattened("drums", DRUMMER, Meter(), played), 64)


def test_a_packed_passage_is_described_as_it_would_be_when_played():
    meter = Meter.parse("6/8")
    passage = flattened("bass", Player("bass", 33, "jazz", 120), meter, np.array(drumming()))[50:]
    (example,) = examples._unpacked(examples.pack(passage))
    assert (example["fields"] == describe(passage.written, meter, passage.player)).all()
    assert np.abs(example["played"][:, features.VELOCITY] - passage.played[:, 3]).max() <= 1
    assert np.abs(example["played"][:, features.TIMING] * features.TIMING_MS - passage.offsets / 1.92).max() < 2


@pytest.mark.parametrize("meter", ["4/4", "12/8", "7/16", "64/1", "3/32", "5/4 9/16 2/2"])
def test_every_meter_has_its_classes(meter):
    written = np.array([(n * 37 % 128, n * 280 - 2000, 1 + n**2) for n in range(300)])
    assert (describe(written, Meter.parse(meter), Player("chords", 127, None, 999)) < list(FIELDS.values())).all()


def test_errors_that_share_a_cause_are_less_surprising_to_a_model_that_expects_it():
    quarters, present = torch.arange(32.0)[None] // 4, torch.ones(1, 32)
    error = torch.tensor([1.0, -1] * 4).repeat_interleave(4)[None, :, None].expand(-1, -1, 3)
    by_note, by_chord = torch.zeros(2, 1, 32, 3, features.FIRST_HABIT + features.HABITS)
    by_note[..., features.OWN] = by_chord[..., features.SHARED] = 1
    assert (_surprise(error, by_chord, quarters, present) < _surprise(error, by_note, quarters, present) - 0.5).all()


def test_the_network_learns_a_drummers_accents(data):
    torch.manual_seed(0)
    network = Network(Config(width=32, layers=1, inner=32))
    optimiser = torch.optim.Adam(network.parameters(), 0.01)
    batches = examples.batches(list(examples.pieces(data, "train")), np.random.default_rng(0), features.WINDOW)
    for _ in range(25):
        batch = {name: torch.from_numpy(array) for name, array in next(batches)[0].items()}
        optimiser.zero_grad()
        network.loss(batch).backward()
        optimiser.step()
    assert (batch["fields"][..., features.KEY] == 128 + 42).all()  # the edge of the hat would give the accents away
    playing, _ = network(batch["fields"], batch["quarters"], batch["present"])
    assert np.corrcoef(playing[0, :32, 0, features.MEAN].detach(), batch["played"][0, :32, 0])[0, 1] > 0.9


def test_evaluate_prints_its_tables(data, capsys):
    main(["evaluate", "feel", "--data", str(data), "--limit", "2"])
    rows = {
        line.split("|")[1].strip(): line.split("|")[2:] for line in capsys.readouterr().out.splitlines() if "|" in line
    }
    assert float(rows["groove drums"][1]) > 0.3 and 3 < float(rows["Left on the grid"][1]) < 8
