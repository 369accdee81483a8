"""The `analyze` operation."""

from itertools import accumulate, pairwise

from ..harmony.keys import read_key
from ..harmony.reading import clip_bar_lines, read_chords
from ..motif.labeller import SCANNED_BARS, cut, described, variants_after
from ..music.clip import Clip
from ..music.encoded import encode
from ..music.errors import MotifbridgeError
from ..music.grid import bar_steps
from ..music.key import Key
from ..music.line import top_line
from ..music.phrases import phrase_ends
from ..music.progression import progression_text
from ..music.take import Ask, Take
from ..runtime.runners import Runners
from .groove_words import feel_in_words

_LISTED = 120  # entries in a list, so that the answer fits one datagram
_CHORD_CHARACTERS = 3600  # likewise; some 300 bars


def analyze(runners: Runners, clip: Clip, ask: Ask) -> list[Take]:
    """One take that replaces nothing. Its details hold the findings.

    The key and the chords are those of all the parts together. The feel, phrases and motifs are those of part 0.
    """
    if not any(clip.parts):
        raise MotifbridgeError("the clip has no notes to analyze")
    key, progression = ask.key or read_key(clip), read_chords(clip)
    label, details = [_counted(clip.bars, "bar"), *["drums"] * clip.drums], {}
    runners.checkpoint()
    if progression:
        bars = progression_text(progression, clip.meter, 1, max(clip.bars, 1), key).split(" | ")
        fitting = sum(length <= _CHORD_CHARACTERS for length in accumulate(len(bar) + 3 for bar in bars))
        details["chords"] = _listed(bars, " | ", fitting)
    if clip.notes:
        details["feel"] = feel_in_words(clip.tracks[0].array, clip.meter, clip_bar_lines(clip), clip.drums)
    if clip.notes and not clip.drums:
        form, counts = _form(runners, clip)
        label, details = [*label, *counts], details | form
    base = clip.changed(progression=progression)
    return [Take(base, {}, 0, clip.length, (), ask.seed, key or Key(0), ", ".join(label), details)]


def _form(runners: Runners, clip: Clip) -> tuple[dict[str, str], list[str]]:
    """Its phrases, motifs and variants: where they are, and how many."""
    bar_lines = bar_steps(clip.meter, max(clip.bars, 1))
    phrases = list(pairwise([0, *phrase_ends(encode(clip.notes, clip.meter), bar_lines)]))
    runners.checkpoint()
    line = encode(top_line(clip.notes, clip.meter), clip.meter)
    runners.checkpoint()

    found: dict[int, str] = {}
    motifs: list[int] = []
    for first, last in phrases:  # as in the data set, a motif opens a phrase, unless a variant does
        bar = next((bar for bar in range(first, last) if len(cut(line, bar_lines, bar, 1)) >= 2), None)
        if bar is None or bar in found:
            continue
        scanned = variants_after(line, bar_lines[: bar + SCANNED_BARS + 1], bar, 1)
        variants = {other: kind for other, kind in scanned if other not in found}
        if variants or not motifs:
            motifs.append(bar + 1)
            of_which = f" of {bar + 1}" * (len(motifs) > 1)
            found |= {bar: "motif"} | {other: kind + of_which for other, kind in variants.items()}

    details = {
        "phrases": _listed([f"{first + 1}-{last}" for first, last in phrases], " "),
        "motifs": _listed(list(map(str, motifs)), " "),
        "variants": _listed([described([(bar + 1, kind)], 1) for bar, kind in sorted(found.items())], ", "),
    }
    return details, [_counted(len(phrases), "phrase"), f"{len(found) - len(motifs)} variants"]


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def _listed(entries: list[str], separator: str, most: int = _LISTED) -> str:
    return separator.join(entries[:most] + [f"and {len(entries) - most} more"] * (len(entries) > most))
