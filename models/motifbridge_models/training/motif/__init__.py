"""How the variant and phrase models are trained."""
