// A strict LiveAPI. A call that Live would not know throws; one that Live would refuse only logs, as in Max.
const assert = require("node:assert");
const { Refused } = require("./live_set");

const METER = ["signature_numerator", "signature_denominator"];
const MARKERS = ["loop_start", "loop_end", "start_marker", "end_marker"];
const SCALE = ["root_note", "scale_intervals", "scale_mode"];
const READABLE = {
  Song: ["tempo", "is_playing", "current_song_time", ...METER, ...SCALE],
  Track: ["name", "has_midi_input", "is_frozen", "mute", "is_part_of_selection"],
  Clip: [
    "name",
    "is_midi_clip",
    "is_arrangement_clip",
    "is_recording",
    "muted",
    "looping",
    "start_time",
    "end_time",
    ...METER,
    ...MARKERS,
  ],
  Device: ["can_have_drum_pads"],
};
const WRITABLE = { Track: ["name"], Scene: ["name"], Clip: ["name", "muted", ...METER, ...MARKERS] };
const LISTS = { Song: ["tracks", "scenes"], Track: ["clip_slots", "arrangement_clips", "devices"] };
const NOTE_RANGES = {
  pitch: [0, 127],
  start_time: [-1576800, 1576800],
  duration: [1e-9, 1576800],
  velocity: [0, 127],
  mute: [0, 1],
  probability: [0, 1],
  velocity_deviation: [-127, 127],
  release_velocity: [0, 127],
};
const TYPES = {
  int: Number.isInteger,
  float: (value) => Number.isFinite(value) && !String(value).includes("e"), // 2e-6 may reach Live as text
  ids: (value) => Array.isArray(value) && value.every(Number.isInteger),
  id: (value) => /^id [1-9]\d*$/.test(value),
  dict: (value) => Array.isArray(value?.notes),
};

const startsIn = (pitch, pitches, time, span) => (note) =>
  note.pitch >= pitch && note.pitch < pitch + pitches && note.start_time >= time && note.start_time < time + span;

// Sorted by pitch, and without the per-note expression that the API cannot reach.
const asJson = (notes) =>
  JSON.stringify({
    notes: notes
      .map(({ expression, ...note }) => note)
      .sort((a, b) => a.pitch - b.pitch || a.start_time - b.start_time),
  });

function checkNote(note) {
  for (const name of ["pitch", "start_time", "duration"]) assert(name in note, `a note has no ${name}`);
  assert(Number.isInteger(note.pitch), "a pitch is not whole");
  for (const [name, value] of Object.entries(note)) {
    assert(NOTE_RANGES[name], `a new note may not have ${name}`);
    assert(
      Number.isFinite(value) && value >= NOTE_RANGES[name][0] && value <= NOTE_RANGES[name][1],
      `${name} is ${value}`,
    );
  }
}

// For each function: its argument types, whether it changes the Set, and what it does.
function functions(set) {
  const duplicate = (clip, fields) => ({ ...structuredClone(clip), ...fields, id: ++set.lastId });
  const target = (id, type) => {
    const { object } = set.byId(Number(id.slice(3)));
    assert.equal(object.type, type);
    return object;
  };
  const forbidden = (name) => [
    [],
    false,
    () => {
      throw new Refused(`Max may not call ${name}`);
    },
  ];
  const RANGE = ["int", "int", "float", "float"];
  return {
    Song: {
      begin_undo_step: forbidden("begin_undo_step"),
      end_undo_step: forbidden("end_undo_step"),
      create_scene: [["int"], true, (_, index) => void (assert.equal(index, -1), set.addScene())],
      create_midi_track: [["int"], true, (_, index) => (assert.equal(index, -1), ["id", set.addTrack()])],
      get_current_beats_song_time: [
        [],
        false,
        ({ object: song }) => {
          const beat = 4 / song.signature_denominator,
            bar = beat * song.signature_numerator;
          const time = song.current_song_time - song.meterSince;
          return [time / bar + 1, (time % bar) / beat + 1, (time % beat) * 4 + 1, (time % 0.25) * 240]
            .map((part) => String(Math.floor(part)).padStart(3, "0"))
            .join(".");
        },
      ],
    },
    Track: {
      duplicate_clip_to_arrangement: [
        ["id", "float"],
        true,
        ({ object: track }, id, time) => {
          const source = target(id, "Clip");
          assert(!source.is_arrangement_clip && time >= 0, "this can crash Live");
          const end = time + source.loop_end - source.loop_start;
          const clip = duplicate(source, { is_arrangement_clip: 1, start_time: time, end_time: end });
          set.cover(track, clip);
          return ["id", clip.id];
        },
      ],
    },
    ClipSlot: {
      create_clip: [
        ["float"],
        true,
        ({ object: slot, parent: track }, end) => {
          if (slot.clip || !track.has_midi_input || end <= 0) throw new Refused("cannot create a clip here");
          slot.clip = set.newClip({ end });
        },
      ],
      delete_clip: [[], true, ({ object: slot }) => void (slot.clip = null)],
      duplicate_clip_to: [
        ["id"],
        true,
        ({ object: slot }, id) => void (target(id, "ClipSlot").clip = duplicate(slot.clip)),
      ],
    },
    Clip: {
      get_notes_extended: [RANGE, false, ({ object }, ...range) => asJson(object.notes.filter(startsIn(...range)))],
      get_selected_notes_extended: [
        [],
        false,
        ({ object }) => asJson(object.notes.filter((note) => object.selected.includes(note.note_id))),
      ],
      remove_notes_by_id: [
        ["ids"],
        true,
        ({ object }, ids) => {
          if (!ids.every((id) => object.notes.some((note) => note.note_id === id))) throw new Refused("no such note");
          object.notes = object.notes.filter((note) => ids.indexOf(note.note_id) < 0);
        },
      ],
      add_new_notes: [
        ["dict"],
        true,
        ({ object }, { notes }) => {
          assert(notes.length, "add_new_notes with no notes");
          notes.forEach(checkNote);
          if (object.deaf) throw new Refused("the notes were not added");
          for (const note of notes) set.addNote(object, note);
        },
      ],
    },
  };
}

