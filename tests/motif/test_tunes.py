from statistics import fmean

import pytest

from motifbridge import Clip, Key
from motifbridge_models.motif.request import MelodyRequest
from motifbridge_models.music.line import is_monophonic
from motifbridge_models.music.progression import parse_progression
from motifbridge_models.music.take import Ask
from motifbridge_models.operations.tunes import section_tunes
from motifbridge_models.runtime.runners import Runners
from tests.support.music import BAR

RUNNERS = Runners()
_LINE = ((64, 0, 1), (67, 1, 1), (69, 2, 2), (67, 4, 2), (64, 6, 2), (65, 8, 2), (64, 10, 1), (62, 11, 1), (60, 12, 3))
HOOK = Clip([(pitch, 480 * start, 480 * length) for pitch, start, length in _LINE])


def tunes(section, chords, bars=8, hook=HOOK, seeds=range(6), **ask):
    request = MelodyRequest(Ask(**ask), Key(0), parse_progression(chords, hook.meter, 1, bars), bars)
    return [tune.notes for tune in section_tunes(RUNNERS, hook, section, request, seeds)]


def opening(notes):
    return {note[:2] for note in notes if note.start < 2 * BAR}


def test_a_verse_opens_with_the_hook_and_a_chorus_lifts_with_a_tune_of_its_own():
    verses, choruses = tunes("verse", "C F Am G"), tunes("chorus", "F G C Am")
    for verse, chorus in zip(verses, choruses, strict=True):
        assert opening(verse) == opening(HOOK.notes)
        assert len(opening(chorus) & opening(verse)) <= 3
        assert fmean(note.pitch for note in chorus) > fmean(note.pitch for note in verse) + 1.5
    assert len({frozenset(opening(chorus)) for chorus in choruses}) >= 4
    assert tunes("chorus", "F G C Am", seeds=[3]) == [choruses[3]]


@pytest.mark.parametrize("section", ["verse", "chorus", "bridge"])
@pytest.mark.parametrize("bars", [1, 2, 3, 5, 16])
def test_any_length_keeps_the_rules(section, bars):
    late = Clip([note._replace(start=note.start + 2 * BAR) for note in HOOK.notes])
    for notes in tunes(section, "G", bars, late, range(2), key=Key(0), low=72, high=86):
        assert is_monophonic(notes) and 0 <= notes[0].start < BAR and (bars - 1) * BAR < notes[-1].end <= bars * BAR
        assert all(72 <= note.pitch <= 86 and note.pitch % 12 in Key(0).pitch_classes for note in notes)
        assert not any(note.pitch % 12 == 0 and note.start % 1920 == 0 for note in notes)
