"""The training loop, the corpora, and each model's examples."""
