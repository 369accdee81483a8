"""What a track's name says of its role."""

import re
import unicodedata
from functools import lru_cache
from typing import Literal

# "percussion" is a drum word that titles use too. "backing" is anything but the tune. "keys" usually play chords.
Hint = Literal["drums", "percussion", "bass", "backing", "chords", "melody", "lead", "keys"]

# Names of instruments and genres that hold another role's word.
_MISLEADING = re.compile(
    r"steel ?drums?|drum ?(and|n|&) ?bass|bass ?(and|&|\+)? ?lead|(voice|vox) ?[oa]+hs?|syn(th)? ?(voice|vox)"
    r"|bass (?=clarinet|flute|drum)|perc\w* organ"
)
# The first that matches counts, so that a "backing vocal" is not the tune.
_WORDS: dict[Hint, str] = {
    "drums": r"drum(s|set|kit|loop)?|kicks?|snares?|(hi ?)?hats?|hh|claps?|perc(ussion)?s?|cymbals?|shakers?|congas?"
    r"|bongos?|tamb(ourine)?|cowbell|bat+eri[ae]|schlagzeug",
    "bass": r"(sub|syn|synth|contra)?bass(e|o|line)?|sub|bajo|baixo",
    "backing": r"back(ing|ground|up)?|bgv|bvs?|bg|harmon(y|ies)|choir|counter(melody|point|line)?|adlibs?",
    "chords": r"chords?|pads?|arps?|arpeggios?|comp(ing)?|strum\w*|accomp\w*|accords?|akkorde?|acordes?|stabs?",
    "melody": r"melod(y|ie|ia)|vocals?|vox|voice|voix|voz|canto|gesang|tune|topline|hook",
    "lead": r"lead|solo",
    "percussion": r"kit|beats?|toms?|rim|ride|crash",
    "keys": r"piano|keys|keyboard|rhodes|organ|guitar|gtr|strings",
}
_UNSPACED: dict[Hint, str] = {  # scripts that put no spaces between words
    "drums": "鼓|ドラム|드럼",
    "bass": "贝斯|貝斯|ベース|베이스",
    "backing": "副旋律|和声|コーラス",
    "chords": "和弦|伴奏|コード|코드",
    "melody": "旋律|人声|メロディ|ボーカル|멜로디",
}


@lru_cache(maxsize=256)
def hint_of(name: str) -> Hint | None:
    unaccented = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", name[:200]))
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|[\d_.'-]+", " ", unicodedata.normalize("NFC", unaccented))
    words = _MISLEADING.sub(" ", spaced.lower())
    found = [
        hint
        for hint, pattern in _WORDS.items()
        if re.search(rf"\b({pattern})\b", words) or (hint in _UNSPACED and re.search(_UNSPACED[hint], words))
    ]
    if "drums" in found and {"bass", "chords", "melody", "lead", "keys"}.intersection(found):
        return None  # as in a pack's "Trap Drum Kit - Melody 3": the notes decide
    return found[0] if found else None
