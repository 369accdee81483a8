"""The Python door: one function for each row of the operations table."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import TYPE_CHECKING

from motifbridge_models.music.clip import Clip
from motifbridge_models.music.errors import MotifbridgeError
from motifbridge_models.music.take import Take

from .job import Job
from .operations import OPERATIONS

if TYPE_CHECKING:
    from motifbridge_models.runtime.runners import Runners

_runners: Runners | None = None


def use_device(device: str = "auto") -> Runners:
    """Chooses "cpu" or "cuda" for the calls that follow. The default takes CUDA where it exists."""
    from motifbridge_models.runtime.device import choose_device
    from motifbridge_models.runtime.runners import Runners

    global _runners
    _runners = Runners(choose_device(device))
    return _runners


def function_for(name: str) -> Callable[..., list[Take]]:
    operation = OPERATIONS[name]

    def function(clip: Clip | str | None = None, **parameters: object) -> list[Take]:
        if isinstance(clip, str) and operation.takes_bare_prompt:
            clip, parameters = None, {"prompt": clip, **parameters}
        if not isinstance(clip, Clip) and (clip is not None or operation.clip == "needed"):
            raise MotifbridgeError(f'{name} needs a Clip, as in Clip.read("song.mid"); it got {type(clip).__name__}')
        job = Job.of(operation, clip or Clip(), parameters)
        takes = job.run(_runners or use_device())
        if job.play:
            from .playback.once import play_once

            play_once(takes[0])
        return takes

    keyword = inspect.Parameter.KEYWORD_ONLY
    signature = [inspect.Parameter(p.name, keyword, default=p.default) for p in operation.parameters]
    first = inspect.Parameter("clip", inspect.Parameter.POSITIONAL_OR_KEYWORD, default=None)
    vars(function)["__signature__"] = inspect.Signature([first, *signature])
    function.__name__ = function.__qualname__ = name
    function.__doc__ = "\n".join([f"{operation.help}.\n", *(f"{p.name}: {p.help}" for p in operation.parameters)])
    return function
