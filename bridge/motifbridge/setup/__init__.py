"""Putting templates where each DAW looks, starting at login, and checking a machine."""
