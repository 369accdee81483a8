// The device's piano roll.

var Roll = {
    MOST_NOTES: 600,
    PAPER: [30, 33, 38],
    OLD: [140, 147, 158],
    NEW: [128, 212, 204],

    // Each layer is {notes, color}, with notes as the server has them.
    draw: function (layers) {
        var width = TABLE.roll[0], height = TABLE.roll[1], low = 127, high = 0, from = Infinity, to = -Infinity;
        var notes = [];
        layers.forEach(function (layer) {
            layer.notes.forEach(function (four) {
                if (four[3] && four[0] !== TABLE.pedal) {
                    notes.push([four[0], four[1], four[1] + four[2], layer.color]);
                    low = Math.min(low, four[0] - 2);
                    high = Math.max(high, four[0] + 2);
                    from = Math.min(from, four[1]);
                    to = Math.max(to, four[1] + four[2]);
                }
            });
        });
        Panel.send("roll", ["paintrect", 0, 0, width, height].concat(Roll.PAPER));
        notes.forEach(function (note, index) {
            var left = Math.floor(width * (note[1] - from) / (to - from));
            var right = Math.max(Math.floor(width * (note[2] - from) / (to - from)) - 1, left + 1);
            var top = Math.floor((height - 2) * (high - note[0]) / (high - low));
            if (index % Math.ceil(notes.length / Roll.MOST_NOTES) === 0) {
                Panel.send("roll", ["paintrect", left, top, right, top + 2].concat(note[3]));
            }
        });
    },

    // What was sent, with a take's changes if there is one.
    show: function (sources, take) {
        var parts = take ? take.parts : [], layers = sources.map(function (source, number) {
            var gone = {};
            parts.forEach(function (part) {
                (part.number === number ? part.removed : []).forEach(function (four) {
                    gone[four.join()] = true;
                });
            });
            return {color: Roll.OLD, notes: Request.onWire(source.notes, -source.shift).filter(function (four) {
                return !gone[four.join()];
            })};
        });
        Roll.draw(layers.concat(parts.map(function (part) {
            return {color: Roll.NEW, notes: part.added};
        })));
    }
};
