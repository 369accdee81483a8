"""The built file: its container, its script's syntax, and every box and cord."""

import os
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import pytest

from motifbridge.daw_templates.live import build
from motifbridge.daw_templates.live.build import files
from motifbridge.daw_templates.live.controls import VIEWS
from motifbridge.operations import COMMON, OPERATIONS
from motifbridge.parameters import Parameter
from tests.daw_templates.live.amxd import built, read
from tests.daw_templates.live.picture import lines_of, page, parameter, width_of
from tests.support.jack import need

# Inlets and outlets, from Max's reference.
PORTS = {
    "midiin": (1, 1),
    "midiout": (1, 0),
    "deferlow": (1, 1),
    "js": (1, 4),
    "udpreceive": (1, 1),
    "udpsend": (1, 0),
    "route": (4, 4),
    "prepend": (1, 1),
    "t": (1, 2),
    "pattr": (1, 3),
    "thispatcher": (1, 2),
    "live.thisdevice": (1, 3),
    "live.text": (1, 2),
    "live.tab": (1, 3),
    "live.menu": (1, 3),
    "live.numbox": (1, 2),
    "live.comment": (1, 0),
    "lcd": (1, 4),
    "umenu": (1, 3),
    "textedit": (1, 4),
}
CONTROLS = ("live.text", "live.tab", "live.menu", "live.numbox", "textedit", "umenu")


def kind(box):
    return box["text"].split()[0] if box["maxclass"] == "newobj" else box["maxclass"]


def name(box):
    return box["text"] if box["maxclass"] == "newobj" else box["varname"]


def is_es5(script):
    need("acorn")
    return not subprocess.run(["acorn", "--ecma5", "--silent"], input=script.encode(), capture_output=True).returncode


def test_the_container_is_a_frozen_midi_effect():
    frozen = built()
    assert list(files()) == ["Presets/MIDI Effects/Max MIDI Effect/Motifbridge.amxd"]
    assert (frozen.kind, frozen.meta, frozen.patcher["project"]["amxdtype"]) == (b"mmmm", 7, 1835887981)
    assert [(e["type"], e["flag"], e["vers"]) for e in frozen.entries] == [("JSON", 17, 0), ("TEXT", 0, 0)]
    assert frozen.entries[0]["fnam"] == "Motifbridge.amxd"
    assert [each["name"] for each in frozen.patcher["dependency_cache"]] == list(frozen.scripts)
    assert frozen.patcher["is_mpe"] == frozen.patcher["openinpresentation"] == 1


def test_another_process_builds_the_same_bytes():
    code = (
        "import sys; from motifbridge.daw_templates.live.build import files; sys.stdout.buffer.write(*files().values())"
    )
    other = subprocess.run([sys.executable, "-c", code], capture_output=True, env=os.environ | {"PYTHONHASHSEED": "1"})
    assert [other.stdout] == list(files().values())


def test_the_script_is_es5():
    (script,) = built().scripts.values()
    assert is_es5(script)
    assert not is_es5(script + "\nvar f = () => 1;")


def test_every_object_is_known_and_has_its_ports():
    boxes = built().boxes
    assert len({box["id"] for box in boxes}) == len(boxes)
    assert max(Counter(box["varname"] for box in boxes if "varname" in box).values()) == 1
    for box in boxes:
        assert (box["numinlets"], box["numoutlets"]) == PORTS[kind(box)], box
        assert len(box.get("outlettype", [])) == box["numoutlets"]
        assert (box["maxclass"] == "newobj") != bool(box.get("presentation"))


def test_every_cord_is_one_that_is_meant():
    frozen = built(9123)
    boxes, (script,) = {box["id"]: box for box in frozen.boxes}, frozen.scripts
    lines = [each["patchline"] for each in frozen.patcher["lines"]]
    assert {line["destination"][1] for line in lines} == {0}
    cords = [(name(boxes[c["source"][0]]), c["source"][1], name(boxes[c["destination"][0]])) for c in lines]

    js, route = f"js {script}", "route message counter server"
    meant = [
        ("midiin", 0, "midiout"),
        ("live.thisdevice", 0, "deferlow"),
        ("udpreceive 29470", 0, "prepend osc"),
        ("prepend osc", 0, "deferlow"),
        ("t l b", 0, "deferlow"),
        ("deferlow", 0, js),
        *((js, n, to) for n, to in enumerate(["udpsend 127.0.0.1 9123", "udpreceive 29470", route, "thispatcher"])),
        *((route, n, to) for n, to in enumerate(route.split()[1:])),
    ]
    for box in (box for box in frozen.boxes if kind(box) in CONTROLS):
        word, onward = ("press", "t l b") if box.get("mode") == 0 else ("control", "deferlow")
        meant += [(name(box), 0, f"prepend {word} {name(box)}"), (f"prepend {word} {name(box)}", 0, onward)]
        if kind(box) == "textedit":
            meant += [("t l b", 1, name(box))]
        if kind(box) in ("textedit", "umenu"):  # not bound to its pattr, which may then not restore it
            saved = f"prepend saved {name(box)}"
            meant += [(f"pattr {name(box)}_saved", 0, saved), (saved, 0, "deferlow")]
    assert sorted(cords) == sorted(meant)


