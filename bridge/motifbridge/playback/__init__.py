"""Sounding takes on MIDI ports. Nothing here imports a model."""
