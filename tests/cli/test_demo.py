"""The demo, from a wheel that is unpacked outside the checkout."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

from motifbridge import Clip
from motifbridge.operations import OPERATIONS
from tests.support.jack import running_jackd

ROOT = Path(__file__).parents[2]


def test_the_wheel_runs_the_demo_and_builds_the_templates(tmp_path):
    for name in ("bridge", "models", "daw_templates", "setup.cfg", "pyproject.toml", "README.md", "LICENSE"):
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, tmp_path / name)
    build = "from setuptools import build_meta; build_meta.build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=tmp_path, check=True, capture_output=True)
    zipfile.ZipFile(next((tmp_path / "dist").glob("*.whl"))).extractall(tmp_path / "site")
    (here := tmp_path / "here").mkdir()

    def run(*arguments):
        env = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
        return subprocess.run(
            [sys.executable, *arguments], cwd=here, env=env, capture_output=True, text=True, check=True
        ).stdout

    where = "import motifbridge.daw_templates as t, motifbridge_models.folk as f; print(t.__file__, f.__file__)"
    assert run("-c", where).count(str(tmp_path / "site")) == 2
    with running_jackd():
        shown = run("-m", "motifbridge", "demo")
    assert all(f"/{name} " in shown for name in OPERATIONS)
    assert "###" in shown
    assert "Playing the song on motifbridge:out" in shown
    assert [bool(Clip.read(path).notes) for path in (here / "motifbridge-demo").glob("*.mid")] == [True] * 10
    for daw in ("reaper", "live", "ardour"):
        (here / daw).mkdir()
        run("-m", "motifbridge", "install", daw, "--to", daw)
        assert any((here / daw).iterdir())
