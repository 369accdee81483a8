"""How the inpainter and a user's style are trained."""
