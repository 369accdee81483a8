"""The Max for Live device."""