function setMarker(set, { object: clip, parent }, name, value) {
  const next = { ...clip, [name]: value };
  if (next.loop_start >= next.loop_end || next.start_marker >= next.end_marker)
    throw new Refused("a start cannot pass its end");
  clip[name] = value;
  if (name === "loop_end" && clip.is_arrangement_clip && !clip.looping) {
    clip.end_time = clip.start_time + value - clip.loop_start;
    set.cover(parent, clip);
  }
}

// `device` says whether the API may be used now, and has the Max window as `log`.
function liveApiFor(set, device) {
  const table = functions(set);
  const readable = (type) => (READABLE[type] ?? []).filter((name) => set.version >= 12 || !SCALE.includes(name));
  const ids = (objects) => objects.flatMap((object) => ["id", object?.id ?? 0]);

  function resolve(path) {
    const aliases = {
      this_device: device.id,
      "live_set view detail_clip": set.view.detail,
      "live_set view highlighted_clip_slot": set.view.slot,
      "live_set view highlighted_clip_slot clip": set.byId(set.view.slot)?.object.clip?.id,
    };
    if (path === "") return null;
    if (path in aliases) return set.byId(aliases[path]);
    if (/^id \d+$/.test(path)) return set.byId(Number(path.slice(3)));
    assert.match(path, /^live_set( scenes \d+| tracks \d+( clip_slots \d+( clip)?| arrangement_clips \d+)?)?$/);
    return set.find((_, canonical) => canonical === path);
  }

  return class LiveAPI {
    #id;

    constructor(path) {
      device.apis.push(this); // Live keeps each one's listeners until its path is ""
      this.path = path;
    }

    set path(path) {
      assert(device.apiIsReady(), "LiveAPI before live.thisdevice, or on the scheduler thread");
      this.#id = resolve(path)?.object.id ?? 0;
    }
    set id(id) {
      this.path = `id ${id}`;
    }

    get id() {
      return set.byId(this.#id) ? String(this.#id) : set.version >= 12 ? "id 0" : "0";
    }
    get unquotedpath() {
      return set.byId(this.#id)?.path ?? "";
    }
    get path() {
      return `"${this.unquotedpath}"`;
    }
    get info() {
      return readable(this.#found().object.type)
        .map((name) => `property ${name} int\n`)
        .join("");
    }

    #found() {
      assert(device.apiIsReady(), "LiveAPI on the scheduler thread");
      return set.byId(this.#id) ?? assert.fail("the object is missing or deleted");
    }

    #attempt(found, changes, work) {
      try {
        const track = set.find((object, path) => object.type === "Track" && `${found.path} `.startsWith(`${path} `));
        if (changes && track?.object.is_frozen) throw new Refused("the track is frozen");
        if (changes) set.change();
        return work();
      } catch (problem) {
        if (!(problem instanceof Refused)) throw problem;
        return void device.log.push(`error: ${problem.message}`);
      }
    }

    get(name) {
      const { object, parent } = this.#found();
      if (LISTS[object.type]?.includes(name)) return ids(object[name]);
      if (name === "canonical_parent") return ids([parent]);
      if (object.type === "ClipSlot" && name === "clip") return ids([object.clip]);
      if (object.type === "ClipSlot" && name === "has_clip") return [Number(Boolean(object.clip))];
      assert(readable(object.type).includes(name), `${object.type} has no property ${name}`);
      return name === "name" && /^\d+$/.test(object.name) ? [Number(object.name)] : [object[name]].flat();
    }

    getcount(name) {
      const { object } = this.#found();
      assert(LISTS[object.type]?.includes(name), `${object.type} has no children ${name}`);
      return object[name].length;
    }

    set(name, value) {
      const found = this.#found();
      assert(WRITABLE[found.object.type]?.includes(name), `${name} cannot be set`);
      assert(
        name === "name" ? typeof value === "string" : TYPES[MARKERS.includes(name) ? "float" : "int"](value),
        `${name} is ${value}`,
      );
      this.#attempt(found, true, () =>
        MARKERS.includes(name) ? setMarker(set, found, name, value) : (found.object[name] = value),
      );
    }

    call(name, ...values) {
      const found = this.#found();
      const [types, changes, work] =
        table[found.object.type]?.[name] ?? assert.fail(`${found.object.type} has no function ${name}`);
      assert(
        values.length === types.length && types.every((type, n) => TYPES[type](values[n])),
        `${name} takes ${types}`,
      );
      assert(found.object.type !== "Clip" || found.object.is_midi_clip, `${name} on an audio clip`);
      return this.#attempt(found, changes, () => work(found, ...values));
    }
  };
}

module.exports = { liveApiFor };
