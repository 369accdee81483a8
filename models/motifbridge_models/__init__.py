"""The music core, corpora, model families and their evaluation."""
