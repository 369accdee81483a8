"""Turns a prompt, in English or Chinese, into an operation's own parameters. It needs no model, and no numpy."""
