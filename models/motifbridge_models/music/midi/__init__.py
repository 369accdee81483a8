"""MIDI files: bytes (chunks), events, the parts among them (lanes), and clips (read, write)."""
