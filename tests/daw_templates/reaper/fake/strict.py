"""Hands a Python object to Lua as an API that rejects unknown names, wrong types and stale pointers."""

import inspect
from functools import cache
from typing import get_args

_TABLE = b"""
local name, functions, variables, absent, complain = ...
local function unknown(key) complain(name .. " has no " .. tostring(key)) end
return setmetatable(functions, {
  __index = function(_, key)
    if variables[key] ~= nil or absent[key] then return variables[key] end
    unknown(key)
  end,
  __newindex = function(_, key, value)
    if variables[key] == nil or type(value) ~= "number" then unknown(key) end
    variables[key] = value
  end,
})"""


class Misuse(Exception):
    """What REAPER would reject, or crash on."""


class Pointer:
    """Opaque to Lua."""


def _to_python(value, kind):
    for option in get_args(kind) or (kind,):
        if option is str and type(value) is bytes:
            return value.decode(errors="surrogateescape")
        if option is int and type(value) in (int, float) and value == int(value):
            return int(value)
        if option is float and type(value) in (int, float):
            return float(value)
        if type(value) is option and option not in (int, float, str):
            return value
    raise Misuse(f"{value!r} is not {kind}")


def _to_lua(value):
    if isinstance(value, tuple):
        return tuple(map(_to_lua, value))
    return value.encode(errors="surrogateescape") if isinstance(value, str) else value


@cache
def _signature(function):
    parameters = list(inspect.signature(function).parameters.values())[1:]
    return [p.annotation for p in parameters], sum(p.default is p.empty for p in parameters)


def expose(lua, name, api, misuses, is_live, variables=None, absent=()):
    """Every public method of `api` becomes a function. Misuses are listed too, since a script may catch the error."""

    def complain(message):
        misuses.append(message)
        raise Misuse(message)

    def checked(method):
        kinds, required = _signature(method.__func__)

        def call(*given):
            try:
                if not required <= len(given) <= len(kinds):
                    raise Misuse(f"it takes {len(kinds)} arguments, not {len(given)}")
                values = [_to_python(value, kind) for value, kind in zip(given, kinds, strict=False)]
                pointers = [value for value in values if isinstance(value, Pointer)]
                if method.__name__ != "ValidatePtr2" and not all(map(is_live, pointers)):
                    raise Misuse("a pointer is stale")
                return _to_lua(method(*values))
            except Exception as error:
                complain(f"{name}.{method.__name__}: {error!r}")

        return call

    methods = {key: getattr(api, key) for key in dir(type(api)) if key[0] != "_" and key not in absent}
    functions = lua.table_from({key.encode(): checked(method) for key, method in methods.items()})
    missing = lua.table_from({key.encode(): True for key in absent})
    lua.globals()[name.encode()] = lua.execute(
        _TABLE, name.encode(), functions, variables or lua.table(), missing, complain
    )
