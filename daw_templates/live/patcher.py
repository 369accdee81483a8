"""The Max patcher: the layout's boxes, and the cords between them, the script and the network."""

from itertools import pairwise
from typing import Any

from motifbridge.operations import OPERATIONS
from motifbridge.osc import face
from motifbridge.version import VERSION

from .container import BUILD_DATE, MIDI_EFFECT
from .controls import VIEWS, Control
from .layout import HEIGHT, Box, Layout

Json = dict[str, Any]

_FIRST_REPLY_PORT = 29470  # held only until the script picks its own
_FLOAT, _LIST, _BLOB = 0, 2, 3  # parameter types; Live's integer type stops at 256 values
_FONT: Json = {"fontname": "Ableton Sans Medium", "fontsize": 9.5}
_CLASSES = {
    "button": ("live.text", ["", ""]),
    "toggle": ("live.text", ["", ""]),
    "tabs": ("live.tab", ["", "", "float"]),
    "menu": ("live.menu", ["", "", "float"]),
    "steps": ("live.numbox", ["", "float"]),
    "number": ("live.numbox", ["", "float"]),
    "text": ("textedit", ["", "int", "", ""]),
    "words": ("umenu", ["int", "", ""]),
}
_INK, _PAPER, _ACCENT = [0.07, 0.07, 0.07, 1], [0.95, 0.95, 0.95, 1], [0.5, 0.83, 0.8, 1]  # legible in any theme
_MAIN_BUTTON = "takes_generate"
# Live puts each press of a parameter that can be mapped in its undo history, so the other buttons are hidden from it.
_MAPPED_BUTTONS = (_MAIN_BUTTON, "takes_previous", "takes_next")
_STORED_ONLY, _HIDDEN = 1, 2
_DISPLAYS = ("message", "counter", "server")


