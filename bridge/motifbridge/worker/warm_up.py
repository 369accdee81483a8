"""Runs every model once, so that the first request is as quick as the rest."""

from motifbridge_models.runtime.runner import Runners

from ..examples import EXAMPLES
from ..job import Job
from ..operations import OPERATIONS


def warm_up(runners: Runners) -> None:
    for example in EXAMPLES:
        operation, parameters = OPERATIONS[example.operation], example.parameters | {"takes": 1}
        Job.of(operation, example.clip, parameters).run(runners)
        if example.operation == "inpaint":  # only the likeliest take asks the sketcher
            Job.of(operation, example.clip, parameters | {"temperature": 0}).run(runners)
