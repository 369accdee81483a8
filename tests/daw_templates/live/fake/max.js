// One loaded device: its patcher's boxes and cords, and its script in an ES5 world. A message is [selector, ...atoms].
const assert = require("node:assert");
const vm = require("node:vm");
const { liveApiFor } = require("./live_api");

const ES5 = {
  globalThis:
    "Object Function Array String Boolean Number Math Date RegExp Error EvalError RangeError ReferenceError SyntaxError " +
    "TypeError URIError JSON NaN Infinity undefined eval parseInt parseFloat isNaN isFinite decodeURI decodeURIComponent " +
    "encodeURI encodeURIComponent",
  Object:
    "prototype create defineProperty defineProperties getPrototypeOf keys getOwnPropertyNames getOwnPropertyDescriptor " +
    "seal freeze preventExtensions isSealed isFrozen isExtensible",
  Array: "prototype isArray",
  "Array.prototype":
    "constructor toString concat join pop push reverse shift slice sort splice unshift indexOf lastIndexOf " +
    "every some forEach map filter reduce reduceRight",
  "String.prototype":
    "constructor toString valueOf charAt charCodeAt concat indexOf lastIndexOf match replace search slice split " +
    "substring toLowerCase toUpperCase trim",
  Number: "prototype MAX_VALUE MIN_VALUE NaN NEGATIVE_INFINITY POSITIVE_INFINITY",
  Math: "E PI abs ceil cos exp floor log max min pow random round sin sqrt",
};

const asMessage = (atoms) =>
  typeof atoms[0] === "number" ? [Number.isInteger(atoms[0]) ? "int" : "float", ...atoms] : atoms;
const asAtoms = (message) => (["int", "float", "list"].includes(message[0]) ? message.slice(1) : message);

// What each class does with a message in its inlet. `out(n, message)` is its outlets.
const OBJECTS = {
  midiout: (box, message, out, device) => device.midi.push(...asAtoms(message)),
  prepend: (box, message, out) => out(0, [...box.words, ...asAtoms(message)]),
  deferlow: (box, message, out, device) => device.lowPriority.push(() => out(0, message)),
  t(box, message, out) {
    for (let n = box.words.length - 1; n >= 0; n--) out(n, { b: ["bang"], l: message }[box.words[n]]);
  },
  route(box, [selector, ...rest], out) {
    assert(box.words.includes(selector), `nothing routes ${selector}`);
    out(box.words.indexOf(selector), asMessage(rest));
  },
  udpsend: (box, message, out, device) => device.network.send(box.words[0], Number(box.words[1]), message),
  udpreceive(box, [selector, port], out, device) {
    assert(selector === "port" && Number.isInteger(port) && port > 1023 && port < 65536);
    device.network.listen(box, port, (message) => device.event(() => out(0, message), true));
  },
  thispatcher(box, [selector, verb, name, ...message], out, device) {
    const named = device.named(name);
    if (verb === "show" || verb === "hide") return; // they may do nothing in presentation
    assert(selector === "script" && (verb === "send" || (verb === "sendbox" && message[0] === "hidden")));
    if (verb === "sendbox") named.hidden = message[1];
    else OBJECTS[named.kind](named, message, (n, onward) => device.emit(named, n, onward), device);
  },
  "live.thisdevice"(box, [selector, width], out, device) {
    assert(selector === "setwidth" && Number.isInteger(width));
    device.shownWidth = width;
  },
  pattr(box, message, out) {
    box.value = message[0];
    out(0, asMessage(message));
  },
  umenu(box, [selector, value]) {
    if (selector === "clear") box.items = [];
    else if (selector === "append") box.items.push(value);
    else (assert(selector === "set" && value < box.items.length), (box.chosen = value));
  },
  lcd(box, [selector, ...numbers]) {
    assert(selector === "paintrect" && numbers.length === 7 && numbers.every(Number.isInteger));
    const coversAll = numbers[3] - numbers[1] === box.presentation_rect[3];
    box.painted = coversAll ? [numbers] : [...box.painted, numbers];
  },
  js(box, [selector, ...atoms], out, device) {
    assert(!device.inScript, "the script was entered twice");
    assert.equal(typeof device.world[selector], "function", `the script has no function ${selector}`);
    device.runScript(() => device.world[selector](...atoms));
  },
  "live.comment"(box, [selector, ...atoms]) {
    assert.equal(selector, "set");
    box.text = atoms.join(" ");
  },
  textedit(box, [selector, text], out) {
    if (selector === "set" || selector === "clear") return void (box.typed = text);
    assert(selector === "bang" && box.outputmode === 1);
    out(0, box.typed ? ["text", box.typed] : ["text"]);
  },
};

