import zipfile

from motifbridge import Note
from motifbridge.examples import MELODY
from motifbridge_models.training.corpora.catalogue import load
from motifbridge_models.training.corpora.pop909 import pop909_split
from motifbridge_models.training.corpora.song import split_of
from tests.support.corpora import NAMES, NUMBERS, SPLITS, musicxml, thrice, write_corpora

TIE = '<tie type="start"/>'


def test_pop909_lands_on_its_annotated_beats_and_its_archives_share_a_split(tmp_path):
    write_corpora(tmp_path)
    for number, split in zip(NUMBERS, SPLITS, strict=True):
        (played,), (labelled,) = load(tmp_path, "pop909", split), load(tmp_path, "pop909-structure", split)
        assert played.name == labelled.name == number
        assert (
            [n[:3] for n in played.clip.notes]
            == [n[:3] for n in labelled.clip.notes]
            == [n[:3] for n in thrice(MELODY.notes)]
        )
    assert ([span[:2] for span in played.chords], played.clip.tempo) == ([(0, 3840), (3840, 7680)], 100)
    assert labelled.phrases[:2] == (range(1, 9), range(9, 17))


def test_the_reserved_songs_are_never_trained_or_tuned_on():
    assert {pop909_split(f"{number:03}") for number in range(25, 910, 25)} == {"test"}


def test_a_compressed_score_with_a_pickup_ties_a_slur_and_a_split_bar(tmp_path):
    measures = [
        [("G4", 4, TIE)],
        [("G4", 4), ("A4", 8, TIE), ("C5", 8, "<chord/>")],
        [("B4", 8)],
        [("D5", 0, "<grace/>"), (None, 4)],
        [("C5", 12)],
    ]
    (tmp_path / "openscore-lieder").mkdir()
    with zipfile.ZipFile(tmp_path / "openscore-lieder" / f"{NAMES[0]}.mxl", "w") as archive:
        archive.writestr(
            "META-INF/container.xml", '<container><rootfiles><rootfile full-path="a.xml"/></rootfiles></container>'
        )
        archive.writestr("a.xml", musicxml(measures, "3/4"))
    (song,) = load(tmp_path, "openscore-lieder", "train")
    assert str(song.clip.meter) == "3/4"
    assert song.clip.notes == (
        Note(67, -960, 1920),
        Note(69, 960, 1920),
        Note(72, 960, 1920),
        Note(71, 2880, 1920),
        Note(72, 5760, 2880),
    )


def test_the_anthologys_meter_comes_from_its_bar_lines(tmp_path):
    (song,) = load(write_corpora(tmp_path), "unclear-chinese-anthology", "test")
    assert (str(song.clip.meter), song.clip.bars) == ("2/4", 16)


def test_kern(tmp_path):
    (folder := tmp_path / "tavern" / "Mozart" / "K1" / "Krn").mkdir(parents=True)
    (folder / "a.krn").write_text("**kern\n*staff1\n*clefG2\n*k[]\n*M2/4\n=1\n4c\n4d\n=2\n2e\n=3\n2g\n==\n*-\n")
    (song,) = load(tmp_path, "tavern", split_of("K1"))
    assert [note[:3] for note in song.clip.notes] == [(60, 0, 960), (62, 960, 960), (64, 1920, 1920), (67, 3840, 1920)]
