// The controls' values, and what the device shows.

var Panel = {
    DISPLAYS: 2, // outlets
    SCRIPTING: 3,
    ROOM: 250, // characters in the message box
    values: {},
    shown: {},

    // Null where the control says "not given".
    value: function (id) {
        return id in Panel.values ? Panel.values[id] : (TABLE.controls[id] || {initial: null}).initial;
    },

    // Takes a control's output, and says whether its value changed.
    receive: function (id, atoms) {
        var control = TABLE.controls[id], before = Panel.value(id), value = atoms[0];
        if (control.widget === "text") {
            value = atoms.slice(1).join(" ").trim() || null; // after the word "text"
        } else if (control.values.length) {
            value = control.values[Math.round(value)];
        } else if (control.whole) {
            value = Math.round(value);
        }
        Panel.values[id] = value;
        return value !== before;
    },

    // The parameters of a message that the controls give.
    valuesFor: function (message) {
        var controls = TABLE.messages[message].controls, values = {};
        Object.keys(controls).forEach(function (name) {
            if (Panel.value(controls[name]) !== null) {
                values[name] = Panel.value(controls[name]);
            }
        });
        return values;
    },

    showPage: function () {
        Object.keys(TABLE.pages).forEach(function (page) {
            var verb = page === Panel.value("device_operation") ? "show" : "hide";
            TABLE.pages[page].forEach(function (box) {
                outlet(Panel.SCRIPTING, ["script", verb, box]);
            });
        });
    },

    show: function (display, text) {
        if (Panel.shown[display] !== text) {
            Panel.shown[display] = text;
            outlet(Panel.DISPLAYS, [display, "set", text]);
        }
    },

    say: function (text) {
        var more = "... (all of it is in the Max window)";
        if (text.length > Panel.ROOM) {
            post("Motifbridge: " + text + "\n");
            text = text.slice(0, Panel.ROOM - more.length) + more;
        }
        Panel.show("message", text);
    },

    attempt: function (work) {
        try {
            work();
        } catch (problem) {
            Panel.say(problem instanceof Refusal ? problem.message : "The device failed: " + problem);
            if (!(problem instanceof Refusal)) {
                throw problem;
            }
        }
    }
};
