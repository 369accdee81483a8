"""Music descriptions for training: the model-labelled ones, and more built from the labelled mood words."""

import csv
from collections.abc import Iterator
from importlib import resources
from random import Random

from ...text.emotion.words import is_chinese
from ..corpora.emotion_ratings import Rated
from ..corpora.song import Split

_ENGLISH = {
    "frame": (
        *("{}", "{}", "{}", "a {} THING", "{} THING", "something {}", "make it {}", "i want a {} THING", "{} vibes"),
        *(
            "write me a {} THING for PLACE",
            "a THING that feels {}",
            "{} THING for PLACE",
            "THING, {}",
            "{} mood, please",
        ),
    ),
    "thing": [
        "melody",
        "tune",
        "song",
        "beat",
        "track",
        "hook",
        "theme",
        "riff",
        "piano",
        "guitar",
        "synth",
        "strings",
        "music",
        "loop",
        "line",
        "piece",
        "lead",
    ],
    "place": ("a film", "my game", "the chorus", "a video", "the intro", "a scene", "the city", "tonight", "a podcast"),
    "and": (" ", " ", ", ", " and "),
    "but": (" but ", ", yet "),
    "not": (
        "not {}",
        "not {}",
        "not {} at all",
        "never {}",
        "nothing {}",
        "not too {}",
        "isn't {}",
        "no {}",
        "without {}",
    ),
    "very": ("very {}", "really {}", "super {}", "extremely {}", "so {}"),
    "slightly": ("slightly {}", "a bit {}", "a little {}", "kind of {}"),
}
_CHINESE = {
    "frame": (
        "{}",
        "{}",
        "{}的THING",
        "一首{}的THING",
        "我想要{}的THING",
        "写一段{}的THING，用于PLACE",
        "感觉{}",
        "{}一点",
    ),
    "thing": ["旋律", "曲子", "歌", "音乐", "钢琴曲", "配乐", "主题", "吉他", "节奏"],
    "place": ("电影", "游戏", "副歌", "视频", "前奏", "广告"),
    "and": ("", "，", "而", "又", "、"),
    "but": ("但是", "却"),
    "not": ("不{}", "不{}", "不要{}", "一点也不{}", "并不{}", "没有{}", "不太{}", "别太{}"),
    "very": ("很{}", "非常{}", "特别{}", "十分{}", "超级{}"),
    "slightly": ("有点{}", "略带{}", "淡淡的{}"),
}
# How often a description is Chinese, draws on `more_words`, and joins two words with "but"; and each form's share.
_CHINESE_SHARE, _MORE_WORDS_SHARE, _BUT_SHARE = 0.35, 0.3, 0.15
_FORMS = {"plain": 0.68, "not": 0.18, "very": 0.09, "slightly": 0.05}
_GAINS = {"very": 1.15, "slightly": 0.65}
# What "not" multiplies valence and arousal by: "not fast" says little of valence, and "not happy" is mildly sad.
_NOT_ENERGY, _NOT_FEELING = (-0.15, -0.7), (-0.6, -0.3)
_FAINT = 0.1  # keeps the blend of neutral words neutral


def _table(name: str) -> list[list[str]]:
    text = (resources.files(f"{__package__}.labels") / f"{name}.tsv").read_text(encoding="utf-8")
    return list(csv.reader(text.splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE))[1:]


def labelled(split: Split) -> list[Rated]:
    return [Rated(text, float(valence), float(arousal)) for valence, arousal, text in _table(split)]


def mood_words() -> list[Rated]:
    return [Rated(word, float(v), float(a)) for v, a, words in _table("moods") for word in words.split()]


def built(count: int, more_words: list[Rated], random: Random) -> Iterator[Rated]:
    """`more_words` are used too, so that the network learns the grammar and not one list."""
    pools = [
        [word for word in words if is_chinese(word.text) == chinese]
        for words in (mood_words(), more_words)
        for chinese in (0, 1)
    ]
    for _ in range(count):
        chinese = random.random() < _CHINESE_SHARE
        grammar = _CHINESE if chinese else _ENGLISH
        pool = pools[chinese + 2 * (random.random() < _MORE_WORDS_SHARE)] or pools[chinese]
        said = _phrase(random.choices(pool, k=random.choice((1, 1, 2, 2, 3))), grammar, random)
        frame = random.choice(grammar["frame"]).replace("THING", random.choice(grammar["thing"]))
        yield said._replace(text=frame.replace("PLACE", random.choice(grammar["place"])).format(said.text))


def _phrase(words: list[Rated], grammar: dict, random: Random) -> Rated:
    texts, scales = [], []
    for word in words:
        form = random.choices(list(_FORMS), list(_FORMS.values()))[0]
        valence, arousal = word.valence - 5, word.arousal - 5
        if form == "not":
            factors = _NOT_ENERGY if abs(arousal) > abs(valence) else _NOT_FEELING
            valence, arousal = factors[0] * valence, factors[1] * arousal
        gain = _GAINS.get(form, 1)
        texts.append(word.text if form == "plain" else random.choice(grammar[form]).format(word.text))
        scales.append((gain * valence, gain * arousal))
    text = texts[0] + "".join(
        random.choice(grammar["but" if random.random() < _BUT_SHARE else "and"]) + more for more in texts[1:]
    )
    # The word that says most about a scale decides most of it: "sad lo-fi" is sad.
    blend = (
        sum(x * x * x for x in scale) / (sum(x * x for x in scale) + _FAINT) for scale in zip(*scales, strict=True)
    )
    return Rated(text, *(5 + value for value in blend))
