// OSC to and from the server. Time is counted in ticks of the device's clock, which stalls when Live does.

var Link = {
    SEND: 0, // outlets
    RECEIVE: 1,
    TICK_MS: 100,
    HOP_TICKS: 20, // of silence, before another reply port is tried
    DEAD_TICKS: 50,
    RETRY_TICKS: 10,
    CONTROL_TICKS: 600,
    TRIES: 3,
    BURST: 64, // udpsend drops what its queue of 512 cannot hold
    PACKET_BYTES: 5000, // udpsend's limit is 5096
    NO_SERVER: "Start it with \"motifbridge serve\".",

    pending: {},
    outbox: [],
    count: 0,
    silence: 0,
    status: null,
    onServer: null, // called when a server appears

    // `salt` sets apart two instances whose random numbers are the same. `script` is what owns the outlets.
    open: function (salt, script) {
        Link.salt = salt;
        Link.prefix = "live" + salt + "x" + Math.floor(Math.random() * 1e9).toString(36) + Date.now().toString(36);
        Link.pacer = new Task(Link.flush, script);
        Link.hop();
    },

    // A port that is taken gives no sign but silence.
    hop: function () {
        Link.port = 20000 + (Math.floor(Math.random() * 9000) + Link.salt) % 9000;
        outlet(Link.RECEIVE, ["port", Link.port]);
        Link.tell("status", {});
    },

    head: function (name, id, values) {
        return Object.keys(values).reduce(function (message, each) {
            return message.concat([each, values[each]]);
        }, ["/" + name, id, "reply_port", Link.port]);
    },

    // For what is sent all the time: one id serves, since Max never frees a symbol.
    tell: function (name, values) {
        outlet(Link.SEND, Link.head(name, Link.prefix + "-" + name, values));
    },

    // `parts` is null for a control message, which is never sent twice because it would run twice.
    ask: function (name, values, parts, then) {
        var id = Link.prefix + "-" + (Link.count += 1);
        var chunks = parts ? Link.chunks(id, parts) : [];
        var request = {id: id, name: name, values: values, chunks: chunks, repeats: Boolean(parts), then: then};
        if (parts) {
            values.chunks = chunks.length;
        }
        if (Link.bytes(Link.head(name, id, values)) > Link.PACKET_BYTES) {
            throw new Refusal("That is more than Max can send at once. Shorten the text, or lock fewer notes.");
        }
        request.reply = new Reply(id);
        request.age = request.quiet = request.losses = 0;
        Link.pending[id] = request;
        Link.send(request, chunks);
        return id;
    },

    chunks: function (id, parts) {
        var chunks = [];
        parts.forEach(function (notes, part) {
            var first;
            for (first = 0; first < notes.length; first += TABLE.notesPerChunk) {
                chunks.push([].concat.apply(
                    ["/notes", id, chunks.length, 0, part], notes.slice(first, first + TABLE.notesPerChunk)));
            }
        });
        return chunks;
    },

    // At most, as UTF-8 with tags and padding.
    bytes: function (message) {
        return message.join("     ").replace(/[^\x00-\x7f]/g, "123").length + 2 * message.length;
    },

    send: function (request, chunks) {
        var idle = !Link.outbox.length;
        request.quiet = 0;
        Link.outbox = Link.outbox.concat([Link.head(request.name, request.id, request.values)], chunks);
        if (idle) {
            Link.flush();
        }
    },

    flush: function () {
        Link.outbox.splice(0, Link.BURST).forEach(function (message) {
            outlet(Link.SEND, message);
        });
        if (Link.outbox.length) {
            Link.pacer.schedule(10);
        }
    },

    cancel: function (id) {
        if (Link.pending[id]) {
            delete Link.pending[id];
            Link.tell("cancel", {request: id});
        }
    },

    // The port is open to the network, so only this instance's ids count.
    receive: function (address, id, atoms) {
        var request = Link.pending[id];
        if (String(id).indexOf(Link.prefix + "-") !== 0) {
            return;
        }
        Link.silence = 0;
        if (id === Link.prefix + "-status" && address === "/done") {
            Link.setStatus(Reply.pairs(atoms));
        } else if (request && address === "/error" && atoms[0] === "incomplete" && request.repeats) {
            Link.retry(request, request.chunks, atoms[1]);
        } else if (request && address === "/error") {
            Link.fail(request, String(atoms[1]));
        } else if (request) {
            request.quiet = 0;
            request.reply.add(address, atoms);
            if (!request.reply.missing()) {
                delete Link.pending[id];
                request.then(request.reply);
            }
        }
    },

    retry: function (request, chunks, problem) {
        request.losses += 1;
        if (request.repeats && request.losses <= Link.TRIES) {
            Link.send(request, chunks);
        } else {
            Link.fail(request, problem + ". Nothing was changed; try again.");
        }
    },

    fail: function (request, problem) {
        delete Link.pending[request.id];
        Panel.say(TABLE.messages[request.name].title + ": " + problem);
    },

    setStatus: function (status) {
        var isNew = status && (!Link.status || Link.status.pid !== status.pid);
        var title = "Motifbridge " + TABLE.version + ". ";
        Link.status = status;
        if (!status) {
            Panel.show("server", title + "No server. " + Link.NO_SERVER);
            return;
        }
        Panel.show("server", title + "Server " + status.version + " is ready on " + status.device +
            (status.ports ? "." : ", with no MIDI ports."));
        Panel.showText("common_style", String(status.styles).match(/[^, ][^,]*/g) || []);
        if (isNew) {
            Link.onServer();
        }
    },

    tick: function (count) {
        Link.silence += 1;
        if (Link.silence % Link.HOP_TICKS === 0) {
            Link.hop();
        } else if (count % Link.HOP_TICKS === 0) {
            Link.tell("status", {});
        }
        if (Link.silence === Link.DEAD_TICKS) {
            Link.setStatus(null);
        }
        Object.keys(Link.pending).forEach(function (id) {
            Link.chase(Link.pending[id]);
        });
    },

    // A request sent again is answered again, without being run again.
    chase: function (request) {
        request.age += 1;
        request.quiet += 1;
        if (Math.min(Link.silence, request.age) >= Link.DEAD_TICKS) {
            Link.fail(request, "the server does not answer, and nothing was changed. " + Link.NO_SERVER);
        } else if (request.reply.done && request.quiet >= Link.RETRY_TICKS) {
            Link.retry(request, [], request.reply.missing() + " of the answer did not arrive");
        } else if (request.repeats && request.quiet >= 2 * Link.RETRY_TICKS) {
            Link.send(request, []);
        } else if (!request.repeats && request.age >= Link.CONTROL_TICKS) {
            Link.fail(request, "the answer did not arrive.");
        }
    }
};
