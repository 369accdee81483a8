"""Public data sets as Clips, split by song."""
