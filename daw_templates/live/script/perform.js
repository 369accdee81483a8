// Playing live: Live's transport, the evolving loop, and call and response.

var Perform = {
    IDLE_TICKS: 5, // between reports while Live is stopped
    wasPlaying: 0,
    homes: {}, // for each slot that this device has evolving, where a kept loop goes: {trackId, scene, trackIds}
    changed: {}, // controls that the server has not heard of; sent on a tick, so that a sweep is a few messages

    tick: function (count) {
        var playing = Lom.song().get("is_playing"), switched = Perform.changed.respond_on;
        if (playing || Perform.wasPlaying || count % Perform.IDLE_TICKS === 0) {
            Perform.transport(playing);
        }
        Perform.wasPlaying = playing;
        if (Perform.homes[Panel.value("evolve_slot")]) {
            Perform.steer(Perform.takeChanges("steer"));
        }
        if (Perform.takeChanges("respond").length && (switched || Panel.value("respond_on"))) {
            Perform.respond();
        }
        if (Perform.takeChanges("settings").length) {
            Perform.settings();
        }
    },

    // The parameters of a message whose controls have moved since this was last asked.
    takeChanges: function (message) {
        var controls = TABLE.messages[message].controls;
        return Object.keys(controls).filter(function (name) {
            return Perform.changed[controls[name]] && delete Perform.changed[controls[name]];
        });
    },

    transport: function (playing) {
        var song = Lom.song(), meter = song.meter(), step = Math.min(4 / meter.unit, 0.25);
        var before = Math.floor(song.get("current_song_time") / step);
        var counter = String(song.api().call("get_current_beats_song_time")).split(".").map(Number);
        var values = {playing: playing, tempo: song.get("tempo"), meter: meter.text};
        values.beat = song.get("current_song_time");
        // Live has no map of meter changes, but its counter says how far into the bar it is.
        if (Math.floor(values.beat / step) === before && counter[2] >= 1) {
            values.bar_start = before * step - (counter[1] - 1) * 4 / meter.unit - (counter[2] - 1) / 4;
        }
        Link.tell("transport", values);
    },

    // A server that has just started knows none of the controls.
    onServer: function () {
        Perform.homes = {};
        Perform.changed.respond_on = Perform.changed.respond_on || Boolean(Panel.value("respond_on"));
        if (Panel.value("settings_latency")) {
            Perform.settings();
        }
    },

    settings: function () {
        Link.tell("settings", Panel.valuesFor("settings"));
    },

    respond: function () {
        var request = Request.start("respond");
        Link.ask("respond", request.values, null, function () {
            Panel.say(request.values.on ? "Listening. Set a track's MIDI To to the server's port \"in\", and play." +
                request.warning : "Call and response is off.");
        });
    },

    routeText: function (reply) {
        return "Server ports: " + reply.done.ports + ". To hear it, set a track's MIDI From to the \"" +
            Panel.value("evolve_port") + "\" port and its Monitor to In.";
    },

    ended: function (slot) {
        delete Perform.homes[slot];
    },

    evolve: function () {
        var request = Request.start("evolve"), values = request.values, clip = Clips.selected();
        var home = Clips.home(clip), sources = clip && !values.capture ? Sources.chosen(clip) : [];
        if (!values.capture && !clip) {
            throw new Refusal(Takes.SELECT);
        }
        if (!values.capture) {
            Request.addTime(request, clip.meter());
        }
        Request.addTracks(request, sources, home, sources.length ? sources[0].read : null);
        home.trackIds = new TakeList("", sources, home).trackIds;
        Link.ask("evolve", values, request.parts, function (reply) {
            Perform.homes[values.slot] = home;
            Takes.auditioning = null;
            Panel.say("Evolving in slot " + values.slot + ". " + Perform.routeText(reply) + request.warning);
        });
        Perform.takeChanges("steer");
        Panel.say("Starting the loop...");
    },

    steer: function (names) {
        var all = Panel.valuesFor("steer"), values = {slot: all.slot};
        names.forEach(function (name) {
            values[name] = all[name];
        });
        if ("gap" in values || "type" in values) { // the server takes these two as one choice
            values.gap = all.gap || "auto";
            values.type = all.type || "off";
        }
        if (Object.keys(values).length > 1) {
            Link.ask("steer", values, null, function () {});
        }
    },

    original: function () {
        Link.ask("original", Panel.valuesFor("original"), null, function () {
            Panel.say("The original plays from the next pass.");
        });
    },

    keep: function () {
        var values = Panel.valuesFor("keep"), home = Perform.homes[values.slot];
        if (!home || !home.trackIds.every(Lom.byId)) {
            home = Clips.home(Clips.selected());
        }
        values.edits = "new";
        Link.ask("keep", values, null, function (reply) {
            var list = new TakeList("Kept loop", [], home);
            list.trackIds = home.trackIds || list.trackIds;
            list.takes = reply.takes();
            list.takes[0].markers = [];
            list.show(0);
            Panel.say("Kept. " + list.whereText());
        });
    },

    stop: function () {
        var values = Panel.valuesFor("stop");
        Link.ask("stop", values, null, function () {
            Perform.ended(values.slot);
            Panel.say("Slot " + values.slot + " stops.");
        });
    },

    panic: function () {
        Link.ask("panic", {}, null, function () {
            Perform.homes = {};
            Panel.say("Everything is stopped." +
                (Panel.value("respond_on") ? " Switch Respond off and on again." : ""));
        });
    }
};
