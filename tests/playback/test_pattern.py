import pytest

from motifbridge import Clip, Key, Note, Take
from motifbridge.playback.pattern import Pattern
from motifbridge_models.music.track import Track

BAND = Clip().changed(tracks=tuple(Track(role=role) for role in ("melody", "counter", "drums", "bass")), length=3840)


@pytest.mark.parametrize(
    ("parts", "channel", "routes"),
    [
        ([0, 1], None, [(0, 1), (1, 1)]),
        ([2], None, [(0, 10)]),
        ([2], 3, [(0, 3)]),
        ([3], None, [(0, 1)]),
        ([0, 1, 2, 3], None, [(0, 1), (0, 2), (0, 10), (0, 3)]),
        ([0, 1, 2, 3], 9, [(0, 9), (0, 11), (0, 10), (0, 12)]),
    ],
)
def test_two_voices_get_a_port_each_and_a_band_a_channel_each(parts, channel, routes):
    take = Take(BAND, {part: (Note(60, part, 10),) for part in parts}, 0, 3840, ((0, 3840),), 0, Key(0), "")
    assert [(strike.port, strike.channel + 1) for strike in Pattern.of(take, channel=channel).strikes] == routes
