"""The emotion model on EmoBank, and `compose` on model-labelled prompts that training never saw."""

from collections.abc import Iterator
from statistics import fmean

import numpy as np

from ..music.clip import Clip
from ..music.take import Ask
from ..operations.compose import compose
from ..text.emotion.reading import read_emotion
from ..text.emotion.words import is_chinese, pieces_of
from ..text.mood import Mood
from ..text.prompt.reading import read_prompt
from ..training.corpora.emotion_ratings import emobank
from ..training.emotion.descriptions import labelled
from .report import Setting, Table

_LIVELY, _CALM = 7, 3


def evaluate(setting: Setting) -> Iterator[Table]:
    runners = setting.runners("text.emotion")
    sentences = emobank(setting.data, setting.split)
    rated = np.array([read_emotion(runners.get("text.emotion"), text, is_music=False)[:2] for text, _, _ in sentences])
    truth = np.array([sentence[1:] for sentence in sentences])
    correlations = [float(np.corrcoef(rated[:, scale], truth[:, scale])[0, 1]) for scale in (0, 1)]
    yield Table(
        f"Correlation with EmoBank's {len(sentences)} held-out sentences", ["Valence", "Arousal"], [correlations]
    )

    prompts = labelled(setting.split)[: setting.limit]
    moods = [Mood.of(runners, read_prompt(prompt.text, ())) for prompt in prompts]
    takes = [compose(runners, Clip(), Ask(seed=seed), mood)[0] for seed, mood in enumerate(moods)]
    rows = []
    for name, languages in (("All", (False, True)), ("English", (False,)), ("Chinese", (True,))):
        pairs = [
            (p, take) for p, take in zip(prompts, takes, strict=True) if is_chinese(pieces_of(p.text)[0]) in languages
        ]
        lively = [len(take.notes) for prompt, take in pairs if prompt.arousal >= _LIVELY]
        calm = [len(take.notes) for prompt, take in pairs if prompt.arousal <= _CALM]
        if lively and calm:
            right_mode = fmean((take.key.mode == "major") == (prompt.valence > 5) for prompt, take in pairs)
            rows.append([name, len(pairs), right_mode, fmean(a > b for a in lively for b in calm)])
    yield Table(
        "Melodies from held-out prompts", ["Language", "Prompts", "Right mode", "Lively denser than calm"], rows
    )
