"""The sketcher: the odds of every note in a gap at once, which the likeliest take is chosen by."""
