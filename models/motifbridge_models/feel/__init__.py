"""The feel model: how hard, when and how long a player would play each written note."""
