"""The harmony corpora, in their real formats, and a few updates of each recipe."""

from itertools import islice

import numpy as np
import pytest
import torch

from motifbridge.examples import MELODY, PIANO
from motifbridge_models.harmony.sheet import CHORD, HISTORY, IN_GAP, SIZES
from motifbridge_models.harmony.vocabulary import CHORDS
from motifbridge_models.music.key import Key
from motifbridge_models.music.meter import Meter
from motifbridge_models.music.progression import from_chord_track, progression_text
from motifbridge_models.training.corpora.billboard import load_billboard
from motifbridge_models.training.corpora.lakh import artist_split
from motifbridge_models.training.corpora.mood_progressions import load_mood_progressions
from motifbridge_models.training.corpora.pop909_cl import load_pop909_cl
from motifbridge_models.training.harmony import keys, reader, recipe
from motifbridge_models.training.harmony.corpus import pop909_lead_sheets
from tests.support import files
from tests.support.corpora import NUMBERS, thrice, write_structure

ARTIST = next(name for n in range(99) if artist_split(name := f"band{n}") == "train")
CHART = f"""# artist: {ARTIST}
# metre: 4/4
# tonic: A

0.0\tsilence
1.0\tA, verse, | A:min | F:maj/3 . . G:sus4(b7,9) | x2, (voice
9.0\tB, chorus, | (2/4) E:7(#9) | N |
"""


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    for name in ("billboard", "free-midi-chords", "pop909-cl", "lakh"):
        (folder / name).mkdir()
    (folder / "billboard/0001.txt").write_text(CHART)
    moods = ["mode,progression,moods", "maj,I7 Idom7 ii V,Joyful", "min,i VI iv7 bIIM,Dark New", "maj,V I,Cadence"]
    (folder / "free-midi-chords/index.csv").write_text("\n".join(moods))
    write_structure(folder, NUMBERS[0])
    late = [[n._replace(start=n.start + 960) for n in notes] for notes in (thrice(PIANO.notes), files.chords(24))]
    piano = files.track("piano", files.meta("key_signature", key="Am"), *files.keys(late[0]))
    files.save(folder / f"pop909-cl/{NUMBERS[0]}.mid", piano, files.track("chords", *files.keys(late[1], 1)))
    band = zip((files.chords(24), files.bass(24), thrice(MELODY.notes), files.beat(24)), (0, 1, 2, 9), strict=True)
    files.save(folder / f"lakh/{ARTIST}--Song.mid", *(files.track("", *files.keys(*part)) for part in band))
    return folder


def text(track, meter, bars):
    return progression_text(from_chord_track(track, np.arange(len(track) + 1) * 960), Meter.parse(meter), 1, bars)


def test_billboard(data):
    (chart,) = load_billboard(data / "billboard", "train")
    assert text(chart.chords, "4/4 4/4 4/4 4/4 2/4 4/4", 6) == "Am | F/A F/A F/A G9sus4 | " * 2 + "E7#9 | N"
    assert (chart.sections, set(chart.tonics)) == ({0: "verse", 4: "chorus"}, {9})


def test_mood_progressions(data):
    found = [
        row
        for split in ("train", "validation", "test")
        for row in load_mood_progressions(data / "free-midi-chords", split)
    ]
    named = {" ".join(map(str, row.chords)): row.valence > 5 for row in found}
    assert named == {"Cmaj7 C7 Dm G": True, "Cm Ab Fm7 Db": False}


def test_pop909_is_moved_onto_its_bar_lines_with_its_melody(data):
    (song,) = load_pop909_cl(data / "pop909-cl", "train")
    assert song.keys == ((0, Key(9, "minor")),) and text(song.chords, "4/4", 2) == "N C C C | C Am Am Am"
    ((song, tune, phrase_starts),) = pop909_lead_sheets(data, "train")
    assert text(song.chords, "4/4", 3) == "N | C | Am"
    assert (tune[0, 1], phrase_starts[0]) == (3840 + MELODY.notes[0].start, 1)


def test_a_window_hides_the_chords_that_it_asks_for(data):
    pieces = list(recipe.RECIPE.pieces(data, "train"))
    assert {int(piece["corpus"][0]) for piece in pieces} == {0, 1, 2, 3}
    for (batch,) in islice(recipe.batches(pieces, np.random.default_rng(0)), 20):
        gap = batch["sheet"][:, batch["gap"]]
        assert (gap[..., CHORD] == CHORDS).all() and (
            batch["chords"][:, HISTORY:][gap[..., IN_GAP] == 0] == CHORDS
        ).all()
        assert (batch["sheet"] >= 0).all() and (batch["sheet"] < SIZES).all()


@pytest.mark.parametrize("family", [reader.RECIPE, keys.RECIPE, recipe.RECIPE], ids=["reader", "keys", "writer"])
def test_a_recipe_learns(data, family):
    torch.manual_seed(0)
    network = family.network(family.presets["compact"])
    (batch,) = next(family.batches(list(family.pieces(data, "train")), np.random.default_rng(1)))
    optimiser, losses = torch.optim.AdamW(network.parameters(), 2e-3), []
    for _ in range(4):
        losses.append(network.loss({name: torch.from_numpy(array) for name, array in batch.items()}))
        losses[-1].backward()
        optimiser.step()
        optimiser.zero_grad()
    assert losses[-1] < losses[0]
