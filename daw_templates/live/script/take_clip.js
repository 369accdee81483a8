// A clip that takes are tried in. It remembers how it was, and never writes over an edit of the user's.

// `made` is for an empty clip that the device has made. It needs no saved copy, and has each take's length.
function TakeClip(read, made) {
    this.base = read;
    this.made = made;
    this.savedId = 0;
    this.seen = {}; // every state that the device left it in, since Live's Undo may go back to any of them
    this.seen[TakeClip.state(read)] = true;
}

TakeClip.state = function (read) {
    return [read.start, read.end, read.meter.text, Notes.fingerprint(read.notes)].join(";");
};

TakeClip.prototype.clip = function () {
    return Lom.byId(this.base.id);
};

TakeClip.prototype.isIntact = function () {
    var clip = this.clip();
    var read = clip && Clips.read(clip);
    return Boolean(clip) && (this.seen[TakeClip.state(read)] === true || (this.made && !read.notes.length));
};

TakeClip.prototype.savedText = function () {
    var saved = Lom.byId(this.savedId);
    return saved ? " The original is saved in " + Clips.where(saved) + "." : "";
};

TakeClip.prototype.check = function () {
    var clip = this.clip();
    if (!clip) {
        throw new Refusal("A clip or its track was deleted, so nothing was written.");
    }
    Clips.writableTrack(clip.track());
    if (clip.get("is_recording")) {
        throw new Refusal("A clip is recording, so it is left as it is.");
    }
    if (!this.isIntact()) {
        throw new Refusal("A clip was edited, so it is left as it is. Generate again." + this.savedText());
    }
    return clip;
};

// A looped Arrangement clip cannot be lengthened, and any other would cut into its neighbour.
TakeClip.prototype.fits = function (end) {
    var clip = this.clip(), base = this.base, start;
    if (end <= base.end + Notes.NEAR || clip.scene() >= 0) {
        return true;
    }
    start = clip.get("start_time");
    return !base.looping && !/take_lanes/.test(clip.path()) &&
        Clips.isFree(clip.track(), start, start + end - base.entry, clip.id);
};

TakeClip.prototype.show = function (notes, end, meter) {
    var saved = Lom.byId(this.savedId), base = this.base;
    if (!(saved && Notes.read(saved).length) && Notes.without(base.notes, notes).length) {
        this.save();
    }
    end = Notes.ticks(end) === Notes.ticks(base.end) ? base.end : end;
    this.write(notes, end, base.notes.length ? base.meter : meter);
    return this;
};

TakeClip.prototype.restore = function () {
    this.write(this.base.notes, this.base.end, this.base.meter);
};

TakeClip.prototype.save = function () {
    var saved;
    this.restore();
    saved = Clips.copy(this.clip(), (this.base.name || "Clip") + " (original)");
    saved.api().set("muted", 1); // so that launching its scene sounds as it did
    this.savedId = saved.id;
};

TakeClip.prototype.write = function (notes, end, meter) {
    var clip = this.clip(), base = this.base, seen = this.seen;

    function remember() {
        seen[TakeClip.state(Clips.read(clip))] = true;
    }

    try {
        Notes.write(clip, notes, remember);
        remember();
        Clips.setEnd(clip, end, end === base.end ? base.endMarker : this.made ? end : Math.max(end, base.endMarker));
        Clips.setMeter(clip, meter);
    } finally {
        remember();
    }
};
