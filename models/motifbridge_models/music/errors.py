"""The one error that users see."""


class MotifbridgeError(ValueError):
    """Says what arrived and what would work. `code` is the word that OSC's /error carries."""

    def __init__(self, message: str, code: str = "invalid") -> None:
        super().__init__(message)
        self.code = code


def quoted(value: object) -> str:
    """A user's value as it appears in a message: escaped, and short whatever was sent."""
    text = repr(value)
    return text if len(text) <= 60 else text[:57] + "..."
