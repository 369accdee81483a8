"""Two-part Chinese folk songs. See MODEL_CARD.md for the paper and the departures from it."""
