"""The model writes one role of a real band, in the company of the others, and that is compared with the real one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from ...music.clip import Clip
from ...music.track import Role
from ..copying import by_bar, copy_rule, note_f1
from .traits import Passage, f1
from .windows import BAR, Window

HEADER = ("Windows", "Told apart", "Note F1", "Copy rule", "Steadiness", "A semitone away", "Silent bars")
_FOLDS, _TREES = 5, 200

Writer = Callable[[Clip, range, int], Clip]  # a clip whose gap is empty, the gap's bars from 0, and a seed


@dataclass(frozen=True)
class Task:
    name: str
    bars: int
    gap: range


REFILL, CONTINUE, FROM_NOTHING = TASKS = (
    Task("Bars 9-10", 16, range(8, 10)),
    Task("Bars 9-16", 16, range(8, 16)),
    Task("Bars 1-8 from nothing", 8, range(8)),
)


def emptied(clip: Clip, gap: range) -> Clip:
    return clip.changed(parts=(tuple(n for n in clip.notes if n.start // BAR not in gap), *clip.parts[1:]))


def written(task: Task, role: Role, windows: Sequence[Window], write: Writer, limit: int) -> list[tuple[Clip, Clip]]:
    """Pairs of the real clip and ours."""
    clips = [window.led_by(role).excerpt(1, task.bars) for window in windows if role in window.clip.roles]
    clips = [clip for clip in clips if any(note.start // BAR in task.gap for note in clip.notes)][:limit]
    return [(clip, write(emptied(clip, task.gap), task.gap, seed)) for seed, clip in enumerate(clips)]


def compared(task: Task, pairs: Sequence[tuple[Clip, Clip]]) -> list[object]:
    """A value for each of HEADER. In brackets are the real parts'."""
    if len(pairs) < 2:
        return [len(pairs), *"-" * (len(HEADER) - 1)]
    real, ours = ([Passage(clip, task.gap) for clip in clips] for clips in zip(*pairs, strict=True))
    bars = [by_bar(clip.notes, clip) for clip, _ in pairs]
    copied = "-"
    if task is not FROM_NOTHING:
        copied = f"{fmean(note_f1(b[task.gap.start : task.gap.stop], copy_rule(b, task.gap)) for b in bars):.3f}"
    craft = [
        "{:.3f} ({:.3f})".format(*(fmean(getattr(passage, name) for passage in side) for side in (ours, real)))
        for name in ("steadiness", "rubbing", "silent_bars")
    ]
    scores = [f1(a.struck, b.struck) for a, b in zip(real, ours, strict=True)]
    return [len(pairs), told_apart(real, ours), fmean(scores), copied, *craft]


def told_apart(real: Sequence[Passage], ours: Sequence[Passage]) -> float:
    """The AUC of a random forest that is tested on songs it has not seen: 0.5 at chance, and 1 if it always can."""
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.metrics import roc_auc_score
    from sklearn.model_selection import GroupKFold, cross_val_predict

    traits, is_ours = np.array([passage.traits() for passage in (*real, *ours)]), np.repeat([0, 1], len(real))
    forest = RandomForestClassifier(_TREES, min_samples_leaf=2, random_state=0)
    songs, folds = np.tile(np.arange(len(real)), 2), GroupKFold(min(_FOLDS, len(real)))
    odds = cross_val_predict(forest, traits, is_ours, groups=songs, cv=folds, method="predict_proba")
    return float(roc_auc_score(is_ours, odds[:, 1]))
