"""Runs every model once, so that the first request is as quick as the rest."""

from motifbridge_models.nn.runner import Runners

from ..examples import EXAMPLES
from ..job import Job
from ..operations import OPERATIONS


def warm_up(runners: Runners) -> None:
    for example in EXAMPLES:
        Job.of(OPERATIONS[example.operation], example.clip, example.parameters | {"takes": 1}).run(runners)
