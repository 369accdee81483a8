"""Trains the feel model on played parts."""
