// Live's object model, without LiveAPI's surprises.

// Thrown with words for the user, and shown on the device.
function Refusal(message) {
    this.message = message;
}

// An object, by its id. Live slows as LiveAPI objects gather, so all of them share one, which points at each in turn.
function Lom(id) {
    this.id = id;
}

Lom.point = function (property, value) {
    Lom.cursor = Lom.cursor || new LiveAPI("live_set");
    Lom.cursor[property] = value;
    Lom.pointed = Lom.cursor.unquotedpath ? Number(String(Lom.cursor.id).replace("id ", "")) : 0;
    return Lom.pointed ? new Lom(Lom.pointed) : null;
};

// Live keeps listeners on an object for as long as a LiveAPI points at it.
Lom.release = function () {
    if (Lom.cursor) {
        Lom.point("path", "");
    }
};

// Null for an object that is missing or deleted.
Lom.at = function (path) {
    return Lom.point("path", path);
};

Lom.byId = function (id) {
    var found = id ? Lom.point("id", id) : null;
    return found && found.id === id ? found : null;
};

Lom.song = function () {
    return Lom.theSong || (Lom.theSong = Lom.at("live_set"));
};

// Good until the next object is looked at.
Lom.prototype.api = function () {
    if (Lom.pointed !== this.id && !Lom.byId(this.id)) {
        throw new Refusal("A clip or its track was deleted, so nothing more was written.");
    }
    return Lom.cursor;
};

Lom.prototype.path = function () {
    return this.api().unquotedpath;
};

Lom.prototype.get = function (property) {
    return this.api().get(property)[0];
};

Lom.prototype.name = function () {
    return this.api().get("name").join(" ");
};

Lom.prototype.has = function (member) {
    return this.api().info.split(/\s+/).indexOf(member) >= 0;
};

Lom.prototype.child = function (name) {
    return Lom.byId(Number(this.api().get(name)[1]));
};

Lom.prototype.children = function (name) {
    return this.api().get(name).filter(function (item) {
        return Number(item) > 0;
    }).map(Lom.byId);
};

// Of a clip, slot or device, however deep in racks. Null on the return and main tracks.
Lom.prototype.track = function () {
    var match = /^live_set tracks \d+/.exec(this.path());
    return match && Lom.at(match[0]);
};

// Of a scene, or a Session clip or slot; -1 for anything else.
Lom.prototype.scene = function () {
    var match = /(?:clip_slots|scenes) (\d+)/.exec(this.path());
    return match ? Number(match[1]) : -1;
};

// Of the song or a clip.
Lom.prototype.meter = function () {
    return Lom.meterOf(this.get("signature_numerator"), this.get("signature_denominator"));
};

Lom.meterOf = function (beats, unit) {
    return {beats: beats, unit: unit, text: beats + "/" + unit, bar: 4 * beats / unit};
};
