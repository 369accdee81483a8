"""Seeing and hearing a take without a DAW."""
