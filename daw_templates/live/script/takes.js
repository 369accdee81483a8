// The buttons that make takes and move between them.

var Takes = {
    SELECT: "Select a MIDI clip, in the Session or the Arrangement.",
    current: null, // the TakeList that the buttons act on
    asked: null, // the latest one, which may have no takes yet
    waiting: [],
    auditioning: null,

    generate: function () {
        var name = Panel.value("device_operation"), request = Request.start(name), values = request.values;
        var clip = Clips.selected(), selected = clip ? Notes.selected(clip) : [];
        var home = Clips.home(clip), needs = TABLE.messages[name].clip;
        var reads = !values.capture && needs !== "context" && !Panel.value(name + "_from_nothing");
        var list;
        if (reads && !clip && needs === "needed") {
            throw new Refusal(Takes.SELECT);
        }
        list = Takes.listFor(name, reads, clip, home, values.gap, reads && "gap" in request.kinds ? selected : []);
        if (list.gap) {
            values[/^notes /.test(list.gap) ? "selection" : "gap"] = list.gap;
        }
        if (list.sources.length && reads && (list.beside.notes.length || needs === "needed")) {
            Request.addTime(request, list.beside.meter);
        } else if (!values.capture && Panel.value(name + "_live_meter")) {
            Request.addTime(request, (clip || Lom.song()).meter());
        }
        Request.addTracks(request, list.sources, list.home, list.beside);
        Request.addLock(request, list.sources.length ? list.sources[0].notes : [], selected);
        Takes.asked = list;
        Takes.waiting.push(Link.ask(name, values, request.parts, function (reply) {
            Takes.arrive(list, request, reply.takes());
        }));
        Panel.say("Working on it...");
    },

    // The same request again adds takes of the same original. Any other starts from the clip as it is.
    listFor: function (name, reads, clip, home, typedGap, selected) {
        var clipId = clip ? clip.id : 0, sources = clip ? Sources.chosen(clip) : [], read = clip && sources[0].read;
        var gap = typedGap || (selected.length ? Request.selectionOf(selected) : null), list;

        // The selected notes that a take left in place are still selected, and are no new choice of bars.
        function hasSameGap(each) {
            return gap === each.gap || (!typedGap && selected.every(each.wasSelected));
        }

        list = [Takes.asked, Takes.current].filter(function (each) {
            return each && !each.kept && each.name === name && each.reads === reads && hasSameGap(each) &&
                (each.involves(clipId) || (each.clipId === clipId && each.home.trackId === home.trackId)) &&
                (each.clipId !== clipId || !reads || each.sources.length === sources.length) && each.isIntact();
        })[0];
        if (!list) {
            // A clip that the operation does not read is written only if it is empty.
            list = new TakeList(name, reads ? sources : sources.slice(0, read && read.notes.length ? 0 : 1), home);
            list.reads = reads;
            list.clipId = clipId;
            list.beside = read;
            list.gap = gap;
            list.wasSelected = Notes.among(selected);
        }
        return list;
    },

    arrive: function (list, request, takes) {
        var first = list.takes.length;
        Takes.waiting = Takes.waiting.filter(function (id) {
            return id in Link.pending;
        });
        if (!takes[0].parts.length) {
            Panel.say(takes[0].about + "." + request.warning);
            return;
        }
        takes.forEach(function (take) {
            take.warning = request.warning;
            if (take.parts.some(Takes.hasPedal)) {
                take.warning += " Its pedal is left out, as Max cannot write one.";
            }
        });
        list.check();
        list.takes = list.takes.concat(takes);
        Takes.current = list;
        Takes.show(first);
    },

    hasPedal: function (part) {
        return part.added.length > 0 && part.added[part.added.length - 1][0] === TABLE.pedal;
    },

    list: function () {
        if (!Takes.current) {
            throw new Refusal("There are no takes yet. Press Generate.");
        }
        return Takes.current;
    },

    take: function () {
        var list = Takes.list();
        if (list.index < 0) {
            throw new Refusal("This is the original. Step to a take first.");
        }
        return list.takes[list.index];
    },

    show: function (index) {
        var list = Takes.list(), take = list.takes[index], count = list.takes.length;
        list.show(index);
        Roll.show(list.sources, take);
        Panel.show("counter", take ? "Take " + (index + 1) + " of " + count : "Original");
        if (take) {
            Panel.say(list.whereText() + " " + take.about + "." + take.warning);
        } else {
            Panel.say("The clips are as they were. Their takes are still here.");
        }
    },

    next: function () {
        Takes.show((Takes.list().index + 1) % Takes.list().takes.length);
    },

    previous: function () {
        Takes.show((Takes.list().index > 0 ? Takes.list().index : Takes.list().takes.length) - 1);
    },

    original: function () {
        Takes.show(-1);
    },

    keep: function () {
        var list = Takes.list();
        Takes.take();
        list.kept = true;
        Panel.say("Kept. The next Generate starts from here." + (list.own[0] ? list.own[0].savedText() : ""));
    },

    copy: function () {
        var list = Takes.list();
        Takes.take();
        Panel.say("Copied to " + list.used.map(function (takeClip) {
            var clip = takeClip.check();
            return Clips.where(Clips.copy(clip, (clip.name() + " take " + (list.index + 1)).trim()));
        }).join(" and ") + ".");
    },

    audition: function () {
        var take = Takes.take(), values = Panel.valuesFor("play");
        values.request = take.request;
        values.take = take.number;
        values.context = 1;
        values.tempo = Lom.song().get("tempo");
        Link.ask("play", values, null, function (reply) {
            Takes.auditioning = values.slot;
            Perform.ended(values.slot);
            Panel.say("Playing the take. " + Perform.routeText(reply));
        });
    },

    cancel: function () {
        Takes.waiting.splice(0).forEach(Link.cancel);
        if (Takes.auditioning !== null) {
            Link.tell("stop", {slot: Takes.auditioning, quantize: "none"});
            Takes.auditioning = null;
        }
        Panel.say("Cancelled.");
    }
};