class Device {
  constructor(patcher, scripts, { set, network, id, random }) {
    Object.assign(this, { set, network, id, apis: [], log: [], midi: [], lowPriority: [], problems: [] });
    Object.assign(this, { tasks: new Set(), now: 0 });
    this.lines = patcher.lines.map((line) => line.patchline);
    this.boxes = patcher.boxes.map(({ box }) => {
      const [kind, ...words] = box.maxclass === "newobj" ? box.text.split(" ") : [box.maxclass];
      return { ...box, kind, words, parameter: box.saved_attribute_attributes?.valueof };
    });
    const js = this.ofKind("js");
    this.world = this.newWorld(js, set, random);
    this.event(() => vm.runInContext(scripts[js.words[0]], this.world, js.words[0]));
    assert.deepEqual([this.world.inlets, this.world.outlets], [js.numinlets, js.numoutlets]);
  }

  newWorld(js, set, random) {
    const device = this,
      world = vm.createContext({});
    vm.runInContext(
      `(function (owners) {
      owners.forEach(function (owner) {
        Object.getOwnPropertyNames(owner[0]).forEach(function (name) { if (owner[1].indexOf(name) < 0) delete owner[0][name]; });
      });
    })([${Object.entries(ES5).map(([owner, names]) => `[${owner}, ${JSON.stringify(names.split(" "))}]`)}])`,
      world,
    );
    if (random)
      vm.runInContext(
        `Math.random = (function (r) { return function () { return r.length ? r.shift() : 0.9; }; })([${random}])`,
        world,
      );
    return Object.assign(world, {
      LiveAPI: liveApiFor(set, this),
      arrayfromargs: vm.runInContext("(function (given) { return [].slice.call(given); })", world),
      post: (text) => void this.log.push(text),
      outlet(number, message, ...rest) {
        assert(number < js.numoutlets && Array.isArray(message) && !rest.length && typeof message[0] === "string");
        for (const atom of message)
          assert(Number.isFinite(atom) || (typeof atom === "string" && atom.length < 32768), `sent ${atom}`);
        device.emit(js, number, Array.from(message));
      },
      Task: class {
        interval = 500;
        constructor(work, self) {
          this.run = work.bind(self);
        }
        schedule(ms) {
          (Object.assign(this, { due: device.now + ms, repeats: false }), device.tasks.add(this));
        }
        repeat() {
          (Object.assign(this, { due: device.now + this.interval, repeats: true }), device.tasks.add(this));
        }
        cancel() {
          device.tasks.delete(this);
        }
      },
    });
  }

  ofKind(kind) {
    return this.boxes.find((box) => box.kind === kind);
  }
  named(name) {
    this.names ??= new Map(this.boxes.map((box) => [box.varname, box]));
    return this.names.get(name) ?? assert.fail(`there is no box ${name}`);
  }
  apiIsReady() {
    return this.initialised && !this.onScheduler;
  }

