"""Editor actions for Ardour, and a hook that reports its transport."""
