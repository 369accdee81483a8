// Turns the controls, the Set and a clip into a message's values and notes.

var Request = {
    NAME_CHARACTERS: 40,

    // The controls' values, with the key filled in. `warning` is for the user.
    start: function (name) {
        var request = {name: name, kinds: TABLE.messages[name].kinds, values: Panel.valuesFor(name), warning: ""};
        var song = Lom.song(), mode;
        request.parts = [];
        // Without Scale Mode, Live's C major is only its default.
        if (!request.values.key && Panel.value("common_live_scale") && song.has("scale_mode") &&
                song.get("scale_mode")) {
            mode = TABLE.modes[song.api().get("scale_intervals").join(" ")];
            if (mode) {
                request.values.key = TABLE.tonics[song.get("root_note")] + " " + mode;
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

    addTrack: function (request, track, use, edges, notes) {
        var name = track.name().replace(/;/g, ",").slice(0, Request.NAME_CHARACTERS);
        var entry = [use + (Clips.isDrums(track) ? " drums" : "")].concat(edges.map(Notes.ticks), [name]).join(" ");
        request.values.tracks = request.parts.length ? request.values.tracks + ";" + entry : entry;
        request.parts.push(notes);
    },

    // With no sources, the home track is sent empty. `beside` is the selected clip, even if it is not one of them.
    addTracks: function (request, sources, home, beside) {
        var trackIds = [home.trackId], until = beside ? beside.end : 0;
        sources.forEach(function (source) {
            var edges = [source.read.start + source.shift, source.end + source.shift];
            var notes = Request.onWire(source.notes, -source.shift);
            Request.addTrack(request, Lom.byId(source.trackId), "chosen", edges, notes);
            trackIds.push(source.trackId);
            until = Math.max(until, edges[1]);
        });
        if (!sources.length) {
            Request.addTrack(request, Lom.byId(home.trackId), "chosen", [0, 0], []);
        }
        until += (beside ? beside.meter : Lom.song().meter()).bar * (Panel.value(request.name + "_bars") || 0);
        (request.values.capture ? [] : Sources.context(trackIds, home.scene, beside, until)).forEach(function (each) {
            Request.addTrack(request, each.track, "context", [0, 0], Request.onWire(each.notes, 0));
        });
        request.values.ruled = 1;
    },

    // The Lock switch stands for the selected notes.
    addLock: function (request, notes, selected) {
        var isSelected = Notes.among(selected), indices = [];
        notes.forEach(function (note, index) {
            if (isSelected(note)) {
                indices.push(index);
            }
        });
        request.values.lock = request.values.lock ? indices.join(" ") : "";
        if (!request.values.lock) {
            delete request.values.lock;
        }
    },

    selectionOf: function (selected) {
        var onsets = selected.map(function (note) {
            return Notes.ticks(note.start_time);
        });
        return "notes " + Math.min.apply(null, onsets) + " " + Math.max.apply(null, onsets);
    },

    onWire: function (notes, origin) {
        return notes.map(function (note) {
            return Notes.toWire(note, origin);
        });
    }
};
