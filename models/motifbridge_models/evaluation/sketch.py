"""The inpainter's figures at temperature 0, with other weights for its sketcher."""

from collections.abc import Iterator

from .inpaint import cases_by_kind, likeliest_tables
from .report import Setting, Table


def evaluate(setting: Setting) -> Iterator[Table]:
    return likeliest_tables(cases_by_kind(setting, setting.runners("inpaint.sketch")))