class _Patch:
    def __init__(self) -> None:
        self.boxes: list[Json] = []
        self.lines: list[Json] = []

    def add(self, maxclass: str, outlets: list[str], inlets: int = 1, **attributes: object) -> str:
        number = len(self.boxes)
        place = [20 + 210 * (number // 30), 190 + 30 * (number % 30), 200, 20]
        box = {"id": f"obj-{number + 1}", "maxclass": maxclass, "numinlets": inlets, "numoutlets": len(outlets)}
        self.boxes.append(box | ({"outlettype": outlets} if outlets else {}) | {"patching_rect": place} | attributes)
        return f"obj-{number + 1}"

    def object(self, text: str, *outlets: str, **attributes: object) -> str:
        return self.add("newobj", list(outlets), text=text, **attributes)

    def connect(self, source: str, destination: str, outlet: int = 0) -> None:
        self.lines.append({"source": [source, outlet], "destination": [destination, 0]})

    def chain(self, *ids: str) -> None:
        for source, destination in pairwise(ids):
            self.connect(source, destination)


def patcher(layout: Layout, script_name: str, port: int) -> Json:
    patch = _wired(layout, script_name, port)
    parameters = {
        box["id"]: [value["parameter_longname"], value["parameter_shortname"], 0]
        for box in patch.boxes
        if (value := box.get("saved_attribute_attributes", {}).get("valueof"))
    }
    return {
        "patcher": {
            "fileversion": 1,
            "appversion": {"major": 8, "minor": 1, "revision": 0, "architecture": "x64", "modernui": 1},
            "classnamespace": "box",
            "rect": [60, 80, 1200, 700],
            "openrect": [0, 0, layout.width(VIEWS[0]), HEIGHT],
            "devicewidth": layout.width(VIEWS[0]),
            "openinpresentation": 1,
            "description": f"Motifbridge {VERSION}: takes for the selected clip",
            "boxes": [{"box": box} for box in patch.boxes],
            "lines": [{"patchline": line} for line in patch.lines],
            "parameters": parameters,
            "dependency_cache": [{"name": script_name, "bootpath": ".", "type": "TEXT", "implicit": 1}],
            "latency": 0,
            "is_mpe": 1,
            "minimum_live_version": "",
            "minimum_max_version": "",
            "platform_compatibility": 0,
            "project": _project(),
            "autosave": 0,
        }
    }


def _wired(layout: Layout, script_name: str, port: int) -> _Patch:
    patch = _Patch()
    patch.chain(patch.object("midiin", "int"), patch.object("midiout"))

    # One queue into the script keeps messages in order, and off the thread on which LiveAPI is forbidden.
    queue = patch.object("deferlow", "")
    saved = {"filename": script_name, "parameter_enable": 0}
    script = patch.object(f"js {script_name}", "", "", "", "", saved_object_attributes=saved)
    receive = patch.object(f"udpreceive {_FIRST_REPLY_PORT}", "")
    displays = patch.object(f"route {' '.join(_DISPLAYS)}", *[""] * (len(_DISPLAYS) + 1), inlets=len(_DISPLAYS) + 1)
    patch.chain(patch.object("live.thisdevice", "bang", "int", "int", varname="device"), queue, script)
    patch.chain(receive, patch.object("prepend osc", ""), queue)
    send, scripting = patch.object(f"udpsend 127.0.0.1 {port:d}"), patch.object("thispatcher", "", "")
    for outlet, destination in enumerate((send, receive, displays, scripting)):
        patch.connect(script, destination, outlet)

    # A press first collects every text box, so that text counts without Return.
    presses = patch.object("t l b", "", "bang")
    patch.connect(presses, queue)
    for box in layout.boxes:
        id = _add_visible(patch, box, hidden=not box.is_in(next(iter(OPERATIONS)), VIEWS[0]))
        if box.name in _DISPLAYS:
            patch.connect(displays, id, _DISPLAYS.index(box.name))
        elif box.control and box.control.widget == "button":
            patch.chain(id, patch.object(f"prepend press {box.name}", ""), presses)
        elif box.control:
            patch.chain(id, patch.object(f"prepend control {box.name}", ""), queue)
        if box.control and box.control.widget == "text":
            patch.connect(presses, id, 1)
        if box.control and box.control.is_text:
            patch.chain(_add_store(patch, box.control), patch.object(f"prepend saved {box.name}", ""), queue)
    return patch


def _add_visible(patch: _Patch, box: Box, hidden: bool) -> str:
    shown: Json = {"varname": box.name, "presentation": 1, "presentation_rect": list(box.rect), "hidden": int(hidden)}
    if box.control:
        maxclass, outlets = _CLASSES[box.control.widget]
        about: Json = {"annotation": box.control.help, "annotation_name": _long_name(box.control)}
        return patch.add(maxclass, outlets, **shown, **_FONT, **about, **_attributes(box.control))
    shown["ignoreclick"] = 1  # Max may grow a comment over the control below it
    if box.text is None:
        return patch.add("lcd", ["list", "list", "int", ""], **shown, border=0)
    return patch.add("live.comment", [], **shown, **_FONT, text=box.text, textjustification=int(box.centred))


def _add_store(patch: _Patch, control: Control) -> str:
    """A Set saves only parameters, so the script keeps each text in a pattr that is one."""
    return patch.object(
        f"pattr {control.id}_saved",
        *[""] * 3,
        varname=f"{control.id}_saved",
        saved_object_attributes={"parameter_enable": 1, "parameter_mappable": 0},
        saved_attribute_attributes=_parameter(control, type=_BLOB, invisible=_STORED_ONLY),
    )


def _attributes(control: Control) -> Json:
    if control.widget == "text":
        look = {"lines": 1, "wordwrap": 0, "rounded": 0, "bgcolor": _PAPER, "textcolor": _INK}
        return {"keymode": 1, "outputmode": 1, "parameter_enable": 0} | look
    if control.widget == "words":
        return {"parameter_enable": 0}  # the script fills it
    own: Json = {}
    if control.widget == "number":
        value: Json = {"type": _FLOAT, "mmin": control.low, "mmax": control.high, "unitstyle": int(not control.whole)}
        value |= {"initial": [control.default], "steps": int(control.high - control.low + 1) if control.whole else 0}
    elif control.items:
        names = [shown for shown, _ in control.items]
        value = {"type": _LIST, "enum": names, "mmax": len(names) - 1, "unitstyle": 9}
        value |= {"initial": [control.values.index(control.default)]}
    else:
        own = {"mode": int(control.widget == "toggle"), "text": control.label, "texton": control.label}
        value = {"type": _LIST, "enum": ["off", "on"], "mmax": 1, "initial": [control.default or 0]}
    if control.group == "takes" and control.id not in _MAPPED_BUTTONS:
        value["invisible"] = _HIDDEN
    if control.id == _MAIN_BUTTON:
        own |= {"activebgcolor": _ACCENT, "activetextcolor": _INK}
    if control.widget == "tabs":
        own = {"num_lines_patching": 1, "num_lines_presentation": 1}
    saved = _parameter(control, **value, initial_enable=int(control.widget != "button"))
    return own | {"parameter_enable": 1, "saved_attribute_attributes": saved}


def _parameter(control: Control, **fields: object) -> Json:
    short = f"{face.title(control.group)} {control.label.lower()}" if control.group in OPERATIONS else control.label
    named = {"longname": _long_name(control), "shortname": short} | fields
    return {"valueof": {f"parameter_{name}": value for name, value in named.items()}}


def _long_name(control: Control) -> str:
    """A Set keeps values, automation and mappings by this name, so it must never change."""
    group = "" if control.group in ("device", "common", "takes", "settings") else control.group
    return f"{group} {control.name}".replace("_", " ").strip().capitalize()


def _project() -> Json:
    """Max does not load a device without this."""
    return {
        "version": 1,
        "creationdate": BUILD_DATE,
        "modificationdate": BUILD_DATE,
        "viewrect": [0, 0, 300, 500],
        "autoorganize": 1,
        "hideprojectwindow": 1,
        "showdependencies": 1,
        "autolocalize": 0,
        "contents": {"patchers": {}},
        "layout": {},
        "searchpath": {},
        "detailsvisible": 0,
        "amxdtype": int.from_bytes(MIDI_EFFECT),
        "readonly": 0,
        "devpathtype": 0,
        "devpath": ".",
        "sortmode": 0,
        "viewmode": 0,
    }
