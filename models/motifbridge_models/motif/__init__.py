"""Motif development and text prompts. See MODEL_CARD.md for the paper and the departures from it."""
