// The takes made for some clips and one purpose, and putting them in the Set. All the parts of a take go together.

// `sources` are the clips that takes go into, from Sources.chosen; with none, they get a new clip at `home`.
function TakeList(name, sources, home) {
    this.name = name;
    this.sources = sources;
    this.home = home;
    this.own = sources.map(function (source) {
        return new TakeClip(source.read, false);
    });
    this.trackIds = sources.length ? sources.map(function (source) { // by part
        return source.trackId;
    }) : [home.trackId];
    this.made = {}; // clips that the device made, by part and section
    this.sceneIds = {}; // by section
    this.used = []; // the clips that hold the take
    this.takes = [];
    this.index = -1; // the original
    this.kept = false;
}

TakeList.prototype.takeClips = function () {
    var made = this.made;
    return this.own.concat(Object.keys(made).map(function (key) {
        return made[key];
    }).filter(function (takeClip) {
        return takeClip.clip(); // deleted or undone, it is made again
    }));
};

TakeList.prototype.involves = function (clipId) {
    return this.takeClips().some(function (takeClip) {
        return takeClip.base.id === clipId;
    });
};

TakeList.prototype.isIntact = function () {
    return this.takeClips().every(function (takeClip) {
        return takeClip.isIntact();
    });
};

TakeList.prototype.check = function () {
    this.takeClips().forEach(function (takeClip) {
        takeClip.check();
    });
    this.trackIds.map(Lom.byId).forEach(Clips.writableTrack);
};

// Index -1 is the original.
TakeList.prototype.show = function (index) {
    var take = this.takes[index];
    this.check();
    this.used = [];
    (take ? take.parts : []).forEach(function (part) {
        var source = this.sources[part.number] || {notes: [], shift: 0};
        var notes = Notes.edited(source.notes, part, -source.shift);
        this[take.markers.length ? "placeSections" : "place"](take, part, notes, source.shift);
    }, this);
    this.takeClips().forEach(function (takeClip) {
        if (this.used.indexOf(takeClip) < 0) {
            takeClip.restore();
        }
    }, this);
    this.index = index;
};

// The clip made for this purpose before, if it can have this end, or else one from `create`.
TakeList.prototype.madeFor = function (key, end, create) {
    var takeClip = this.made[key];
    if (!takeClip || !takeClip.clip() || !takeClip.fits(end)) {
        if (takeClip && takeClip.clip()) {
            takeClip.restore();
        }
        this.made[key] = new TakeClip(Clips.read(create.call(this)), true);
    }
    return this.made[key];
};

// In its own clip if that can hold it. Otherwise it gets a new one, which plays together with the take's first.
TakeList.prototype.place = function (take, part, notes, shift) {
    var own = this.own[part.number], end = part.end - shift, first = this.used[0] || this.own[0], takeClip = own;
    var track = Lom.byId(this.trackIds[part.number]), like = own ? own.base : first && !track ? first.base : {start: 0};
    var scene = first ? Math.max(first.clip().scene(), 0) : this.home.scene;
    var from = like.songStart + like.start - like.entry;
    if (!own || !own.fits(end)) {
        end = !own && end > like.end && end < like.end + take.meter.bar ? like.end : end; // so that they loop together
        takeClip = this.madeFor(track ? part.number : part.name, end, function () {
            var shape = {start: like.start, end: end, meter: take.meter};
            return track ? Clips.create(track, scene, ((like.name || "") + " " + this.name).trim(), shape) :
                Clips.createPart(part.name, shape, scene, like.songStart !== null && from >= 0 ? from : null);
        });
        notes = Notes.cut(notes, like.start, Infinity, like.start);
    }
    this.used.push(takeClip.show(notes, end, take.meter));
};

// A song leaves the loop's clips alone. Each section is a new scene, with a clip for each part that plays in it.
TakeList.prototype.placeSections = function (take, part, notes, shift) {
    var trackIds = this.trackIds, early = TABLE.early / TABLE.quarter;
    take.markers.forEach(function (marker, index) {
        var next = take.markers[index + 1], section = index + " " + marker.name;
        var like = {start: 0, end: (next ? next.start : take.end) - marker.start, meter: take.meter};
        var played = Notes.cut(notes, marker.start - shift, (next ? next.start - early : take.end) - shift, 0);
        var scene = Lom.byId(this.sceneIds[section]) || Clips.append("scenes", "create_scene", marker.name);
        this.sceneIds[section] = scene.id;
        if (played.length) {
            this.used.push(this.madeFor(section + " " + (trackIds[part.number] || part.name), like.end, function () {
                var track = Lom.byId(trackIds[part.number]) || Clips.trackFor(part.name, function (each) {
                    return trackIds.indexOf(each.id) < 0;
                });
                return Clips.create(track, scene.scene(), marker.name, like);
            }).show(played, like.end, take.meter));
        }
    }, this);
};

// Where the take that is showing went.
TakeList.prototype.whereText = function () {
    var take = this.takes[this.index], first = this.used[0], sent = this.trackIds.length, text = "";
    var names = take.parts.filter(function (part) {
        return part.number >= sent;
    }).map(function (part) {
        return "\"" + part.name + "\"";
    });
    var where = first && Clips.where(first.clip()), more = take.parts.length - names.length - 1;
    where += more > 0 ? ", and on " + more + " more track" + (more > 1 ? "s." : ".") : ".";
    if (take.markers.length) {
        text = "The song is in " + take.markers.length + " new scenes.";
    } else if (more >= 0 && !first.made) {
        text = "In " + where + first.savedText();
    } else if (more >= 0) {
        text = (this.own.length ? "The clip cannot grow there, so this is a new clip in " : "New clip in ") + where;
    }
    return (text + (names.length ? " New parts are on " + names.join(", ") + ". Give each an instrument." : "")).trim();
};
