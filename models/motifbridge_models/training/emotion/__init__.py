"""How the emotion model is trained."""
