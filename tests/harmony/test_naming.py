"""Naming chords and keys, and `analyze`."""

import numpy as np
import pytest
import torch

import motifbridge
from motifbridge import Clip, Note
from motifbridge_models.harmony import keys
from motifbridge_models.harmony.keys import network as key_network
from motifbridge_models.harmony.keys.evidence import ROWS
from motifbridge_models.harmony.reader import network, odds
from motifbridge_models.harmony.reader.features import CHANNELS, PLACES, Heard
from motifbridge_models.harmony.reading import read_chords
from motifbridge_models.music.chord import Chord
from motifbridge_models.music.key import Key
from motifbridge_models.music.meter import Meter
from motifbridge_models.music.progression import progression_text
from motifbridge_models.runtime.weights import Weights
from tests.support.files import bass, beat, chords, in_python_and_over_osc
from tests.support.music import BAR


def voiced(symbol, shift=0):
    chord = Chord.parse(symbol)
    return [36 + chord.bass + shift, *sorted(55 + (tone - 55) % 12 + shift for tone in chord.pitch_classes)]


def held(symbols, bar=BAR, early=0, shift=0):
    starts = [max(number * bar - early, 0) for number in range(len(symbols.split()))]
    ends = [*starts[1:], len(starts) * bar]
    spans = zip(symbols.split(), starts, ends, strict=True)
    return [
        Note(pitch, start, end - start) for name, start, end in spans if name != "N" for pitch in voiced(name, shift)
    ]


def named(clip):
    return progression_text(read_chords(clip), clip.meter, 1, clip.bars).replace(" |", "")


@pytest.mark.parametrize(
    "symbols", ["Am F C G", "Dm9 G13 Cmaj9 A7b9", "C G/B Am7 C/G", "Dsus4 D Asus2 Em7", "E5 G5 A5 C5", "Bm7b5 E7 Am Am"]
)
def test_held_chords_get_their_own_names(symbols):
    assert named(Clip(held(symbols)).with_roles(["chords"])) == symbols


@pytest.mark.parametrize("meter", ["3/4", "6/8", "5/4", "7/8"])
def test_other_meters(meter):
    notes = held("Gm Eb Bb F", Meter.parse(meter).start(2))
    assert named(Clip(notes, meter=meter).with_roles(["chords"])) == "Gm Eb Bb F"


def test_a_pushed_chord_belongs_to_the_bar_that_it_fills():
    assert named(Clip(held("D Bm G A", early=480)).with_roles(["chords"])) == "D Bm G A"


def test_a_lone_arpeggio_or_bass_line_implies_its_chords():
    symbols = ["Em", "C", "G", "D"]
    arpeggio = [
        Note(voiced(s)[n % 4] + 12, bar * BAR + n * 480, 400) for bar, s in enumerate(symbols) for n in range(8)
    ]
    assert named(Clip(arpeggio).with_roles(["chords"])) == "Em C G D"
    assert named(Clip(bass()).with_roles(["bass"])) == "C Am F G"


def test_an_off_beat_bass_line_changes_chord_on_the_bar_line():
    off_beats = [note._replace(start=note.start + 480, duration=300) for note in bass()]
    spans = read_chords(Clip(off_beats).with_roles(["bass"]))
    assert [(span.start // 960, span.chord.root) for span in spans] == [(0, 0), (4, 9), (8, 5), (12, 7)]


def test_drums_and_long_silences_have_no_chord():
    assert read_chords(Clip(beat(), drums=True)) == read_chords(Clip()) == ()
    assert named(Clip(beat(6), others=[held("C N F N N G")]).with_roles(["drums", "chords"])) == "C C F N N G"


@pytest.mark.parametrize("shift", range(-5, 7))
def test_the_key_moves_with_the_music(shift):
    for symbols, key in (("Am Dm E7 Am", Key((9 + shift) % 12, "minor")), ("C Am F G", Key(shift % 12))):
        assert keys.read_key(Clip(held(symbols, shift=shift))) == key


def test_a_key_signature_counts_if_it_fits_and_is_not_the_default():
    def key_of(symbols, signature):
        return str(keys.read_key(Clip(held(symbols)).changed(key_signature=signature and Key.parse(signature))))

    assert key_of("Ab Eb Fm Db", None) == "Ab major"
    assert key_of("Ab Eb Fm Db", "F minor") == "F minor"
    assert key_of("Ab Eb Fm Db", "E minor") == "Ab major"
    assert key_of("Am Dm Em Am", "C major") == "A minor"


def trained(module, kind, file):
    weights = Weights.read(file)
    trained = kind(module.Config(**weights.config))
    trained.load_state_dict({name: torch.from_numpy(array) for name, array in weights.tensors.items()})
    return trained.requires_grad_(False)


def test_numpy_computes_what_torch_trained():
    rng = np.random.default_rng(0)
    heard = Heard(rng.random((9, CHANNELS, 12), np.float32), rng.random((9, PLACES), np.float32))
    logits = trained(network, network.Reader, odds.WEIGHTS)(*(torch.tensor(array[None]) for array in heard))
    assert np.allclose(odds.odds(heard).chord, logits[0, ..., :-2], atol=1e-3)
    found = rng.random((ROWS, 12), np.float32)
    logits = trained(key_network, key_network.KeyReader, keys.WEIGHTS)(torch.tensor(found[None]))
    assert np.allclose(keys.key_odds(found), logits[0], atol=1e-3)


def test_analyze_names_a_bands_chords_roles_and_feel(client):
    (take,) = in_python_and_over_osc(client, "analyze", Clip(beat(), others=[bass(), chords()]))
    assert (take.details["chords"], take.details["roles"]) == ("C | Am | F | G", "drums bass chords")
    assert (take.key, take.label) == (Key(0), "4 bars, drums")
    assert take.details["feel"] == "backbeat, straight eighths, quantised, one velocity"


def test_analyze_hears_swing_in_drums_alone():
    hats = [Note(42, eighth * 480 + late, 60, 90 - late // 10) for eighth in range(16) for late in (0, 288)]
    (take,) = motifbridge.analyze(Clip([*hats, *(Note(36, 960 * n, 60) for n in range(8))]), drums=True)
    assert take.details["feel"] == "four on the floor, sixteenths swung 60%, quantised, velocities 62-90"
    assert "chords" not in take.details


def test_a_long_clips_chords_fit_one_datagram():
    details = motifbridge.analyze(Clip(held("Dm9 G13 Cmaj9 A7b9 " * 200)))[0].details
    assert len(details["chords"]) < 3700 and details["chords"].endswith(" more")
