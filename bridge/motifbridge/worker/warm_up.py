"""Runs every model once, so that the first request is as quick as the rest."""

from collections.abc import Iterator

from motifbridge_models.runtime.runner import Runners, shipped_models

from ..examples import EXAMPLES
from ..job import Job
from ..operations import OPERATIONS

_USUAL_TAKES = 8


def example_jobs(takes: int = 1) -> Iterator[Job]:
    """Each example, and the inpainter's likeliest take, which goes another way."""
    for example in EXAMPLES:
        operation, parameters = OPERATIONS[example.operation], example.parameters | {"takes": takes, "seed": 1}
        yield Job.of(operation, example.clip, parameters)
        if example.operation == "inpaint":
            yield Job.of(operation, example.clip, parameters | {"temperature": 0})


def warm_up(runners: Runners) -> None:
    for model in shipped_models():
        runners.get(model)
    for job in example_jobs():
        job.run(runners)
    if runners.device == "cuda":  # captures the steps of jobs that write several lines for each take
        for job in example_jobs(_USUAL_TAKES):
            job.run(runners)
