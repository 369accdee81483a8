"""The genres that the training music is labelled with. The models know them by their place in this list."""

LEARNED_GENRES = (
    "rock",
    "soul-rnb",
    "dance",
    "funk-disco",
    "jazz",
    "country",
    "synth-pop",
    "metal",
    "hip-hop",
    "cinematic",
    "latin",
    "reggae-ska",
    "blues",
    "ballad",
    "classical",
)
