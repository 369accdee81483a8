// An answer that arrives in pieces, in any order and perhaps twice.

function Reply(id) {
    this.id = id;
    this.chunks = {};
    this.fields = {};
    this.done = null;
}

Reply.STANDARD = ["start", "end", "spans", "parts", "seed", "key", "meter", "label", "note", "pedal"];

Reply.pairs = function (atoms) {
    var fields = {}, index;
    for (index = 0; index + 1 < atoms.length; index += 2) {
        fields[atoms[index]] = atoms[index + 1];
    }
    return fields;
};

Reply.prototype.add = function (address, atoms) {
    if (address === "/notes") {
        this.chunks[atoms[0]] = {take: atoms[1], part: atoms[2], values: atoms.slice(3)};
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
    var takes = [], index, chunk, first;
    for (index = 1; index <= this.done.takes; index += 1) {
        takes.push(this.emptyTake(index));
    }
    for (index = 0; index < this.done.chunks; index += 1) {
        chunk = this.chunks[index];
        for (first = 0; first < chunk.values.length; first += 4) {
            takes[chunk.take - 1].notes[chunk.part].push(chunk.values.slice(first, first + 4));
        }
    }
    return takes;
};

Reply.prototype.emptyTake = function (number) {
    var fields = this.fields[number], notes = {}, signature = /(\d+)\/(\d+)/.exec(fields.meter) || [0, 4, 4];
    var extras = Object.keys(fields).filter(function (name) {
        return Reply.STANDARD.indexOf(name) < 0 && fields[name] !== "";
    }).map(function (name) {
        var value = fields[name];
        return name + ": " + (typeof value === "number" ? Number(value.toFixed(3)) : value); // it came as a float32
    });
    (String(fields.parts).match(/\d+/g) || []).forEach(function (part) {
        notes[part] = [];
    });
    return {
        request: this.id,
        number: number,
        start: fields.start,
        end: fields.end,
        seed: fields.seed,
        meter: Lom.meterOf(Number(signature[1]), Number(signature[2])),
        spans: (String(fields.spans).match(/-?\d+--?\d+/g) || []).map(function (span) {
            return /(-?\d+)-(-?\d+)/.exec(span).slice(1).map(Number);
        }),
        notes: notes, // by part
        about: [fields.label, fields.note, fields.key].filter(Boolean).join("; "),
        details: extras.length ? " " + extras.join("; ") + "." : ""
    };
};
