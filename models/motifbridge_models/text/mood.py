"""What the emotion model adds to a reading: energy, major or minor, and which unknown words were moods."""

from dataclasses import dataclass, replace

from ..music.key import MODES, Key
from ..runtime.runners import Runners
from .emotion.reading import Emotion, read_emotion, telling_words
from .prompt.reading import Reading

_CALMEST, _LIVELIEST = 1.5, 8.5  # the arousals that stand for energies of 0 and 1
_MIDDLING = (4.5, 5.5)  # ratings between these lean neither way


@dataclass(frozen=True)
class Mood:
    reading: Reading
    emotion: Emotion
    words: tuple[str, ...]  # the reading's unknown words that carry a mood

    @classmethod
    def of(cls, runners: Runners, reading: Reading) -> "Mood":
        runner = runners.get("text.emotion")
        emotion = read_emotion(runner, reading.mood)
        return cls(reading, emotion, telling_words(runner, reading.unknown) if emotion.understood else ())

    @property
    def energy(self) -> float | None:
        """The prompt's own, or else its mood's. None where it has neither."""
        by_mood = min(max((self.emotion.arousal - _CALMEST) / (_LIVELIEST - _CALMEST), 0), 1)
        return self.reading.values.get("energy", round(by_mood, 2) if self.words else None)

    @property
    def ignored(self) -> tuple[str, ...]:
        return tuple(word for word in self.reading.ignored if word not in self.words)

    def key(self, heard: Key | None = None) -> Key:
        """Chords or a context part settle the scale; the words then choose between its major and its minor."""
        tonic, mode, emotion = self.reading.tonic, self.reading.mode, self.emotion
        by_mood = "major" if emotion.valence >= 5 or not emotion.understood else "minor"
        if tonic:
            return replace(tonic, mode=mode or (heard.mode if heard and heard.tonic == tonic.tonic else by_mood))
        mode = mode or (heard.mode if heard and not emotion.understood else by_mood)
        return Key((MODES[mode][0] - (heard.to_white_keys if heard else 0)) % 12, mode)

    def __str__(self) -> str:
        if not self.emotion.understood:
            return "no mood"
        words = (("dark", "neither dark nor bright", "bright"), ("calm", "moderate", "lively"))
        ratings = zip(words, self.emotion[:2], strict=True)
        return " and ".join(names[sum(value > edge for edge in _MIDDLING)] for names, value in ratings)
