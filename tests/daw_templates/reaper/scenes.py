"""Projects to start from, and what the Python client says should come of them."""

from random import Random

import pytest

from motifbridge_models.music.clip import Clip
from motifbridge_models.music.note import Note
from motifbridge_models.music.track import Track

BAR = 3840
SEED = 7

both_luas = pytest.mark.parametrize("lua", ["lua53", "lua54"])


def tune(quarters):
    """Eighths in C major, too irregular for a take to repeat; the last ends exactly at the end."""
    random = Random(1)
    pitches = (60, 62, 64, 65, 67, 69, 72)
    return [Note(random.choice(pitches), 480 * n, 480, random.randrange(50, 110)) for n in range(round(2 * quarters))]


def selected_item(reaper, start=0, finish=16, notes=None, name="Keys", **options):
    item = reaper.project.add_track(name).add_item(
        start, finish, tune(finish - start) if notes is None else notes, **options
    )
    item.selected = item.track.selected = True
    return item


def prepare(reaper, operation="inpaint", takes=1, **fields):
    """Opens the panel, and sets it up as a user would."""
    if not reaper.window:
        reaper.open_panel()
    reaper.click(operation)
    for name, value in ({"seed": SEED, "takes": takes} | fields).items():
        reaper.enter(name, value)


def finish(reaper):
    reaper.until(lambda: "Working on" not in reaper.text)


def generate(reaper, operation="inpaint", takes=1, **fields):
    prepare(reaper, operation, takes, **fields)
    reaper.click("Generate")
    finish(reaper)


def placed(notes, origin_qn):
    """As Take.heard() lists them."""
    moved = [(pitch, start + round(960 * origin_qn), duration, velocity) for pitch, start, duration, velocity in notes]
    return sorted(moved, key=lambda note: (note[1], note))


def expected(
    client, operation, notes, *, length, others=(), meter="4/4", tempo=120, drums=False, name="Keys", **values
):
    clip = Clip(Track(tuple(notes), name=name), others=others, meter=meter, length=length, tempo=tempo, drums=drums)
    return client.request(operation, clip, **{"seed": SEED} | values).takes


def show_take(reaper, number):
    """A number may also be a bar's or a field's, so look along the row of takes."""
    row = reaper.mark("Original").y
    reaper.click(str(number), [mark.y for mark in reaper.frame if mark.text == str(number)].index(row))
