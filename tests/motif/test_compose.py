import pytest

import motifbridge
from motifbridge import Key, MotifbridgeError
from motifbridge_models.training.emotion.descriptions import labelled, mood_words


def test_stated_rules_are_hard_and_the_reply_says_so():
    for take in motifbridge.compose("euphoric, in C# minor, 7/8, 5 bars, 90 bpm, C3 to C4", takes=6, seed=1):
        assert (str(take.key), str(take.clip.meter), take.clip.bars, take.clip.tempo) == ("C# minor", "7/8", 5, 90)
        assert all(48 <= n.pitch <= 60 and n.pitch % 12 in Key.parse("C# minor").pitch_classes for n in take.notes)
        assert take.details["understood"] == "bright and lively; C# minor, 7/8, 5 bars, 90 bpm, from C3, up to C4"


def test_parameters_win_over_the_prompt():
    (take,) = motifbridge.compose(
        "in C minor, 3/4, 5 bars, 90 bpm, below C4", key="D", meter="4/4", bars=3, tempo=100, low=72
    )
    assert (str(take.key), take.end, take.clip.tempo) == ("D major", 3 * 3840, 100)
    assert min(note.pitch for note in take.notes) >= 72


@pytest.mark.parametrize(
    ("prompt", "mode"),
    [
        ("happy", "major"),
        ("not happy", "minor"),
        ("not sad", "major"),
        ("chill lo-fi", "major"),
        ("悲伤", "minor"),
        ("不开心", "minor"),
        ("😭", "minor"),
    ],
)
def test_mood_chooses_the_mode(prompt, mode):
    (take,) = motifbridge.compose(prompt, seed=1)
    assert (take.key.mode, take.notes[-1].pitch % 12) == (mode, take.key.tonic)


def test_lively_is_denser_than_calm_and_a_seed_recalls_its_take():
    lively, calm = (motifbridge.compose(prompt, takes=4, seed=1) for prompt in ("epic anthem", "a sleepy lullaby"))
    assert min(len(take.notes) for take in lively) > max(len(take.notes) for take in calm)
    assert motifbridge.compose("epic anthem", seed=lively[3].seed)[0].notes == lively[3].notes


def test_chords_settle_the_scale():
    assert str(motifbridge.compose("sad", chords="F#m D A E")[0].key) == "F# minor"


@pytest.mark.parametrize("prompt", ["qwzx vbnk", "the", "?!"])
def test_nothing_understood_is_not_a_plain_success(prompt):
    (take,) = motifbridge.compose(prompt)
    assert "no mood" in take.label
    assert "nothing in the prompt" in take.details["note"]


def test_empty_and_long_prompts():
    assert motifbridge.compose("gloomy, " * 1250)[0].key.mode == "minor"
    for prompt, cause in (("  ", "empty"), ("x" * 10_001, "limit is 10000"), ("100 bars", "2 to 64")):
        with pytest.raises(MotifbridgeError, match=cause):
            motifbridge.compose(prompt)


def test_held_out_prompts_are_not_training_texts():
    training = {rated.text for rated in (*labelled("train"), *labelled("validation"), *mood_words())}
    assert len(labelled("test")) >= 100
    assert not training & {rated.text for rated in labelled("test")}


def test_a_song_keeps_its_meters_and_tempo_and_the_take_says_so():
    song = motifbridge.Clip(others=[[(48, 0, 9000), (55, 0, 9000)]], meter="4/4 5/4 4/4", tempo=104)
    (take,) = motifbridge.compose(song, prompt="sad waltz, 90 bpm", seed=1)
    assert (take.clip.meter, take.clip.tempo) == (song.meter, 104)
    assert take.details["ignored"] == "3/4 (the song's meter stays), 90 bpm (the song's tempo stays)"


def test_a_key_in_the_prompt_binds_and_one_from_the_mood_lets_the_chords_in():
    def tones(prompt):
        return {note.pitch % 12 for take in motifbridge.compose(prompt, takes=8, seed=1) for note in take.notes}

    assert 8 in tones("sad, over Am E7")
    assert tones("sad, in A minor, over Am E7") <= Key.parse("A minor").pitch_classes


@pytest.mark.parametrize("prompt", ["I V vi IV in D", "1-5-6-4 in D", "over D-A-Bm-G"])
def test_the_take_names_the_chords_that_the_prompt_gave(prompt):
    (take,) = motifbridge.compose(prompt, bars=4, seed=1)
    assert (str(take.key), take.details["chords"]) == ("D major", "D | A | Bm | G")
