// What Max calls. Every message arrives through one deferlow.

inlets = 1;
outlets = 4;

var clock = null;
var ticks = 0;

// From live.thisdevice, which bangs again when a preset is loaded or saved. LiveAPI does not work before it.
function bang() {
    Panel.showPage();
    if (clock) {
        return;
    }
    Object.keys(TABLE.controls).forEach(function (id) {
        if (/text|words/.test(TABLE.controls[id].widget)) {
            Panel.showText(id);
        }
    });
    Roll.draw([]);
    Link.onServer = Perform.onServer;
    Link.open(Lom.at("this_device").id, this);
    clock = new Task(function () {
        ticks += 1;
        Panel.attempt(function () {
            Link.tick(ticks);
            Perform.tick(ticks);
        });
    }, this);
    clock.interval = Link.TICK_MS;
    clock.repeat();
}

function control(id) {
    if (Panel.receive(id, arrayfromargs(arguments).slice(1)) && clock) {
        Perform.changed[id] = true;
        if (/^device_/.test(id)) {
            Panel.showPage();
        }
    }
}

function saved(id) {
    Panel.restore(id, arrayfromargs(arguments).slice(1));
}

// Stored values fire while the Set loads, and those are not presses.
function press(id, value) {
    var words = id.split("_");
    if (clock && value !== 0) {
        Panel.attempt({takes: Takes, loop: Perform}[words[0]][words[1]]);
    }
}

function osc(address, id) {
    var atoms = arrayfromargs(arguments).slice(2);
    if (clock) {
        Panel.attempt(function () {
            Link.receive(address, id, atoms);
        });
    }
}

function notifydeleted() {
    if (clock) {
        clock.cancel();
        Link.pacer.cancel();
    }
}
