// A clip that takes are tried in. It remembers how it was, and never writes over an edit of the user's.

// `made` is for a clip that the device has made, which needs no saved copy. An `elastic` one has each take's length.
function Target(read, made, elastic) {
    this.base = read;
    this.made = made;
    this.elastic = elastic;
    this.savedId = 0;
    this.seen = {}; // every state that the device left it in, since Live's Undo may go back to any of them
    this.seen[Target.state(read)] = true;
}

Target.state = function (read) {
    return [read.start, read.end, read.meter.text, Notes.fingerprint(read.notes)].join(";");
};

Target.prototype.clip = function () {
    return Lom.byId(this.base.id);
};

Target.prototype.isIntact = function () {
    var clip = this.clip();
    return Boolean(clip) && this.seen[Target.state(Clips.read(clip))] === true;
};

Target.prototype.savedText = function () {
    var saved = Lom.byId(this.savedId);
    return saved ? " The original is saved in " + Clips.where(saved) + "." : "";
};

Target.prototype.check = function () {
    var clip = this.clip();
    if (!clip) {
        throw new Refusal("The clip or its track was deleted, so nothing was written.");
    }
    Clips.writableTrack(clip.track());
    if (clip.get("is_recording")) {
        throw new Refusal("The clip is recording, so it is left as it is.");
    }
    if (!this.isIntact()) {
        throw new Refusal("The clip was edited, so it is left as it is. Generate again." + this.savedText());
    }
};

// A clip that ends inside a bar does not grow just because that bar was rewritten.
Target.prototype.endWith = function (take) {
    var base = this.base, end = take.origin + take.end / TABLE.quarter;
    var barLine = Math.ceil(base.end / base.meter.bar - Notes.NEAR) * base.meter.bar;
    return end > barLine + Notes.NEAR || this.elastic ? end : base.end;
};

// A looped Arrangement clip cannot be lengthened, and any other would cut into its neighbour.
Target.prototype.fits = function (take) {
    var clip = this.clip(), base = this.base, end = this.endWith(take), start;
    if (end <= base.end || clip.scene() >= 0) {
        return true;
    }
    start = clip.get("start_time");
    return !base.looping && !/take_lanes/.test(clip.path()) &&
        Clips.isFree(clip.track(), start, start + end - base.entry, clip.id);
};

Target.prototype.show = function (take, part) {
    var wanted = Notes.withTake(this.base.notes, take, part);
    if (!this.made && !Lom.byId(this.savedId) && Notes.without(this.base.notes, wanted).length) {
        this.save();
    }
    this.write(wanted, this.endWith(take), this.base.notes.length ? this.base.meter : take.meter);
};

Target.prototype.restore = function () {
    this.write(this.base.notes, this.base.end, this.base.meter);
};

Target.prototype.save = function () {
    var saved;
    this.restore();
    saved = Clips.copy(this.clip(), (this.base.name || "Clip") + " (original)");
    saved.api.set("muted", 1); // so that launching its scene sounds as it did
    this.savedId = saved.id;
};

Target.prototype.write = function (notes, end, meter) {
    var clip = this.clip(), base = this.base;
    var endMarker = end === base.end ? base.endMarker : this.elastic ? end : Math.max(end, base.endMarker);
    try {
        Notes.write(clip, notes);
        Clips.setEnd(clip, end, endMarker);
        Clips.setMeter(clip, meter);
    } finally {
        this.seen[Target.state(Clips.read(clip))] = true;
    }
};
