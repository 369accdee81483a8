"""The operations as Python functions. `api.pyi` has their signatures, for editors and type checkers."""

from .python_door import function_for

inpaint = function_for("inpaint")
extend = function_for("extend")
arrange = function_for("arrange")
song = function_for("song")
vary = function_for("vary")
develop = function_for("develop")
compose = function_for("compose")
folk = function_for("folk")
humanize = function_for("humanize")
analyze = function_for("analyze")
