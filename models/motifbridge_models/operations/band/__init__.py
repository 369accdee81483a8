"""Writes parts of a band with the inpainter: what `inpaint`, `extend`, `arrange` and `song` share."""
