"""The protocol in Lua 5.3 and 5.4, for any DAW that runs Lua, and the means to build scripts from it."""

from .bundling import bundle, literal, modules, quote

__all__ = ["bundle", "literal", "modules", "quote"]
