// The clips that a request is about, and what the other tracks play meanwhile. All go in the first clip's time.

var Sources = {
    // The selected clip, and those that play with it on the other selected tracks. Each is {read, trackId, notes, end,
    // shift}: `shift` takes its own beats to the first clip's.
    chosen: function (clip) {
        var first = Clips.read(clip), scene = clip.scene(), trackId = clip.track().id, reads = [first], length;
        Lom.song().children("tracks").forEach(function (track) {
            var other = Panel.value("common_context") !== "selected" && track.id !== trackId &&
                track.get("is_part_of_selection") && track.get("has_midi_input") && Sources.beside(track, clip, scene);
            if (other) {
                reads.push(Clips.read(other));
            }
        });
        length = Math.max.apply(null, reads.map(function (read) {
            return read.end - read.entry;
        }));
        return reads.map(function (read) {
            var source = {read: read, trackId: Lom.byId(read.id).track().id, notes: read.notes, end: read.end};
            source.shift = first.entry - read.entry + (scene < 0 ? read.songStart - first.songStart : 0);
            if (scene >= 0 && read.looping && read.end - read.entry < length - Notes.NEAR) { // a shorter loop repeats
                source.end = read.entry + length;
                source.notes = read.notes.filter(function (note) {
                    return note.start_time < read.end;
                }).concat(Sources.played(Notes.changed(read, {entry: read.loopStart}), read.end, source.end));
            }
            return source;
        });
    },

    beside: function (track, clip, scene) {
        return scene >= 0 ? Clips.slot(track, scene).child("clip") : track.children("arrangement_clips").filter(
            function (other) {
                return other.get("start_time") < clip.get("end_time") && other.get("end_time") > clip.get("start_time");
            })[0];
    },

    // {track, notes} for each track to fit in with, beside `source` (from Clips.read, or null), up to beat `until`.
    context: function (trackIds, scene, source, until) {
        var which = Panel.value("common_context"), tracks = which === "none" ? [] : Lom.song().children("tracks");
        return tracks.filter(function (track) {
            var isWanted = which === "all" ? !track.get("mute") : track.get("is_part_of_selection");
            return isWanted && trackIds.indexOf(track.id) < 0 && track.get("has_midi_input");
        }).map(function (track) {
            return {track: track, notes: source && source.songStart !== null ?
                Sources.arranged(track, source, source.start, until) :
                Sources.inScene(track, scene, source ? source.entry : 0, until)};
        }).filter(function (each) {
            return each.notes.length;
        });
    },

    inScene: function (track, scene, launch, until) {
        var clip = Clips.slot(track, scene).child("clip"), read;
        if (!clip || clip.get("muted")) {
            return [];
        }
        read = Clips.read(clip);
        return Sources.played(read, launch, Math.max(until, launch + read.end - read.entry));
    },

    arranged: function (track, source, from, until) {
        var shift = source.entry - source.songStart;
        return track.children("arrangement_clips").reduce(function (notes, clip) {
            var start = clip.get("start_time") + shift, end = Math.min(clip.get("end_time") + shift, until);
            if (start >= end || end <= from || clip.get("muted")) {
                return notes;
            }
            return notes.concat(Sources.played(Clips.read(clip), start, end));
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
