"""The picture, the terminal roll and the sound tell the parts apart."""

import io

import numpy as np
import pytest
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from rich.console import Console

from motifbridge import Clip, Note
from motifbridge.preview import picture, terminal
from motifbridge.preview.lanes import COLOURS
from motifbridge.preview.sound import render
from motifbridge.preview.voices import RATE
from motifbridge_models.music.key import Key
from motifbridge_models.music.progression import parse_progression
from motifbridge_models.music.section import Section
from motifbridge_models.music.take import Take
from motifbridge_models.music.track import Track
from tests.support.music import BAR, tune


@pytest.fixture
def take():
    """The user's tune, with a new bass and new drums."""
    base = Clip.of([Track(tune(2).notes, "melody", name="$歌$"), Track(role="bass"), Track(role="drums")])
    base = base.changed(
        sections=(Section("verse", 0, 2 * BAR),), progression=parse_progression("Am F", base.meter, 1, 2)
    )
    parts = {1: (Note(33, 0, BAR), Note(29, BAR, BAR)), 2: (Note(36, 0, 60), Note(38, 960, 60))}
    return Take(base, parts, 0, 2 * BAR, ((0, 2 * BAR),), 1, Key(0), "arrange")


def test_the_picture_has_a_lane_for_each_role_and_colours_only_new_notes(take):
    picture.draw(figure := Figure(), take)
    captions, *lanes = figure.axes
    assert [lane.get_ylabel().split()[0] for lane in lanes] == ["melody", "bass", "drums"]
    colours = [to_hex(lane.collections[0].get_edgecolor()[0]) for lane in lanes]
    assert colours[0] not in COLOURS.values() and colours[1:] == [COLOURS["bass"], COLOURS["drums"]]
    assert [label.get_text() for label in lanes[2].get_yticklabels()] == ["kick", "snare"]
    assert {text.get_text() for text in captions.texts} == {"verse", "Am", "F"}
    assert picture.png(take).startswith(b"\x89PNG")


def test_a_take_with_no_notes_is_drawn():
    empty = Take(Clip(), {}, 0, 0, (), 1, Key(0), "nothing")
    assert picture.png(empty).startswith(b"\x89PNG")


@pytest.mark.parametrize("width", [14, 80])
def test_the_terminal_names_the_lanes_and_fits_its_width(take, width):
    terminal.draw(Console(file=(text := io.StringIO()), width=width), take)
    tune_lane, others = text.getvalue().split("bass\n")
    assert "-" in tune_lane and "#" not in tune_lane
    assert "kick #" in others and "-" not in others
    assert max(map(len, text.getvalue().splitlines())) <= width


def sound_of(role, pitch, duration=120, **track):
    return render(Clip.of([Track((Note(pitch, 0, duration, 100),), role, **track)], length=2 * BAR))


def centre_hertz(sound):
    power = np.abs(np.fft.rfft(sound)) ** 2
    return power @ np.fft.rfftfreq(len(sound), 1 / RATE) / power.sum()


def level_at(sound, seconds):
    return sound[int(seconds * RATE) :][: RATE // 10].std()


def test_drums_lie_where_their_instruments_do():
    kick, low_tom, high_tom, snare, hat, crash = (sound_of("drums", key) for key in (36, 43, 50, 38, 42, 49))
    centres = list(map(centre_hertz, (kick, low_tom, high_tom, snare, hat)))
    assert centres == sorted(centres) and centres[0] < 120 and centres[-1] > 7000
    assert level_at(hat, 0.3) == 0 < 0.1 * level_at(crash, 0) < level_at(crash, 0.6)


def test_closing_the_hat_stops_it():
    closed = render(Clip.of([Track((Note(46, 0, 60), Note(42, 240, 60)), "drums")]))
    assert level_at(closed, 0.3) == 0 < level_at(sound_of("drums", 46), 0.3)


def test_a_bass_is_deep_a_pad_sustains_and_a_piano_fades():
    assert centre_hertz(sound_of("bass", 33, 960)) < 110
    pad, piano = (sound_of("chords", 60, 2 * BAR, instrument=program) for program in (89, 0))
    assert level_at(pad, 3.5) > 0.4 * level_at(pad, 0.2) and level_at(piano, 3.5) < 0.2 * level_at(piano, 0.2)


def test_the_pedal_holds_a_note_until_it_lifts():
    pedalled = sound_of("chords", 60, pedal=((60, BAR),))
    assert level_at(sound_of("chords", 60), 1.5) == level_at(pedalled, 2.2) == 0 < level_at(pedalled, 1.5)
