"""Reaching the server from a script that has no sockets, and starting it."""
