// Live's notes are in beats of the clip; the server's are [pitch, start, duration, velocity], in ticks from an origin.

var Notes = {
    FAR: 1576800, // beats; the end of Live's timeline
    NEAR: 1e-6,

    ticks: function (beats) {
        return Math.round(beats * TABLE.quarter);
    },

    toWire: function (note, origin) {
        return [
            note.pitch,
            Notes.ticks(note.start_time - origin),
            Math.max(Notes.ticks(note.duration), 1),
            note.mute ? 0 : Math.max(Math.round(note.velocity), 1)
        ];
    },

    fromWire: function (four, origin) {
        return {
            pitch: four[0],
            start_time: origin + four[1] / TABLE.quarter,
            duration: four[2] / TABLE.quarter,
            velocity: four[3],
            mute: 0
        };
    },

    // Notes that the server cannot tell apart have one key.
    key: function (note) {
        return Notes.toWire(note, 0).join(" ");
    },

    among: function (notes) {
        var keys = {};
        notes.forEach(function (note) {
            keys[Notes.key(note)] = true;
        });
        return function (note) {
            return keys[Notes.key(note)] === true;
        };
    },

    without: function (notes, others) {
        var isOther = Notes.among(others);
        return notes.filter(function (note) {
            return !isOther(note);
        });
    },

    // Changes with any edit that a take could undo.
    fingerprint: function (notes) {
        return notes.map(function (note) {
            return [Notes.key(note), note.probability, note.velocity_deviation, note.release_velocity].join(" ");
        }).sort().join();
    },

    sounding: function (notes) {
        return notes.filter(function (note) {
            return !note.mute;
        });
    },

    changed: function (note, changes) {
        var copy = {};
        [note, changes].forEach(function (fields) {
            Object.keys(fields).forEach(function (name) {
                copy[name] = fields[name];
            });
        });
        delete copy.note_id;
        return copy;
    },

    read: function (clip) {
        return JSON.parse(clip.api().call("get_notes_extended", 0, 128, -Notes.FAR, 2 * Notes.FAR)).notes;
    },

    selected: function (clip) {
        return JSON.parse(clip.api().call("get_selected_notes_extended")).notes;
    },

    // Makes the clip hold `wanted`. A note that is already there is not touched, and so keeps its expression.
    // Live's Undo may stop between the removal and the addition, so `between` is called there.
    write: function (clip, wanted, between) {
        var present = Notes.read(clip), gone = Notes.without(present, wanted), added = Notes.without(wanted, present);
        if (gone.length) {
            clip.api().call("remove_notes_by_id", gone.map(function (note) {
                return note.note_id;
            }));
            between();
        }
        if (added.length) {
            clip.api().call("add_new_notes", {notes: added.map(function (note) {
                return Notes.changed(note, {});
            })});
        }
        present = Notes.read(clip);
        if (Notes.without(wanted, present).length || Notes.without(present, wanted).length) {
            throw new Refusal("Live did not accept all of the notes. Use Live's Undo if the clip looks wrong.");
        }
    },

    // The notes that were sent, after a part's removals and additions. A note that is only nudged keeps its chance.
    edited: function (sent, part, origin) {
        var alike = {}, byPitch = {}, gone, staying;
        sent.forEach(function (note) {
            alike[Notes.toWire(note, origin).join()] = note;
        });
        gone = part.removed.map(function (four) {
            return alike[four.join()];
        });
        staying = Notes.without(sent, gone.filter(Boolean));
        staying.forEach(function (note) {
            (byPitch[note.pitch] || (byPitch[note.pitch] = [])).push(note);
        });
        return staying.concat(part.added.map(function (four, index) {
            var was = gone[index] && gone[index].pitch === four[0] ? gone[index] : {};
            return (byPitch[four[0]] || []).reduce(Notes.clearOf, Notes.changed(was, Notes.fromWire(four, origin)));
        }).filter(function (note) {
            return note.pitch !== TABLE.pedal && note.duration > Notes.NEAR;
        }));
    },

    // The server leaves no overlap in its ticks, but Live's times are finer, and Live would cut the old note.
    clearOf: function (note, old) {
        var start = note.start_time, end = start + note.duration, oldEnd = old.start_time + old.duration;
        if (old.start_time < end - Notes.NEAR && start < oldEnd - Notes.NEAR) {
            note.start_time = old.start_time <= start ? oldEnd : start;
            note.duration = (old.start_time <= start ? end : old.start_time) - note.start_time;
        }
        return note;
    },

    // For a new clip that starts at `from`, which becomes `start`. A note ahead of the clip would not sound.
    cut: function (notes, from, to, start) {
        var early = TABLE.early / TABLE.quarter;
        return notes.filter(function (note) {
            var at = note.start_time;
            return at >= from - early && at < to && at + note.duration > from + Notes.NEAR;
        }).map(function (note) {
            var at = Math.max(note.start_time, from);
            return Notes.changed(note, {start_time: at - from + start, duration: note.start_time + note.duration - at});
        });
    }
};