def test_every_control_is_explained_and_is_saved_under_its_own_name():
    frozen = built()
    saved = {box["id"]: parameter(box) for box in frozen.boxes if parameter(box)}
    names = {id: [p["parameter_longname"], p["parameter_shortname"], 0] for id, p in saved.items()}
    assert frozen.patcher["parameters"] == names
    assert len({long for long, _, _ in names.values()}) == len({short for _, short, _ in names.values()}) == len(names)
    for box in frozen.boxes:
        value = parameter(box)
        assert box.get("annotation") or kind(box) not in CONTROLS
        if kind(box) == "pattr":
            assert (value["parameter_type"], box["saved_object_attributes"]["parameter_enable"]) == (3, 1)
        elif kind(box) in CONTROLS and kind(box) not in ("textedit", "umenu"):
            needs_no_mapping = name(box) in [f"takes_{n}" for n in ("original", "keep", "copy", "audition", "cancel")]
            assert (box["parameter_enable"], value.get("parameter_invisible")) == (1, 2 if needs_no_mapping else None)
            assert value.get("parameter_mmin", 0) <= value["parameter_initial"][0] <= value["parameter_mmax"]
            if value["parameter_type"] == 2:
                assert len(set(value["parameter_enum"])) == value["parameter_mmax"] + 1 <= 256


@pytest.mark.parametrize("operation", OPERATIONS)
def test_every_parameter_has_a_control_on_its_page(operation):
    shown = {box["varname"] for box in page(built(), operation, "More")}
    assert {f"{operation}_{p.name}" for p in OPERATIONS[operation].own if p.name != "parts"} <= shown
    lacking = {p.name for p in COMMON if f"common_{p.name}" not in shown and p not in OPERATIONS[operation].unused}
    assert lacking <= {"length", "meter", "tempo", "play"}


def check_layout(frozen, operation, view):
    boxes = page(frozen, operation, view)
    labels = [box["text"] for box in boxes if "text" in box]
    assert len(set(labels)) == len(labels)
    for box in boxes:
        x, y, width, height = box["presentation_rect"]
        assert all(isinstance(value, int) for value in (x, y, width, height))
        assert 0 <= x < x + width and 0 <= y < y + height <= 169
        assert view != "Simple" or x + width <= frozen.patcher["devicewidth"] <= 600
        items = parameter(box).get("parameter_enum", [])
        if kind(box) == "live.comment":
            assert len(lines_of(box["text"], width - 4)) * 11.5 <= height, box["varname"]
        else:
            room = {"live.tab": width / len(items or [0]), "live.menu": width - 12}.get(kind(box), width)
            assert max(map(width_of, [box.get("text", ""), *items])) <= room - 2, box["varname"]
    for first, second in combinations(boxes, 2):
        (x, y, w, h), (x2, y2, w2, h2) = first["presentation_rect"], second["presentation_rect"]
        assert x + w <= x2 or x2 + w2 <= x or y + h <= y2 or y2 + h2 <= y, (first["varname"], second["varname"])


@pytest.mark.parametrize("operation", OPERATIONS)
def test_nothing_overlaps_or_is_cut_off(operation):
    for view in VIEWS:
        check_layout(built(), operation, view)


def test_new_parameters_get_controls_and_room(monkeypatch):
    kinds = ["int", "float", "flag", "text", "pitch"] * 3
    added = tuple(Parameter(f"new{n}", kind, "New", high=9) for n, kind in enumerate(kinds))
    before = built()
    monkeypatch.setitem(OPERATIONS, "vary", replace(OPERATIONS["vary"], own=(*OPERATIONS["vary"].own, *added)))
    frozen = read(*files().values())
    assert {f"vary_{p.name}" for p in added} <= {box["varname"] for box in page(frozen, "vary", "More")}
    assert frozen.scripts.keys() != before.scripts.keys()
    check_layout(frozen, "vary", "More")


def test_the_script_is_joined_from_every_source():
    (script,) = built().scripts.values()
    sources = list(Path(build.__file__).with_name("script").glob("*.js"))
    assert sources and all(source.read_text() in script for source in sources)
