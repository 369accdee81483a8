// The takes made for one clip and purpose, and putting them in the Set. Each change is one undo step.

// `source` is the clip that takes go into, from Clips.read; with none, they get a new clip at `home`.
function Trial(name, source, home) {
    this.name = name;
    this.source = source;
    this.home = home;
    this.own = source && new Target(source, false);
    this.made = [null, null]; // by part: clips that the device made
    this.target = null; // where part 0 is now
    this.takes = [];
    this.index = -1; // the original
    this.kept = false;
}

Trial.prototype.targets = function () {
    return [this.own].concat(this.made).filter(Boolean);
};

Trial.prototype.involves = function (clipId) {
    return this.targets().some(function (target) {
        return target.base.id === clipId;
    });
};

Trial.prototype.isIntact = function () {
    return this.targets().every(function (target) {
        return target.isIntact();
    });
};

Trial.prototype.check = function () {
    this.made = this.made.map(function (target) {
        return target && target.clip() ? target : null; // deleted or undone, it is made again
    });
    this.targets().forEach(function (target) {
        target.check();
    });
    Clips.writableTrack(this.track());
};

Trial.prototype.track = function () {
    return this.own ? this.own.clip().track() : Lom.byId(this.home.trackId);
};

// Index -1 is the original.
Trial.prototype.show = function (index) {
    var trial = this, take = this.takes[index];
    this.check();
    Lom.undoStep(function () {
        var used = take ? trial.place(take) : [];
        trial.targets().forEach(function (target) {
            if (used.indexOf(target) < 0) {
                target.restore();
            }
        });
        trial.index = index;
    });
};

// Returns the targets that it wrote.
Trial.prototype.place = function (take) {
    var used = [], voice = this.made[1];
    if (this.own && this.own.fits(take)) {
        this.target = this.own;
    } else {
        this.made[0] = this.made[0] || this.newTarget(take);
        this.target = this.made[0];
    }
    if (take.notes[0]) {
        this.target.show(take, 0);
        used.push(this.target);
    }
    if (take.notes[1]) {
        if (voice && !voice.fits(take)) {
            voice.restore();
            voice = null;
        }
        this.made[1] = voice || new Target(Clips.read(Clips.createVoice(this.target.clip())), true);
        this.made[1].show(take, 1);
        used.push(this.made[1]);
    }
    return used;
};

Trial.prototype.newTarget = function (take) {
    var name = ((this.source ? this.source.name : "") + " " + this.name).trim();
    var like = this.source || {start: 0, end: take.origin + take.end / TABLE.quarter, meter: take.meter, notes: []};
    return new Target(Clips.read(Clips.create(this.track(), this.home.scene, name, like)), true, !like.notes.length);
};

// Where the take that is showing went.
Trial.prototype.whereText = function () {
    var take = this.takes[this.index], where = Clips.where(this.target.clip()), text;
    if (this.target === this.own) {
        text = take.notes[0] ? "In " + where + "." + this.own.savedText() : "The clip is unchanged.";
    } else {
        text = (this.own ? "The clip cannot grow there, so this is a new clip in " : "New clip in ") + where + ".";
    }
    if (take.notes[1]) {
        text += " Voice 2 is in " + Clips.where(this.made[1].clip()) + ", which needs an instrument.";
    }
    return text;
};
