"""The Python functions' signatures, as an editor and a type checker see them."""

import ast
import inspect
import os
import subprocess
import sys
from pathlib import Path

import motifbridge
from motifbridge import api_stub
from motifbridge.operations import OPERATIONS

ROOT = Path(__file__).parents[1]
STUB = Path(motifbridge.__file__).with_name("api.pyi")

PROGRAM = """
import motifbridge
from motifbridge import Clip, Key

takes = motifbridge.arrange(Clip(), add=["bass", "drums"], key=Key(0), low="C2", fill=1, energy=1)
motifbridge.compose("a calm waltz", bars=8)[0].clip.write("take.mid")
motifbridge.inpaint(takes[0].clip, gap=5, lock=[3, 4], keep="rhythm", parts=[0, 2])
motifbridge.arrange(gener="funk")  # wrong
motifbridge.vary(Clip(), type="inversoin")  # wrong
motifbridge.develop(Clip(), bars="eight")  # wrong
motifbridge.develop()  # wrong
"""


def test_the_stub_is_current():
    assert STUB.read_text(encoding="utf-8") == api_stub.stub(), api_stub.__doc__


def test_the_stub_declares_each_function_as_it_runs():
    declared = {node.name: node.args for node in ast.parse(STUB.read_bytes()).body if isinstance(node, ast.FunctionDef)}
    assert declared.keys() == OPERATIONS.keys() <= set(motifbridge.__all__)
    for name, args in declared.items():
        _, *keywords = inspect.signature(getattr(motifbridge, name)).parameters.values()
        defaults = map(ast.literal_eval, args.kw_defaults)
        assert [(p.name, p.default) for p in keywords] == list(
            zip([a.arg for a in args.kwonlyargs], defaults, strict=True)
        )


def test_mypy_refuses_the_wrong_calls_and_no_others(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)
    # Only the package's front is followed, since the models behind it would take mypy half a minute.
    (tmp_path / "mypy.ini").write_text(
        "[mypy]\nfollow_imports = silent\n[mypy-motifbridge.python_door,numpy.*]\n"
        "follow_imports = skip\nfollow_imports_for_stubs = True\n"
    )
    paths = {"MYPYPATH": os.pathsep.join(str(ROOT / folder) for folder in ("bridge", "models"))}
    command = [sys.executable, "-m", "mypy", "program.py"]
    said = subprocess.run(command, cwd=tmp_path, env=os.environ | paths, capture_output=True, text=True).stdout
    refused = {int(line.split(":")[1]) for line in said.splitlines() if ": error:" in line}
    assert refused == {number for number, line in enumerate(PROGRAM.splitlines(), 1) if "# wrong" in line}, said
