"""Makes a job reach a checkpoint even in a long stretch of plain Python, where no model runs.

It borrows Python's handling of Ctrl-C, which calls a function on the main thread between any two instructions.
"""

import _thread
import signal
import time
from collections.abc import Callable
from threading import Event, Thread
from types import CodeType, FrameType

_PATIENCE_SECONDS = 0.05  # most jobs come to a checkpoint of their own far sooner
# These hold locks, or state that jobs share and that a second job or an exception would leave half made.
_NOT_INSIDE = ("motifbridge_models.runtime", "importlib", "logging", "__main__", __name__)


class Nudger:
    """While `is_due`, calls `checkpoint` from within whatever the function `inside` has called, where that is safe."""

    def __init__(self, is_due: Callable[[], bool], checkpoint: Callable[[], None], inside: CodeType) -> None:
        self._is_due, self._checkpoint, self._inside = is_due, checkpoint, inside
        self.look = Event()  # to be set when `is_due` may have become true
        signal.signal(signal.SIGINT, self._interrupted)  # a real Ctrl-C thus does no harm; the server ends us
        Thread(target=self._watch, daemon=True).start()

    def _watch(self) -> None:
        while self.look.wait():
            self.look.clear()
            time.sleep(_PATIENCE_SECONDS)
            if self._is_due():
                _thread.interrupt_main()
                self.look.set()

    def _interrupted(self, _: int, frame: FrameType | None) -> None:
        while frame and frame.f_code is not self._inside:
            if frame.f_globals.get("__name__", "").startswith(_NOT_INSIDE):
                return
            frame = frame.f_back
        if frame:
            self._checkpoint()
