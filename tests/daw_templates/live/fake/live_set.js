// A Live Set as plain data, with what a user can do to it. Live's own refusals are thrown as Refused.

class Refused extends Error {}

class LiveSet {
  constructor({ version = 12, scenes = 4, maxScenes = 99, splitsUndo = false, ...song } = {}) {
    Object.assign(this, { version, maxScenes, splitsUndo, lastId: 0, history: [], stepSaved: false });
    this.view = this.object("View", { detail: 0, slot: 0 });
    this.song = this.object("Song", {
      tempo: 120,
      signature_numerator: 4,
      signature_denominator: 4,
      is_playing: 0,
      current_song_time: 0,
      meterSince: 0,
      root_note: 0,
      scale_intervals: [0, 2, 4, 5, 7, 9, 11],
      scale_mode: 0,
      scenes: Array.from({ length: scenes }, () => this.object("Scene", { name: "" })),
      tracks: [],
      ...song,
    });
  }

  object(type, fields) {
    return { ...fields, type, id: ++this.lastId };
  }

  // Every object, with its canonical path and its parent.
  *walk() {
    yield [this.song, "live_set"];
    yield [this.view, "live_set view"];
    for (const [s, scene] of this.song.scenes.entries()) yield [scene, `live_set scenes ${s}`];
    for (const [t, track] of this.song.tracks.entries()) {
      const path = `live_set tracks ${t}`;
      yield [track, path];
      for (const [d, device] of track.devices.entries()) {
        yield [device, `${path} devices ${d}${device.inRack ? " chains 0 devices 0" : ""}`, track];
      }
      for (const [c, clip] of track.arrangement_clips.entries()) yield [clip, `${path} arrangement_clips ${c}`, track];
      for (const [s, slot] of track.clip_slots.entries()) {
        yield [slot, `${path} clip_slots ${s}`, track];
        if (slot.clip) yield [slot.clip, `${path} clip_slots ${s} clip`, slot];
      }
    }
  }

  find(test) {
    for (const [object, path, parent] of this.walk()) if (test(object, path)) return { object, path, parent };
    return null;
  }

  byId(id) {
    return this.find((object) => object.id === id);
  }

  // Live joins the API's changes into one undo step until the next click. At worst, each is a step of its own.
  change() {
    if (!this.stepSaved) this.history.push(structuredClone(this.song));
    this.stepSaved = !this.splitsUndo;
  }

  click() {
    this.stepSaved = false;
  }

  newClip({ notes = [], start = 0, end = 4, songStart = null, songEnd = null, ...fields }) {
    const clip = this.object("Clip", {
      name: "",
      is_midi_clip: 1,
      is_recording: 0,
      muted: 0,
      looping: 1,
      signature_numerator: 4,
      signature_denominator: 4,
      loop_start: start,
      start_marker: start,
      loop_end: end,
      end_marker: end,
      notes: [],
      selected: [],
      ...fields,
      is_arrangement_clip: Number(songStart !== null),
      start_time: songStart ?? 0,
      end_time: songEnd ?? songStart + end - start,
    });
    clip.notes = notes.map((note) => this.newNote(note));
    return clip;
  }

  newNote(note) {
    return {
      velocity: 100,
      mute: 0,
      probability: 1,
      velocity_deviation: 0,
      release_velocity: 64,
      ...note,
      note_id: ++this.lastId,
    };
  }

  // Live holds no two notes of one pitch at once: the old one is cut short, or goes.
  addNote(clip, fields) {
    const note = this.newNote(fields),
      end = note.start_time + note.duration;
    clip.notes = clip.notes.filter((old) => {
      if (old.pitch !== note.pitch || old.start_time >= end - 1e-7) return true;
      if (old.start_time >= note.start_time - 1e-7) return false;
      if (old.start_time + old.duration > note.start_time + 1e-7) old.duration = note.start_time - old.start_time;
      return true;
    });
    clip.notes.push(note);
  }

  // A clip laid over others in the Arrangement wipes them.
  cover(track, clip) {
    const others = track.arrangement_clips.filter(
      (old) => old.id !== clip.id && (old.end_time <= clip.start_time || old.start_time >= clip.end_time),
    );
    track.arrangement_clips = [...others, clip].sort((a, b) => a.start_time - b.start_time);
  }

  addScene() {
    if (this.song.scenes.length >= this.maxScenes) throw new Refused("this edition has no more scenes");
    this.song.scenes.push(this.object("Scene", { name: "" }));
    for (const track of this.song.tracks) track.clip_slots.push(this.object("ClipSlot", { clip: null }));
  }

  addTrack({ drums = false, ...fields } = {}) {
    const track = this.object("Track", {
      name: `${this.song.tracks.length + 1}-MIDI`,
      has_midi_input: 1,
      is_frozen: 0,
      mute: 0,
      is_part_of_selection: 0,
      ...fields,
      clip_slots: Array.from({ length: this.song.scenes.length }, () => this.object("ClipSlot", { clip: null })),
      arrangement_clips: [],
      devices: drums ? [this.object("Device", { can_have_drum_pads: 1 })] : [],
    });
    this.song.tracks.push(track);
    return track.id;
  }

  addDevice(trackId, inRack) {
    const device = this.object("Device", { can_have_drum_pads: 0, inRack });
    this.byId(trackId).object.devices.push(device);
    return device.id;
  }

  addClip(trackId, { scene = 0, ...fields }) {
    const track = this.byId(trackId).object,
      clip = this.newClip(fields);
    if (clip.is_arrangement_clip) this.cover(track, clip);
    else track.clip_slots[scene].clip = clip;
    return clip.id;
  }

  select(clipId, noteIds = []) {
    const found = this.byId(clipId);
    this.view.detail = clipId;
    this.view.slot = found?.parent.type === "ClipSlot" ? found.parent.id : 0;
    if (found) found.object.selected = noteIds;
  }

  highlight(trackId, scene) {
    Object.assign(this.view, { detail: 0, slot: this.byId(trackId).object.clip_slots[scene].id });
  }

  edit(id, fields) {
    Object.assign(id ? this.byId(id).object : this.song, fields);
  }

  remove(id) {
    const { object, parent } = this.byId(id);
    if (object.type === "Track") this.song.tracks = this.song.tracks.filter((track) => track !== object);
    else if (parent.type === "ClipSlot") parent.clip = null;
    else parent.arrangement_clips = parent.arrangement_clips.filter((clip) => clip !== object);
  }

  undo() {
    this.click();
    this.song = this.history.pop();
  }

  undoDepth() {
    return this.history.length;
  }

  sceneNames() {
    return this.song.scenes.map((scene) => scene.name);
  }

  tracks() {
    return this.song.tracks;
  }
}

module.exports = { LiveSet, Refused };
