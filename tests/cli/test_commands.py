import subprocess
import sys
import wave

import pytest

import motifbridge
from motifbridge import Clip
from motifbridge.cli.main import main
from motifbridge.examples import EXAMPLES, MELODY, PIANO
from motifbridge.operations import OPERATIONS
from motifbridge.osc.client import Client


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    PIANO.write("song.mid")
    return tmp_path


def test_the_demo_has_every_operation():
    assert [example.operation for example in EXAMPLES] == list(OPERATIONS)


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.operation)
def test_every_door_gives_the_same_takes(example, server, folder, capsys):
    name, parameters = example.operation, example.parameters | {"seed": 3, "takes": 1}
    example.clip.write("in.mid")
    (take,) = getattr(motifbridge, name)(example.clip, **parameters)
    for udp in (False, True):
        with Client(port=server.port, udp=udp) as client:
            (answered,) = client.request(name, example.clip, **parameters).takes
        assert (answered.clip, answered.spans, answered.label) == (take.clip, take.spans, take.label)
    main(
        [
            name,
            *["in.mid"] * (example.clip != Clip()),  # even an empty file's meter wins over a prompt's
            "-o",
            "out.mid",
            *(str(word) for key, value in parameters.items() for word in (f"--{key}", value)),
        ]
    )
    assert take.label in capsys.readouterr().out
    if take.parts:
        written = Clip.read("out.mid")
        assert (written.parts, written.meter) == (take.clip.parts, take.clip.meter)


def test_takes_get_new_names_and_no_file_is_replaced_unasked(folder):
    before = (folder / "song.mid").read_bytes()
    for _ in range(2):
        main(["inpaint", "--gap", "5-6", "--takes", "2", "--ending", "song.mid", "--key", "A minor", "-o", "takes/"])
    assert sorted(path.name for path in (folder / "takes").iterdir()) == [f"song-inpaint-{n}.mid" for n in (1, 2, 3, 4)]
    with pytest.raises(SystemExit, match="mid exists"):
        main(["inpaint", "song.mid", "--gap", "5", "-o", "song.mid"])
    assert (folder / "song.mid").read_bytes() == before
    main(["inpaint", "song.mid", "--gap", "5", "-o", "song.mid", "--overwrite", "--low", "90"])
    assert (folder / "song.mid").read_bytes() != before


def test_it_says_which_track_it_chose_and_takes_another(capsys):
    Clip(MELODY.notes, others=[[(40, 3840 * bar, 3840) for bar in range(8)]]).write("two.mid")
    main(["inpaint", "two.mid", "--gap", "5", "--track", "2", "-o", "out.mid"])
    assert "track 2 of 1 'Part 1' (melody), 2 'Part 2' (bass)" in capsys.readouterr().out
    assert Clip.read("out.mid").notes == MELODY.notes


def test_a_topline_over_a_file_is_a_new_track():
    main(["compose", "song.mid", "--prompt", "wistful", "-o", "out.mid"])
    piano, topline = Clip.read("out.mid", "all").parts
    assert (piano, topline[-1].end) == (PIANO.notes, PIANO.length)


def test_a_picture_and_a_preview(folder):
    main(["compose", "calm, 2 bars, 120 bpm", "--plot", "--wav"])
    assert (folder / "takes/compose-1.png").read_bytes().startswith(b"\x89PNG")
    with wave.open("takes/compose-1.wav") as sound:
        assert sound.getnframes() / sound.getframerate() == 4.5
        assert len(set(sound.readframes(9000))) > 100


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["vary", "missing.mid"], "missing.mid: No such file"),
        (["extend", "song.mid", "--bars", "x"], "bars is 'x'"),
        (["extend", "song.mid", "-o", "song.mid/takes"], "cannot make the folder"),
    ],
)
def test_a_fault_is_one_line(arguments, cause):
    with pytest.raises(SystemExit, match=cause):
        main(arguments)


def test_help_and_a_one_off_command_import_no_more_than_they_need():
    report = "atexit.register(lambda: print({'numpy', 'torch'} & set(sys.modules)))"
    script = f"import sys, atexit; {report}; import motifbridge.__main__"
    motifbridge.extend(PIANO)  # exports the graphs, if this is the first use
    for arguments, modules in ((["--help"], "set()"), (["extend", "song.mid", "--device", "cpu"], "{'numpy'}")):
        output = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, text=True, check=True)
        assert output.stdout.splitlines()[-1] == modules
