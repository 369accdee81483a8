// The controls' values, and what the device shows.

var Panel = {
    DISPLAYS: 2, // outlets
    SCRIPTING: 3,
    ROOM: 400, // characters in the message box
    values: {},
    shown: {},
    hidden: {},
    menus: {}, // the words that each menu of text holds

    // Null where the control says "not given".
    value: function (id) {
        return id in Panel.values ? Panel.values[id] : (TABLE.controls[id] || {initial: null}).initial;
    },

    // Takes a control's output, and says whether its value changed.
    receive: function (id, atoms) {
        var control = TABLE.controls[id], before = Panel.value(id), value = atoms[0];
        if (control.widget === "text") {
            value = atoms.slice(1).join(" ").trim() || null; // after the word "text"
        } else if (control.widget === "words") {
            value = Panel.menus[id][value - 1] || null;
        } else if (control.values.length) {
            value = control.values[Math.round(value)];
        } else if (control.whole) {
            value = Math.round(value);
        }
        Panel.values[id] = value;
        if (value !== before && /text|words/.test(control.widget)) {
            Panel.send(id + "_saved", [value || 0]);
        }
        return value !== before;
    },

    // Text that the Set has kept. A pattr that holds none gives 0.
    restore: function (id, atoms) {
        var text = atoms[0] === 0 ? null : atoms.join(" ").trim() || null;
        if (text !== Panel.value(id)) {
            Panel.values[id] = text;
            Panel.showText(id);
        }
    },

    // A menu also offers the text that it was saved with.
    showText: function (id, words) {
        var control = TABLE.controls[id], text = Panel.value(id), menu;
        if (control.widget === "text") {
            Panel.send(id, text ? ["set", text] : ["clear"]);
            return;
        }
        control.values = words || control.values;
        menu = control.values.concat(text && control.values.indexOf(text) < 0 ? [text] : []);
        if (!Panel.menus[id] || menu.join() !== Panel.menus[id].join()) {
            Panel.menus[id] = menu;
            Panel.send(id, ["clear"]);
            ["auto"].concat(menu).forEach(function (item) {
                Panel.send(id, ["append", item]);
            });
        }
        Panel.send(id, ["set", menu.indexOf(text) + 1]);
    },

    send: function (box, message) {
        outlet(Panel.SCRIPTING, ["script", "send", box].concat(message));
    },

    // The parameters of a message that the controls give. A default is left out, so that a prompt may overrule it.
    valuesFor: function (message) {
        var controls = TABLE.messages[message].controls, values = {};
        Object.keys(controls).forEach(function (name) {
            var value = Panel.value(controls[name]), usual = TABLE.messages[message].defaults[name];
            if (value !== null && value !== usual && !(Math.abs(value - usual) < Notes.NEAR)) {
                values[name] = value;
            }
        });
        return values;
    },

    showPage: function () {
        var page = Panel.value("device_operation"), view = Panel.value("device_view");
        Object.keys(TABLE.folded).forEach(function (box) {
            var pages = TABLE.folded[box][0], fold = TABLE.folded[box][1] || view;
            var hidden = Number(fold !== view || (pages.length > 0 && pages.indexOf(page) < 0));
            if (Panel.hidden[box] !== hidden) {
                Panel.hidden[box] = hidden;
                outlet(Panel.SCRIPTING, ["script", "sendbox", box, "hidden", hidden]);
            }
        });
        Panel.send("device", ["setwidth", TABLE.widths[view]]);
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
        } finally {
            Lom.release();
        }
    }
};
