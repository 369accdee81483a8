"""Performing: loops that evolve, capture, call and response, and control by MIDI alone."""
