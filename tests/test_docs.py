"""The manual's examples run, its links lead somewhere, and its generated page is current."""

import re
import shlex
import subprocess
from pathlib import Path

import pytest

from motifbridge import reference
from motifbridge.cli.main import main
from motifbridge.examples import MOTIF, PIANO
from tests.support.jack import need, wait_until

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("models/**/MODEL_CARD.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    PIANO.write("song.mid")
    MOTIF.write("hook.mid")


@pytest.mark.parametrize("page", ["README.md", "docs/usage.md", "docs/walkthrough.md"])
def test_commands_on_files(page, files, capsys):
    lines = [line for block in blocks(page, "sh") for line in block.splitlines()]
    commands = [
        shlex.split(line, comments=True)[1:] for line in lines if re.match("motifbridge (?!serve|install)", line)
    ]
    assert commands
    for command in commands:
        main(command)
        assert capsys.readouterr().out


@pytest.mark.parametrize("page", ["docs/usage.md", "docs/other-hosts.md"])
def test_python(page, files, server, capsys):
    for block in blocks(page, "python"):
        exec(block.replace("9470", str(server.port)), {})
    assert capsys.readouterr().out


def test_oscsend(server):
    need("oscsend")
    (block,) = blocks("docs/other-hosts.md", "sh")
    subprocess.run(["sh", "-ec", block.replace("9470", str(server.port))], check=True)
    wait_until(lambda: any("/vary 'a1': 1 take" in line for line in server.log))


def test_the_reference_is_current():
    assert (ROOT / "docs/reference.md").read_text(encoding="utf-8") == reference.page()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: f"{page.parent.name}/{page.name}")
def test_links(page):
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
