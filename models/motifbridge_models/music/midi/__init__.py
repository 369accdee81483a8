"""MIDI files: bytes (chunks), events, the parts among them (lanes), and a clip's contents (read, write)."""
