"""Joins Lua modules into one script, for hosts that have no `require`, and writes Python values as Lua."""

import math
import re
from collections.abc import Mapping
from importlib.resources import files

_REQUIRE = re.compile(r'\brequire\("(\w+)"\)')
_LOADER = """\
local loaders, loaded = {}, {}
local function require(name)
  if loaded[name] == nil then loaded[name] = loaders[name]() end
  return loaded[name]
end
"""


def modules(package: str) -> dict[str, str]:
    """The source of each `.lua` file in a package, by module name."""
    paths = sorted(files(package).iterdir(), key=lambda path: path.name)
    return {path.name.removesuffix(".lua"): path.read_text("utf-8") for path in paths if path.name.endswith(".lua")}


def bundle(main: str, own: Mapping[str, str] | None = None) -> str:
    """`main`, after every module that it reaches by `require("name")`: those in `own`, and this package's.

    The result is a sequence of statements, so it may stand as a file or as the body of a function.
    """
    sources = modules(__package__) | dict(own or {})
    needed: set[str] = set()
    unread = [main]
    while unread:
        names = set(_REQUIRE.findall(unread.pop())) - needed
        needed |= names
        unread += [sources[name] for name in names]
    loaders = (f"loaders[{quote(name)}] = function()\n{sources[name].rstrip()}\nend\n" for name in sorted(needed))
    return "\n".join([_LOADER, *loaders, main])


def quote(text: str) -> str:
    """A Lua string in plain ASCII. Whatever the text holds, it stays text."""
    data = text.encode(errors="surrogateescape")
    return '"' + "".join(chr(b) if 32 <= b < 127 and chr(b) not in '"\\' else f"\\{b:03d}" for b in data) + '"'


def literal(value: object) -> str:
    """Lua for None, a bool, a finite number, a string, or lists and dicts of those."""
    match value:
        case None:
            return "nil"
        case bool():
            return str(value).lower()
        case int() | float() if math.isfinite(value):
            return repr(value)
        case str():
            return quote(value)
        case list() | tuple():
            return "{" + ", ".join(map(literal, value)) + "}"
        case Mapping():
            return "{" + ", ".join(f"[{literal(key)}] = {literal(item)}" for key, item in value.items()) + "}"
    raise TypeError(f"{value!r} has no Lua form")
