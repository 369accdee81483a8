import pytest

from motifbridge import MotifbridgeError
from motifbridge_models.decoding.takes import check_size, distinct_takes, note_f1
from motifbridge_models.music.take import Ask

TUNE = frozenset(range(100))


def changed(count, first=1000):
    return frozenset([*range(count, 100), *range(first, first + count)])


def takes_from(possible, takes, seed=0, **rules):
    def write(seeds):
        return [possible[seed % len(possible)] for seed in seeds]

    return distinct_takes(Ask(takes=takes, seed=seed), write, lambda notes: notes, note_f1, **rules)


def test_many_takes_are_written_a_few_at_a_time():
    batches = []
    takes = distinct_takes(Ask(takes=128, seed=3), lambda seeds: batches.append(len(seeds)) or seeds, int)
    assert batches == [16] * 8 and len(set(takes)) == 128 and all(seed == result for seed, result in takes)


def test_twins_are_refused():
    far = [changed(50), changed(50, 2000)]
    assert {notes for _, notes in takes_from([TUNE, changed(2), changed(10), *far], 3)} == {TUNE, *far}


def test_without_room_the_least_alike_come_and_then_repeats():
    takes = takes_from([TUNE, changed(1), changed(8)], 4)
    assert [notes for _, notes in takes] == [TUNE, changed(8), changed(1), TUNE]


def test_what_was_there_comes_only_if_nothing_else_can_and_a_seed_still_recalls_its_take():
    possible = [TUNE, TUNE, changed(3)]
    takes = takes_from(possible, 2, was=TUNE)
    assert [notes for _, notes in takes] == [changed(3)] * 2
    assert takes_from(possible, 1, seed=takes[0][0], was=TUNE) == takes[:1]
    assert takes_from([TUNE], 2, was=TUNE) == [(0, TUNE)] * 2


def test_takes_that_would_fill_the_memory_are_refused_but_one_never_is():
    check_size(Ask(takes=128), 256 * 3840)
    check_size(Ask(takes=1), 8000 * 3840, parts=64)
    with pytest.raises(MotifbridgeError, match="the limit is 32"):
        check_size(Ask(takes=128), 256 * 3840, parts=4)


def test_a_long_take_that_cannot_differ_is_not_tried_again_and_again():
    fixed, asked = frozenset(range(500)), []
    takes = distinct_takes(Ask(), lambda seeds: asked.extend(seeds) or [fixed] * len(seeds), frozenset, note_f1, fixed)
    assert (takes, len(asked)) == ([(0, fixed)], 3)
