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
            Math.max(Math.round(note.velocity), 1)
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
        return Notes.toWire(note, 0).join(" ") + (note.mute ? " muted" : "");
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
        return JSON.parse(clip.api.call("get_notes_extended", 0, 128, -Notes.FAR, 2 * Notes.FAR)).notes;
    },

    selected: function (clip) {
        return JSON.parse(clip.api.call("get_selected_notes_extended")).notes;
    },

    // Makes the clip hold `wanted`. A note that is already there is not touched, and so keeps its expression.
    write: function (clip, wanted) {
        var present = Notes.read(clip), added = Notes.without(wanted, present), after;
        Notes.removeAllBut(clip, present, Notes.among(wanted));
        if (added.length) {
            clip.api.call("add_new_notes", {notes: added.map(function (note) {
                return Notes.changed(note, {});
            })});
        }
        after = Notes.read(clip);
        if (Notes.without(wanted, after).length || Notes.without(after, wanted).length) {
            throw new Refusal("Live did not accept all of the notes. Use Live's Undo if the clip looks wrong.");
        }
    },

    // One call for each run of neighbours on a pitch.
    removeAllBut: function (clip, present, stays) {
        var runs = [], run = null;
        present.slice().sort(function (a, b) {
            return a.pitch - b.pitch || a.start_time - b.start_time;
        }).forEach(function (note) {
            if (stays(note)) {
                run = null;
            } else if (run && run.pitch === note.pitch) {
                run.last = note.start_time;
            } else {
                runs.push(run = {pitch: note.pitch, first: note.start_time, last: note.start_time});
            }
        });
        runs.forEach(function (each) {
            var span = each.last - each.first + 2 * Notes.NEAR;
            clip.api.call("remove_notes_extended", each.pitch, 1, each.first - Notes.NEAR, span);
        });
    },

    // `base` with one part of a take in place.
    withTake: function (base, take, part) {
        var written = take.notes[part].map(function (four) {
            return Notes.fromWire(four, take.origin);
        });
        var isWritten = Notes.among(written), added = Notes.without(written, base), byPitch = {};
        var staying = base.filter(function (note) {
            var tick = Notes.ticks(note.start_time - take.origin);
            var inSpans = take.spans.some(function (span) {
                return span[0] <= tick && tick < span[1];
            });
            // The server never saw a muted note, so one gives way only where Live cannot hold both.
            return !inSpans || isWritten(note) || (note.mute && !added.some(function (other) {
                return Notes.overlap(note, other);
            }));
        });

        function hold(note) {
            (byPitch[note.pitch] || (byPitch[note.pitch] = [])).push(note);
        }

        // Live cuts an old note to fit a new one of its pitch. Here the new one yields.
        function fits(note) {
            (byPitch[note.pitch] || []).forEach(function (other) {
                if (Notes.overlap(note, other)) {
                    note.duration = Math.max(other.start_time - note.start_time, 0);
                }
            });
            if (note.duration > Notes.NEAR) {
                hold(note);
            }
            return note.duration > Notes.NEAR;
        }

        staying.forEach(hold);
        return staying.concat(added.sort(function (a, b) {
            return b.start_time - a.start_time;
        }).filter(fits));
    },

    overlap: function (a, b) {
        return a.pitch === b.pitch &&
            a.start_time < b.start_time + b.duration - Notes.NEAR &&
            b.start_time < a.start_time + a.duration - Notes.NEAR;
    }
};
