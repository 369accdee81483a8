// Turns the controls, the Set and a clip into a message's values and notes.

var Request = {
    ROOTS: "C C# D Eb E F F# G Ab A Bb B".split(" "),

    // The controls' values, with the key filled in. `warning` is for the user.
    start: function (name) {
        var request = {name: name, kinds: TABLE.messages[name].kinds, values: Panel.valuesFor(name), warning: ""};
        var song = Lom.song(), mode;
        request.parts = [[]];
        request.origin = 0;
        // Without Scale Mode, Live's C major is only its default.
        if (!request.values.key && Panel.value("common_live_scale") && song.has("scale_mode") &&
                song.get("scale_mode")) {
            mode = TABLE.modes[song.api.get("scale_intervals").join(" ")];
            if (mode) {
                request.values.key = Request.ROOTS[song.get("root_note")] + " " + mode;
            } else {
                request.warning = " Live's scale is not one that the server knows, so it was not used.";
            }
        }
        return request;
    },

    addTime: function (request, meter) {
        request.values.meter = meter.text;
        request.values.tempo = Lom.song().get("tempo");
    },

    // With `ruled`, bars count as on the clip's ruler, and what comes before its start is context.
    // Otherwise the clip is only what is heard, from the bar in which that starts.
    addClip: function (request, source, ruled) {
        var bar = source.meter.bar, from = ruled ? -Notes.FAR : source.start - TABLE.early / TABLE.quarter;
        var origin = ruled ? 0 : Math.max(Math.floor(source.start / bar + Notes.NEAR), 0) * bar;
        request.notes = Notes.sounding(source.notes).filter(function (note) {
            return from <= note.start_time && note.start_time < source.end;
        });
        request.origin = origin;
        request.parts[0] = Request.onWire(request.notes, origin);
        request.values.length = Math.max(Notes.ticks(source.end - origin), 0);
        Request.addTime(request, source.meter);
        if (!request.values.drums && Clips.isDrums(Lom.byId(source.id).track())) {
            request.values.drums = 1;
        }
    },

    addContext: function (request, home, source) {
        var bar = source ? source.meter.bar : Lom.song().meter().bar, origin = request.origin;
        var until = (source ? source.end : 0) + bar * (request.values.bars || 0);
        Context.parts(Panel.value("common_context"), home, source, origin, until).forEach(function (notes) {
            request.parts.push(Request.onWire(notes, origin));
        });
    },

    // A switch for a list of notes stands for the selected ones.
    addSelection: function (request, selected) {
        var isSelected = Notes.among(selected), indices = [];
        (request.notes || []).forEach(function (note, index) {
            if (isSelected(note)) {
                indices.push(index);
            }
        });
        Object.keys(request.kinds).forEach(function (name) {
            if (request.kinds[name] === "indices" && request.values[name] && indices.length) {
                request.values[name] = indices.join(" ");
            } else if (request.kinds[name] === "indices") {
                delete request.values[name];
            }
        });
    },

    // From the first selected note's bar to the last one's, as in "5-6".
    barsOf: function (selected, source) {
        var bar = Notes.ticks(source.meter.bar), last = Math.ceil(Notes.ticks(source.end) / bar);
        var bars = selected.map(function (note) {
            var start = Notes.ticks(note.start_time), end = Notes.ticks(note.start_time + note.duration);
            // A note played just ahead of a bar line, and held over it, belongs to the bar after.
            return Math.floor(Math.min(start + TABLE.early, Math.max(end - 1, start)) / bar) + 1;
        }).map(function (number) {
            return Math.max(Math.min(number, last), 1);
        }).sort(function (a, b) {
            return a - b;
        });
        return bars[0] + "-" + bars[bars.length - 1];
    },

    onWire: function (notes, origin) {
        return notes.map(function (note) {
            return Notes.toWire(note, origin);
        });
    }
};
