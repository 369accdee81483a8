"""Model-labelled music descriptions: valence and arousal from 1 to 9. No person rated them."""
