"""The OSC door: server, client and what they share."""

DEFAULT_PORT = 9470