  emit(box, outlet, message) {
    box.cords ??= this.lines.filter(({ source }) => source[0] === box.id);
    for (const { source, destination } of box.cords) {
      if (source[1] !== outlet) continue;
      const next = this.boxes.find((each) => each.id === destination[0]);
      assert(destination[1] === 0 && OBJECTS[next.kind], `${next.kind} does not take ${message[0]}`);
      OBJECTS[next.kind](next, message, (n, onward) => this.emit(next, n, onward), this);
    }
  }

  runScript(work) {
    this.inScript = true;
    try {
      work();
    } finally {
      this.inScript = false;
    }
  }

  // One event, then what it deferred. Whatever is thrown fails the test.
  event(work, onScheduler = false) {
    for (this.onScheduler = onScheduler; work; work = this.lowPriority.shift()) {
      try {
        work();
      } catch (problem) {
        this.problems.push(String(problem.stack ?? problem.message));
      }
      this.onScheduler = false;
    }
  }

  // Without `ms`, only the one-off tasks run, so that a slow server uses none of the device's patience.
  runTasks(ms = 0) {
    this.now += ms;
    for (const task of [...this.tasks].filter((each) => !each.repeats || each.due <= this.now)) {
      if (task.repeats) task.due += task.interval;
      else this.tasks.delete(task);
      this.event(() => this.runScript(task.run));
    }
  }

  // Stored values fire, buttons too, before the API is ready.
  load(stored = {}) {
    for (const box of this.boxes.filter((each) => each.parameter)) {
      const name = box.parameter.parameter_longname;
      this.output(box, stored[name] ?? (box.kind === "pattr" ? 0 : box.parameter.parameter_initial[0]));
    }
    this.initialised = true;
    this.bang();
  }

  bang() {
    this.event(() => this.emit(this.ofKind("live.thisdevice"), 0, ["bang"]));
  }
  unload() {
    this.event(() => this.world.notifydeleted());
  }

  stored() {
    return Object.fromEntries(
      this.boxes
        .filter((box) => box.parameter)
        .map((box) => [box.parameter.parameter_longname, box.value]),
    );
  }

  // A mapped controller moves a control from the scheduler thread.
  output(box, value) {
    box.value = value;
    this.event(() => this.emit(box, 0, box.mode === 0 ? ["bang"] : asMessage([value])), true);
  }

  // By what the control shows. Text is typed without Return.
  operate(name, value) {
    const box = this.named(name),
      { parameter_enum: items, parameter_mmin: low, parameter_mmax: high } = box.parameter ?? {};
    assert(!box.hidden, `${name} is hidden`);
    this.set.click();
    if (box.kind === "umenu") {
      assert(box.items.includes(value), `${name} does not offer ${value}`);
      return this.output(box, (box.chosen = box.items.indexOf(value)));
    }
    if (box.kind === "textedit") return this.type(name, value);
    if (box.kind === "live.text") return this.output(box, Number(value));
    assert(items ? items.includes(String(value)) : value >= low && value <= high, `${name} cannot show ${value}`);
    this.output(box, items ? items.indexOf(String(value)) : value);
  }

  type(name, text) {
    this.named(name).typed = String(text);
  }
  enter(name) {
    this.event(() => OBJECTS.textedit(this.named(name), ["bang"], (n, m) => this.emit(this.named(name), n, m)));
  }
  text(name) {
    return this.named(name).text;
  }
  visible() {
    return this.boxes.filter((box) => box.presentation && !box.hidden).map((box) => box.varname);
  }
  // What a control or the roll shows.
  shows(name) {
    const box = this.named(name);
    const item = box.items?.[box.chosen] ?? box.parameter?.parameter_enum?.[box.value];
    return box.painted ?? item ?? box.value ?? box.typed;
  }
  width() {
    return this.shownWidth;
  }
  apiPaths() {
    return this.apis.map((api) => api.unquotedpath);
  }
  maxWindow() {
    return this.log;
  }

  play(bytes) {
    for (const byte of bytes) this.event(() => this.emit(this.ofKind("midiin"), 0, ["int", byte]), true);
    return this.midi;
  }
}

module.exports = { Device };
