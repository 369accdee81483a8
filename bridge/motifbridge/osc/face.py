"""What the templates call things, and what they show first. Every DAW has the same words in the same order."""

from motifbridge_models.music.genre import GENRES
from motifbridge_models.music.scale import SCALES
from motifbridge_models.runtime.styles import style_names

from ..operations import Operation

TITLES = {"inpaint": "Rewrite", "folk": "Folk song"}

_MOST_IN_VIEW = 4  # of an operation that is not listed here
_MAIN = {
    "inpaint": ("gap", "amount", "density", "key"),
    "extend": ("bars", "density", "energy", "key"),
    "vary": ("type", "amount", "key"),
    "develop": ("bars", "chords", "key"),
    "compose": ("bars", "genre", "energy", "key"),
    "folk": ("bars", "mode", "voices", "key"),
    "analyze": ("key",),
    "arrange": ("add", "genre", "energy", "key"),
    "song": ("form", "genre", "energy", "key"),
    "humanize": ("amount", "swing"),
}

_LABELS = {
    "gap": "Which bars",
    "keep": "Preserve",
    "lock": "Lock notes",
    "role": "Part",
    "roles": "Track roles",
    "ending": "Cadence",
    "type": "Variant",
    "plan": "Variants",
    "add": "Add parts",
    "form": "Sections",
    "fill": "Drum fill",
    "low": "Lowest",
    "high": "Highest",
    "low2": "Lowest 2",
    "high2": "Highest 2",
    "temperature": "Boldness",
    "drums": "Is drums",
    "context": "Hear others",
    "evolve.gap": "Loop bars",
    "evolve.type": "Loop variant",
    "respond.bars": "Call bars",
    "respond.slot": "Reply slot",
    "respond.channel": "Reply channel",
    "respond.port": "Reply port",
    "respond.on": "Respond",
}

TONICS = ("C", "C#", "D", "Eb", "E", "F", "F#", "G", "Ab", "A", "Bb", "B")
_MENU_SCALES = 12  # the Western ones, which come first; a prompt can name any other
KEYS = tuple(f"{tonic} {scale}" for scale in list(SCALES)[:_MENU_SCALES] for tonic in TONICS)
MENUS = ("key", "genre", "style")


def title(operation: str) -> str:
    return TITLES.get(operation, operation.capitalize())


def main(operation: Operation) -> tuple[str, ...]:
    """The controls in view at first: the prompt, if it takes one, and the few that matter most."""
    own = [parameter.name for parameter in operation.own]
    return (*["prompt"] * ("prompt" in own), *_MAIN.get(operation.name, own[:_MOST_IN_VIEW]))


def label(owner: str, name: str) -> str:
    return _LABELS.get(f"{owner}.{name}") or _LABELS.get(name) or name.replace("_", " ").capitalize()


def menu(name: str) -> tuple[str, ...]:
    """What a text parameter's menu offers. Styles are the user's own, so they may change at any time."""
    return tuple(style_names()) if name == "style" else {"key": KEYS, "genre": tuple(sorted(GENRES))}.get(name, ())
