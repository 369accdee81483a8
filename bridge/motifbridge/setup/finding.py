"""One line of the doctor's report."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    level: Literal["ok", "note", "FAIL"]  # a note costs one feature; a failure stops takes
    subject: str
    found: str
    fix: str = ""
