"""A model's graphs as ONNX, without their weights: the graphs.zip beside its weights file.

`motifbridge trace` writes it. The weights come in at load, so one set of graphs serves every style.
"""

import io
import json
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..music.errors import MotifbridgeError
from ..music.files import write_whole
from .weights import Weights

FILE_NAME = "graphs.zip"
WEIGHT = "network."  # in a graph, what stands before the name of a tensor of the weights file
_CONTENTS = "contents.json"


@dataclass(frozen=True)
class Traced:
    graphs: dict[str, bytes]
    model: str
    config: dict[str, Any]  # of the network that was traced
    shapes: dict[str, dict[str, list[int]]]  # for each graph, the weights that it reads

    def fit(self, weights: Weights) -> bool:
        """Whether these graphs are those of the weights' network. Dropout acts only in training."""
        found = {name: list(tensor.shape) for name, tensor in weights.tensors.items()}
        same_shapes = all(found.get(name) == shape for read in self.shapes.values() for name, shape in read.items())
        return same_shapes and self.config | {"dropout": 0} == weights.config | {"dropout": 0}

    def write(self, path: Path) -> None:
        """The same graphs give the same bytes."""
        facts = {"model": self.model, "config": self.config, "shapes": self.shapes}
        contents = json.dumps(facts, sort_keys=True).encode()
        members = {_CONTENTS: contents} | {f"{name}.onnx": graph for name, graph in sorted(self.graphs.items())}
        with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
            for name, data in members.items():
                archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)  # a bare ZipInfo has no date
        write_whole(path, buffer.getvalue())

    @classmethod
    def read(cls, path: Path) -> "Traced":
        try:
            with zipfile.ZipFile(path) as archive:
                contents = json.loads(archive.read(_CONTENTS))
                return cls({name: archive.read(f"{name}.onnx") for name in contents["shapes"]}, **contents)
        except (OSError, KeyError, zipfile.BadZipFile, zlib.error) as error:
            advice = "install Motifbridge again or, in a checkout, run `motifbridge trace`"
            raise MotifbridgeError(f"cannot read the graphs {path} ({error}); {advice}", "weights") from None
