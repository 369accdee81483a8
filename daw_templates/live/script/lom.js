// Live's object model, without LiveAPI's surprises.

// Thrown with words for the user, and shown on the device.
function Refusal(message) {
    this.message = message;
}

function Lom(api) {
    this.api = api;
    this.id = Number(String(api.id).replace("id ", ""));
}

// Null for an object that is missing or deleted.
Lom.at = function (path) {
    var found = new Lom(new LiveAPI(path));
    return found.id && found.path() ? found : null;
};

Lom.byId = function (id) {
    return id ? Lom.at("id " + id) : null;
};

Lom.song = function () {
    return Lom.theSong || (Lom.theSong = Lom.at("live_set"));
};

Lom.undoStep = function (write) {
    function mark(edge) {
        try {
            Lom.song().api.call(edge);
        } catch (undocumented) {
            post("Motifbridge: this Live has no " + edge + "\n");
        }
    }
    mark("begin_undo_step");
    try {
        write();
    } finally {
        mark("end_undo_step");
    }
};

Lom.prototype.path = function () {
    return this.api.unquotedpath;
};

Lom.prototype.get = function (property) {
    return this.api.get(property)[0];
};

Lom.prototype.name = function () {
    return this.api.get("name").join(" ");
};

Lom.prototype.has = function (member) {
    return this.api.info.split(/\s+/).indexOf(member) >= 0;
};

Lom.prototype.child = function (name) {
    return Lom.byId(Number(this.api.get(name)[1]));
};

Lom.prototype.children = function (name) {
    return this.api.get(name).filter(function (item) {
        return Number(item) > 0;
    }).map(Lom.byId);
};

// Of a clip, slot or device, however deep in racks. Null on the return and main tracks.
Lom.prototype.track = function () {
    var match = /^live_set tracks \d+/.exec(this.path());
    return match && Lom.at(match[0]);
};

// Of a Session clip or slot; -1 for anything else.
Lom.prototype.scene = function () {
    var match = /clip_slots (\d+)/.exec(this.path());
    return match ? Number(match[1]) : -1;
};

// Of the song or a clip.
Lom.prototype.meter = function () {
    return Lom.meterOf(this.get("signature_numerator"), this.get("signature_denominator"));
};

Lom.meterOf = function (beats, unit) {
    return {beats: beats, unit: unit, text: beats + "/" + unit, bar: 4 * beats / unit};
};
