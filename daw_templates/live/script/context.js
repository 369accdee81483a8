// What the other tracks play while the clip does.

var Context = {
    // One list of notes for each track, in the time of `source` (from Clips.read, or null), up to beat `until`.
    parts: function (which, home, source, from, until) {
        var tracks = which === "none" ? [] : Lom.song().children("tracks");
        return tracks.filter(function (track) {
            var chosen = which === "all" ? !track.get("mute") : track.get("is_part_of_selection");
            // The server would read drums as harmony.
            return chosen && track.id !== home.trackId && track.get("has_midi_input") && !Clips.isDrums(track);
        }).map(function (track) {
            var arranged = source && source.songStart !== null;
            var notes = arranged ? Context.arranged(track, source, from, until) :
                Context.inScene(track, home.scene, source ? source.entry : 0, until);
            return notes.filter(function (note) {
                return note.start_time >= from;
            });
        }).filter(function (notes) {
            return notes.length;
        });
    },

    inScene: function (track, scene, launch, until) {
        var clip = Clips.slot(track, scene).child("clip"), read;
        if (!clip || clip.get("muted")) {
            return [];
        }
        read = Clips.read(clip);
        return Context.played(read, launch, Math.max(until, launch + read.end - read.entry));
    },

    arranged: function (track, source, from, until) {
        var shift = source.entry - source.songStart;
        return track.children("arrangement_clips").reduce(function (notes, clip) {
            var start = clip.get("start_time") + shift, end = Math.min(clip.get("end_time") + shift, until);
            if (start >= end || end <= from || clip.get("muted")) {
                return notes;
            }
            return notes.concat(Context.played(Clips.read(clip), start, end));
        }, []);
    },

    // The notes heard from a clip that is launched at one beat and stopped at another, with its loop unrolled.
    played: function (read, launch, stop) {
        var heard = [], notes = Notes.sounding(read.notes), from = read.entry, at = launch;

        function hear(note) {
            var start = at + note.start_time - from;
            if (from <= note.start_time && note.start_time < read.end && start < stop) {
                heard.push(Notes.changed(note, {
                    start_time: start,
                    duration: Math.min(note.duration, read.end - note.start_time)
                }));
            }
        }

        do {
            notes.forEach(hear);
            at += read.end - from;
            from = read.loopStart;
        } while (read.looping && at < stop && read.end > from);
        return heard;
    }
};
