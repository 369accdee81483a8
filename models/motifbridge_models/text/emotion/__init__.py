"""Text to valence and arousal, in English and Chinese, with no network and no large model."""
