"""Runs every model once, so that the first request is as quick as the rest."""

from collections.abc import Iterator

from motifbridge_models.runtime.runner import shipped_models
from motifbridge_models.runtime.runners import Runners

from ..examples import EXAMPLES
from ..job import Job
from ..operations import OPERATIONS

_USUAL_TAKES = 8


def example_jobs(takes: int = 1) -> Iterator[Job]:
    """Each example, and the inpainter's two other ways: steered to a density, and choosing the likeliest of a batch."""
    for example in EXAMPLES:
        operation, parameters = OPERATIONS[example.operation], example.parameters | {"takes": takes, "seed": 1}
        yield Job.of(operation, example.clip, parameters)
        if example.operation == "inpaint":
            yield Job.of(operation, example.clip, parameters | {"density": 0.5})
            yield Job.of(operation, example.clip, parameters | {"temperature": 0})


def warm_up(runners: Runners) -> None:
    for model in shipped_models():
        runners.get(model)
    jobs = list(example_jobs())
    if runners.device == "cuda":  # captures the steps of every usual shape
        jobs += example_jobs(_USUAL_TAKES)
    else:  # these take long, and run nothing that the others have not
        jobs = [job for job in jobs if job.ask.temperature and job.operation not in ("arrange", "song")]
    for job in jobs:
        job.run(runners)
