-- Makes the regions that hold a take. None is on a track yet, and the original is only read.
local changes = require("changes")
local regions = require("regions")
local request = require("request")
local timeline = require("timeline")

local drafts = {}

local function fork(region)
  return ARDOUR.RegionFactory.clone_region(region, true, true)
end

local function place(region, from, to)
  region:set_position(timeline.position(from))
  region:set_length(Temporal.timecnt_t.from_ticks(to - from))
  return region
end

-- Lua cannot make a MIDI source, but it can bounce the silence after a track's last region.
local function blank(track, from, to)
  local silence = 0
  for _, region in ipairs(regions.on(track)) do
    silence = math.max(silence, timeline.position(select(2, regions.extent(region))):samples())
  end
  silence = silence + Session:nominal_sample_rate()
  local no_plugins = ARDOUR.LuaAPI.nil_proc()
  local region = track:bounce_range(silence, silence + 64, ARDOUR.InterThreadInfo(), no_plugins, false, "Motifbridge")
  if region:isnil() then error("Ardour could not make a region on this track.", 0) end
  return place(ARDOUR.RegionFactory.clone_region(region, false, false), from, to)
end

-- Lua can edit notes only as an undo step of its own. So the edited draft is copied and that step undone, which
-- leaves putting the take in place as the only one.
local function edited(draft, removed, added)
  if #removed + #added == 0 then return draft end
  local model, zero = draft:to_midiregion():model(), regions.source_start(draft)
  local command = model:new_note_diff_command("Motifbridge draft")
  local function in_source(at) return timeline.position(at - zero) end
  for _, note in ipairs(removed) do
    if note.pointer then
      command:remove(note.pointer)
    else
      regions.pedal(draft, note.channel, true):clear(in_source(note.at), in_source(note.at + note.length))
    end
  end
  for _, note in ipairs(added) do
    if note.pitch == request.PEDAL then
      local pedal = regions.pedal(draft, note.channel, true)
      pedal:add(in_source(note.at), 127, false, false)
      pedal:add(in_source(note.at + note.length - 1), 0, false, false) -- the next press may follow at once
    else
      local time, length = timeline.beats(note.at - zero), timeline.beats(note.length)
      command:add(ARDOUR.LuaAPI.new_noteptr(note.channel, time, length, note.pitch, note.velocity))
    end
  end
  model:apply_diff_command_as_commit(Session, command)
  local copy = fork(draft)
  Editor:undo(1)
  return copy
end

local function reach(notes, from, to)
  for _, note in ipairs(notes) do
    from, to = math.min(from, note.at), math.max(to, note.at + note.length)
  end
  return from, to
end

local function new_region(track, name, notes, from, to)
  from, to = reach(notes, from, to)
  return { region = edited(blank(track, from, to), {}, notes), name = name, from = from, to = to }
end

-- A copy of the original, controllers and all, with the take's changes.
local function changed_copy(original, name, gone, added, take_end)
  local from, old_end = regions.extent(original)
  local to = math.max(old_end, take_end)
  local draft, removed, unwanted = fork(original), {}, {}
  draft:set_position(original:position())
  for _, note in ipairs(gone) do
    unwanted[regions.note_key(note)] = (unwanted[regions.note_key(note)] or 0) + 1
  end
  for _, note in ipairs(regions.source_notes(draft)) do
    local key = regions.note_key(note)
    if (unwanted[key] or 0) > 0 then
      unwanted[key], removed[#removed + 1] = unwanted[key] - 1, note
    elseif to > old_end and note.at >= from and note.at + note.length > old_end then
      -- Growing must not bring back what was trimmed away.
      removed[#removed + 1] = note
      if note.at < old_end then
        note.length = old_end - note.at
        added[#added + 1] = note
      end
    end
  end
  -- One that has grown is transparent, so as not to silence a neighbour.
  local opaque = original:opaque() and to == old_end
  return { region = edited(draft, removed, added), name = name, from = from, to = to, opaque = opaque }
end

-- For one part of a take. Returns a list of { region, name, from, to, opaque }, the main one first.
function drafts.of(take, part, clip, track, original)
  local name = ("%s take %d"):format((original or track):name():gsub(" take %d+$", ""), take.number)
  local from, to = clip:song_ticks(take.start), clip:song_ticks(part.finish)
  if not original then return { new_region(track, name, clip:placed(part), from, to) } end
  -- A region cannot hold notes from before its source begins.
  local sent, early, rest, start = clip.tracks[part.track], {}, {}, regions.extent(original)
  local gone = changes.removed(part, sent.notes)
  for _, note in ipairs(clip:placed(part)) do
    table.insert(note.at < start and early or rest, note)
  end
  local copy = changed_copy(original, name, gone, rest, part.finish > sent.finish and to or 0)
  return { copy, #early > 0 and new_region(track, name .. " lead-in", early, start, start) or nil }
end

-- Returns the region as it is on the track, for Ardour adds a copy.
function drafts.add(draft, track)
  local before = {}
  for _, region in ipairs(regions.on(track)) do
    before[regions.id(region)] = true
  end
  place(draft.region, draft.from, draft.to)
  track:playlist():add_region(draft.region, timeline.position(draft.from), 1, false)
  for _, region in ipairs(regions.on(track)) do
    if not before[regions.id(region)] then
      region:set_name(draft.name)
      region:set_muted(false)
      region:set_opaque(draft.opaque or false)
      return region
    end
  end
end

return drafts
