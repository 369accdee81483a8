"""The process that owns the models, and the server's handle on it."""
