// The buttons that make takes and move between them.

var Takes = {
    SELECT: "Select a MIDI clip, in the Session or the Arrangement.",
    current: null, // the trial that the buttons act on
    asked: null, // the latest one, which may have no takes yet
    waiting: [],
    auditioning: null,

    generate: function () {
        var name = Panel.value("device_operation"), request = Request.start(name), values = request.values;
        var clip = Clips.selected(), read = clip && Clips.read(clip), selected = clip ? Notes.selected(clip) : [];
        var home = Clips.home(clip), needs = TABLE.messages[name].clip;
        var reads = !values.capture && needs !== "context" && !Panel.value(name + "_from_nothing");
        var ruled = reads && "gap" in request.kinds, trial;
        if (reads && !clip && needs === "needed") {
            throw new Refusal(Takes.SELECT);
        }
        trial = Takes.trialFor(name, reads, read, home, values.gap, ruled ? selected : []);
        if (ruled && !trial.gap && Notes.sounding(read.notes).length) {
            throw new Refusal("Select notes in the bars to rewrite, or type the bars in Gap, as in 5-6.");
        }
        if (trial.gap) {
            values.gap = trial.gap;
        }
        if (reads && trial.source && (trial.source.notes.length || needs === "needed")) {
            Request.addClip(request, trial.source, ruled);
        } else if (!values.capture && Panel.value(name + "_live_meter")) {
            Request.addTime(request, read ? read.meter : Lom.song().meter());
        }
        Request.addSelection(request, selected);
        if (!values.capture) {
            Request.addContext(request, home, trial.beside);
        }
        Takes.asked = trial;
        Takes.waiting.push(Link.ask(name, values, request.parts, function (reply) {
            Takes.arrive(trial, request, reply.takes());
        }));
        Panel.say("Working on " + name + "...");
    },

    // The same request again adds takes of the same original. Any other starts from the clip as it is.
    trialFor: function (name, reads, read, home, typedGap, selected) {
        var clipId = read ? read.id : 0, trial;
        var gap = typedGap || (selected.length ? Request.barsOf(selected, read) : null);

        // The selected notes that a take left in place are still selected, and are no new choice of bars.
        function hasSameGap(each) {
            return gap === each.gap || (!typedGap && selected.every(each.wasSelected));
        }

        trial = [Takes.asked, Takes.current].filter(function (each) {
            return each && !each.kept && each.name === name && each.reads === reads && hasSameGap(each) &&
                (each.involves(clipId) || (each.clipId === clipId && each.home.trackId === home.trackId)) &&
                each.isIntact();
        })[0];
        if (!trial) {
            // A clip that the operation does not read is written only if it is empty.
            trial = new Trial(name, read && (reads || !read.notes.length) ? read : null, home);
            trial.reads = reads;
            trial.clipId = clipId;
            trial.beside = read;
            trial.gap = gap;
            trial.wasSelected = Notes.among(selected);
        }
        return trial;
    },

    arrive: function (trial, request, takes) {
        var first = trial.takes.length;
        Takes.waiting = Takes.waiting.filter(function (id) {
            return id in Link.pending;
        });
        if (!Object.keys(takes[0].notes).length) {
            Panel.say(takes[0].about + "." + request.warning + takes[0].details);
            return;
        }
        takes.forEach(function (take) {
            take.origin = request.origin;
            take.warning = request.warning;
            if (request.values.capture) {
                Takes.moveToStart(take);
            }
        });
        trial.check();
        trial.takes = trial.takes.concat(takes);
        Takes.current = trial;
        Takes.show(first);
    },

    // The answer to a capture holds only the new bars, so they start the clip. A note ahead of it would not sound.
    moveToStart: function (take) {
        take.origin = -take.start / TABLE.quarter;
        Object.keys(take.notes).forEach(function (part) {
            take.notes[part].forEach(function (four) {
                four[1] = Math.max(four[1], take.start);
            });
        });
    },

    trial: function () {
        if (!Takes.current) {
            throw new Refusal("There are no takes yet. Press Generate.");
        }
        return Takes.current;
    },

    take: function () {
        var trial = Takes.trial();
        if (trial.index < 0) {
            throw new Refusal("This is the original. Step to a take first.");
        }
        return trial.takes[trial.index];
    },

    show: function (index) {
        var trial = Takes.trial(), take = trial.takes[index], count = trial.takes.length;
        trial.show(index);
        Panel.show("counter", take ? "Take " + (index + 1) + " of " + count : "Original");
        if (take) {
            Panel.say(take.about + "; seed " + take.seed + ". " + trial.whereText() + take.warning + take.details);
        } else {
            Panel.say("The clip is as it was. Its takes are still here.");
        }
    },

    next: function () {
        Takes.show((Takes.trial().index + 1) % Takes.trial().takes.length);
    },

    previous: function () {
        Takes.show((Takes.trial().index > 0 ? Takes.trial().index : Takes.trial().takes.length) - 1);
    },

    original: function () {
        Takes.show(-1);
    },

    keep: function () {
        var trial = Takes.trial();
        Takes.take();
        trial.kept = true;
        Panel.say("Kept. The next Generate starts from the clip as it is." + (trial.own ? trial.own.savedText() : ""));
    },

    copy: function () {
        var trial = Takes.trial(), take = Takes.take();
        var clips = [trial.target, take.notes[1] && trial.made[1]].filter(Boolean).map(function (target) {
            target.check();
            return target.clip();
        });
        Lom.undoStep(function () {
            Panel.say("Copied to " + clips.map(function (clip) {
                return Clips.where(Clips.copy(clip, (clip.name() + " take " + (trial.index + 1)).trim()));
            }).join(" and ") + ".");
        });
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
