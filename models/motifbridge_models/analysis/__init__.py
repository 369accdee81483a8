"""What a clip is made of. It may draw on every family."""
