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
        chinese = random.random() < 0.35
        grammar = _CHINESE if chinese else _ENGLISH
        pool = pools[chinese + 2 * (random.random() < 0.3)] or pools[chinese]
        said = _phrase(random.choices(pool, k=random.choice((1, 1, 2, 2, 3))), grammar, random)
        frame = random.choice(grammar["frame"]).replace("THING", random.choice(grammar["thing"]))
        yield said._replace(text=frame.replace("PLACE", random.choice(grammar["place"])).format(said.text))


def _phrase(words: list[Rated], grammar: dict, random: Random) -> Rated:
    texts, scales = [], []
    for word in words:
        form = random.choices(("plain", "not", "very", "slightly"), (0.68, 0.18, 0.09, 0.05))[0]
        valence, arousal = word.valence - 5, word.arousal - 5
        if form == "not":  # "not happy" is mildly sad; "not fast" says nothing of valence; "not calm" is not sad
            about_energy = abs(arousal) > abs(valence)
            valence, arousal = (-0.15 * valence, -0.7 * arousal) if about_energy else (-0.6 * valence, -0.3 * arousal)
        gain = {"very": 1.15, "slightly": 0.65}.get(form, 1)
        texts.append(word.text if form == "plain" else random.choice(grammar[form]).format(word.text))
        scales.append((gain * valence, gain * arousal))
    text = texts[0] + "".join(
        random.choice(grammar["but" if random.random() < 0.15 else "and"]) + more for more in texts[1:]
    )
    # The word that says most about a scale decides most of it: "sad lo-fi" is sad.
    blend = (sum(x * x * x for x in scale) / (sum(x * x for x in scale) + 0.1) for scale in zip(*scales, strict=True))
    return Rated(text, *(5 + value for value in blend))
