"""Tells what each part of a band does, from its notes, instrument and name."""

from .detection import Part, detect_roles, is_drums, likeliest_tune

__all__ = ["Part", "detect_roles", "is_drums", "likeliest_tune"]
