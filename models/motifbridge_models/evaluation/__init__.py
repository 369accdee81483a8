"""Metrics, baselines and the reports of `motifbridge evaluate`."""
