"""The harmoniser: the odds of each triad under a tune, from the tune alone. The writer leans on them."""
