// An answer that arrives in pieces, in any order and perhaps twice.

function Reply(id) {
    this.id = id;
    this.chunks = {};
    this.fields = {};
    this.done = null;
}

Reply.pairs = function (atoms) {
    var fields = {}, index;
    for (index = 0; index + 1 < atoms.length; index += 2) {
        fields[atoms[index]] = atoms[index + 1];
    }
    return fields;
};

Reply.prototype.add = function (address, atoms) {
    if (address === "/notes" || address === "/removed") {
        this.chunks[atoms[0]] = {list: address === "/notes" ? "added" : "removed", atoms: atoms};
    } else if (address === "/take") {
        this.fields[atoms[0]] = Reply.pairs(atoms.slice(1));
    } else if (address === "/done") {
        this.done = Reply.pairs(atoms);
    }
};

// The name of the first piece that has not come, or null when all have.
Reply.prototype.missing = function () {
    var index;
    if (!this.done) {
        return "the end";
    }
    for (index = 0; index < this.done.chunks; index += 1) {
        if (!this.chunks[index]) {
            return "chunk " + index;
        }
    }
    for (index = 1; index <= this.done.takes; index += 1) {
        if (!this.fields[index]) {
            return "take " + index;
        }
    }
    return null;
};

Reply.prototype.takes = function () {
    var takes = [], index, atoms, first;
    for (index = 1; index <= this.done.takes; index += 1) {
        takes.push(this.emptyTake(index));
    }
    for (index = 0; index < this.done.chunks; index += 1) {
        atoms = this.chunks[index].atoms;
        for (first = 3; first < atoms.length; first += 4) {
            takes[atoms[1] - 1].byNumber[atoms[2]][this.chunks[index].list].push(atoms.slice(first, first + 4));
        }
    }
    return takes;
};

// Ends and markers are in beats. A part's number past those sent is a new part's.
Reply.prototype.emptyTake = function (number) {
    var fields = this.fields[number], signature = fields.meter.split("/").map(Number);
    var take = {request: this.id, number: number, about: fields.about, end: fields.end / TABLE.quarter, byNumber: {}};
    var names = String(fields.names).split(";"), ends = String(fields.ends).split(" ");
    take.meter = Lom.meterOf(signature[0], signature[1]);
    take.parts = (String(fields.parts).match(/\d+/g) || []).map(function (part, at) {
        var end = ends[at] / TABLE.quarter;
        take.byNumber[part] = {number: Number(part), name: names[at], end: end, removed: [], added: []};
        return take.byNumber[part];
    });
    take.markers = (fields.markers.match(/[^;]+/g) || []).map(function (marker) {
        return {start: parseInt(marker, 10) / TABLE.quarter, name: marker.replace(/^\S+ /, "")};
    });
    return take;
};
