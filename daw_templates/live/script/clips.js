// Reading clips, and making new ones where there is room.

var Clips = {
    selected: function () {
        var clip = Lom.at("live_set view detail_clip") || Lom.at("live_set view highlighted_clip_slot clip");
        return clip && clip.get("is_midi_clip") ? clip : null;
    },

    // All times are the clip's own beats, except `songStart`.
    read: function (clip) {
        var looping = Boolean(clip.get("looping")), loopStart = clip.get("loop_start");
        var entry = looping ? clip.get("start_marker") : loopStart;
        return {
            id: clip.id,
            name: clip.name(),
            meter: clip.meter(),
            notes: Notes.read(clip),
            looping: looping,
            loopStart: loopStart,
            entry: entry,
            start: Math.min(entry, loopStart),
            end: clip.get("loop_end"), // with looping off, this is the clip's end
            endMarker: clip.get("end_marker"),
            songStart: clip.get("is_arrangement_clip") ? clip.get("start_time") : null
        };
    },

    // Where new clips go: beside the selected clip, else in the highlighted slot, else on the device's track.
    home: function (clip) {
        var places = [clip, Lom.at("live_set view highlighted_clip_slot"), Lom.at("this_device")];
        var place = places.filter(function (each) {
            return each && each.track() && each.track().get("has_midi_input");
        })[0];
        if (!place) {
            throw new Refusal("Select a clip or an empty slot on a MIDI track.");
        }
        return {trackId: place.track().id, scene: Math.max(place.scene(), 0)};
    },

    isDrums: function (track) {
        return track.children("devices").some(function (device) {
            return device.get("can_have_drum_pads");
        });
    },

    writableTrack: function (track) {
        if (!track) {
            throw new Refusal("The track was deleted, so nothing was written.");
        }
        if (track.get("is_frozen")) {
            throw new Refusal("The track \"" + track.name() + "\" is frozen. Unfreeze it, and try again.");
        }
        return track;
    },

    where: function (clip) {
        var place = clip.scene() < 0 ? "the Arrangement" : "Session slot " + (clip.scene() + 1);
        return place + " of \"" + clip.track().name() + "\"";
    },

    slot: function (track, scene) {
        return Lom.at(track.path() + " clip_slots " + scene);
    },

    emptySlot: function (track, fromScene) {
        var count = track.api().getcount("clip_slots"), scene = Math.min(Math.max(fromScene, 0), count), slot;
        while (scene < count && Clips.slot(track, scene).get("has_clip")) {
            scene += 1;
        }
        if (scene === count) {
            Lom.song().api().call("create_scene", -1);
        }
        slot = Clips.slot(track, scene);
        if (!slot) {
            throw new Refusal("Live could not add a scene. Empty a slot of \"" + track.name() + "\" below the clip.");
        }
        return slot;
    },

    made: function (clip, name) {
        if (!clip) {
            throw new Refusal("Live did not make the new clip, so nothing was changed.");
        }
        clip.api().set("name", name);
        return clip;
    },

    // `like` has the fields of Clips.read that shape a clip: start, end and meter.
    create: function (track, fromScene, name, like) {
        var slot = Clips.emptySlot(track, fromScene), clip;
        slot.api().call("create_clip", Math.max(like.end, like.meter.bar));
        clip = Clips.made(slot.child("clip"), name);
        clip.api().set("loop_start", like.start);
        clip.api().set("start_marker", like.start);
        Clips.setEnd(clip, like.end, like.end);
        Clips.setMeter(clip, like.meter);
        return clip;
    },

    // Live can duplicate only a Session clip into a slot; of an Arrangement clip, the notes are copied.
    copy: function (clip, name) {
        var read = Clips.read(clip), slot, copy;
        if (clip.scene() < 0) {
            copy = Clips.create(clip.track(), 0, name, read);
            Notes.write(copy, read.notes);
            return copy;
        }
        slot = Clips.emptySlot(clip.track(), clip.scene());
        clip.child("canonical_parent").api().call("duplicate_clip_to", "id " + slot.id);
        return Clips.made(slot.child("clip"), name);
    },

    // An empty clip for a new part, in a scene; or, given `from`, at that beat of the Arrangement.
    createPart: function (name, like, scene, from) {
        var track = Clips.trackFor(name, function (each) {
            return from !== null ? Clips.isFree(each, from, from + like.end - like.start) :
                !Clips.slot(each, scene).get("has_clip");
        });
        var clip = Clips.create(track, scene, name, like), placed;
        if (from === null) {
            return clip;
        }
        placed = track.api().call("duplicate_clip_to_arrangement", "id " + clip.id, from);
        clip.child("canonical_parent").api().call("delete_clip");
        return Clips.made(Lom.byId(placed && Number(placed[1])), name);
    },

    // A track of that name is used again if it has room.
    trackFor: function (name, hasRoom) {
        var track = Lom.song().children("tracks").filter(function (each) {
            return each.name() === name && each.get("has_midi_input") && !each.get("is_frozen") && hasRoom(each);
        })[0];
        return track || Clips.append("tracks", "create_midi_track", name);
    },

    append: function (list, creator, name) {
        var count = Lom.song().api().getcount(list), made;
        Lom.song().api().call(creator, -1);
        made = Lom.at("live_set " + list + " " + count);
        if (!made) {
            throw new Refusal("Live could not add \"" + name + "\" to its " + list + ", so the take is not whole.");
        }
        made.api().set("name", name);
        return made;
    },

    isFree: function (track, from, to, exceptId) {
        return track.children("arrangement_clips").every(function (clip) {
            return clip.id === exceptId || clip.get("end_time") <= from + Notes.NEAR ||
                clip.get("start_time") >= to - Notes.NEAR;
        });
    },

    setEnd: function (clip, end, endMarker) {
        if (clip.get("loop_end") !== end) {
            clip.api().set("loop_end", end);
        }
        if (clip.get("end_marker") !== endMarker) {
            clip.api().set("end_marker", endMarker);
        }
    },

    setMeter: function (clip, meter) {
        if (clip.meter().text !== meter.text) {
            clip.api().set("signature_numerator", meter.beats);
            clip.api().set("signature_denominator", meter.unit);
        }
    }
};
