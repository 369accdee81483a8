"""The `analyze` operation."""

from itertools import pairwise

from ..motif.labeller import SCANNED_BARS, cut, described, variants_after
from ..music.clip import Clip
from ..music.encoded import encode
from ..music.errors import MotifbridgeError
from ..music.grid import bar_steps
from ..music.key import Key
from ..music.line import top_line
from ..music.phrases import phrase_ends
from ..music.take import Ask, Take
from ..runtime.runner import Runners

_LISTED = 120  # entries in a list, so that the answer fits one datagram


def analyze(runners: Runners, clip: Clip, ask: Ask) -> list[Take]:
    """One take that replaces nothing. Its details hold the findings."""
    clip.refuse_drums("analyze")
    if not clip.notes:
        raise MotifbridgeError("the clip has no notes to analyze")
    bar_lines = bar_steps(clip.meter, max(clip.bars, 1))
    phrases = list(pairwise([0, *phrase_ends(encode(clip.notes, clip.meter), bar_lines)]))
    line = encode(top_line(clip.notes, clip.meter), clip.meter)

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
    key = ask.key or Key.detect(note for part in clip.parts for note in part)
    label = f"{clip.bars} bars, {len(phrases)} phrase{'s' * (len(phrases) > 1)}, {len(found) - len(motifs)} variants"
    return [Take(clip, {}, 0, clip.length, (), ask.seed, key, label, details)]


def _listed(entries: list[str], separator: str) -> str:
    return separator.join(entries[:_LISTED] + [f"and {len(entries) - _LISTED} more"] * (len(entries) > _LISTED))
