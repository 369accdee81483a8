-- Reading tracks and MIDI regions. Between actions they are known by id, since holding one keeps it from being freed.
-- Ardour's lists are read with table(): iter() lets the collector free a list in mid-loop, and Ardour crashes.
local request = require("request")
local timeline = require("timeline")

local regions = {}

function regions.id(object)
  return object:to_stateful():id():to_s()
end

function regions.extent(region)
  local from = region:position():ticks()
  return from, from + region:length():ticks()
end

-- Where the region's source would begin, were nothing trimmed from its front.
function regions.source_start(region)
  return region:position():ticks() - region:start():ticks()
end

-- The sustain pedal's events, or nil.
function regions.pedal(region, channel, create)
  local sustain = Evoral.Parameter(ARDOUR.AutomationType.MidiCCAutomation, channel, 64)
  local control = region:to_midiregion():control(sustain, create)
  return not control:isnil() and control:list() or nil
end

local function add_presses(notes, region, channel, zero)
  local pedal, press = regions.pedal(region, channel, false), nil
  for _, event in ipairs(pedal and pedal:events():table() or {}) do
    local at = zero + event.when:ticks()
    if event.value >= 64 then
      press = press or { pitch = request.PEDAL, velocity = 127, channel = channel, at = at }
    elseif press then
      press.length = at - press.at
      notes[#notes + 1], press = press.length > 1 and press or nil, nil
    end
  end
end

-- Every note of the region's source, as { pitch, velocity, channel, at, length, pointer }, trimmed ones included.
-- The pedal's presses follow them.
function regions.source_notes(region)
  local notes, zero = {}, regions.source_start(region)
  for _, note in ipairs(ARDOUR.LuaAPI.note_list(region:to_midiregion():model()):table()) do
    notes[#notes + 1] = {
      pitch = note:note(),
      velocity = note:velocity(),
      channel = note:channel(),
      at = zero + timeline.ticks(note:time()),
      length = timeline.ticks(note:length()),
      pointer = note,
    }
  end
  add_presses(notes, region, request.usual_channel(notes) or 0, zero)
  return notes
end

-- The notes that sound: those that start in the region, cut off at its end.
function regions.notes(region)
  local notes, from, to = {}, regions.extent(region)
  for _, note in ipairs(regions.source_notes(region)) do
    if from <= note.at and note.at < to then
      note.length, note.pointer = math.min(note.length, to - note.at), nil
      notes[#notes + 1] = note
    end
  end
  return notes
end

function regions.note_key(note)
  return ("%d %d %d %d"):format(note.at, note.pitch, note.velocity, note.channel)
end

-- Differs once the region is moved or trimmed, or its notes are edited.
function regions.fingerprint(region)
  local keys = {}
  for index, note in ipairs(regions.notes(region)) do
    keys[index] = regions.note_key(note) .. " " .. note.length
  end
  table.sort(keys)
  return ("%d %d "):format(regions.extent(region)) .. table.concat(keys, ",")
end

function regions.on(track)
  return track:playlist():region_list():table()
end

-- What a track plays between two positions.
function regions.heard(track, from, to)
  local notes = {}
  for _, region in ipairs(regions.on(track)) do
    for _, note in ipairs(region:muted() and {} or regions.notes(region)) do
      if from - timeline.SLACK <= note.at and note.at < to then notes[#notes + 1] = note end
    end
  end
  return notes
end

function regions.overlap(region, from, to)
  local start, finish = regions.extent(region)
  return math.min(finish, to) - math.max(start, from)
end

-- Not region_by_id(), which also finds a region that has been removed.
function regions.find(track, id)
  for _, region in ipairs(regions.on(track)) do
    if regions.id(region) == id then return region end
  end
end

function regions.midi_tracks(routes)
  local tracks = {}
  for _, route in ipairs(routes:table()) do
    local track = route:to_track()
    if not track:isnil() and not track:to_midi_track():isnil() then tracks[#tracks + 1] = track end
  end
  return tracks
end

function regions.find_track(id)
  for _, track in ipairs(regions.midi_tracks(Session:get_tracks())) do
    if regions.id(track) == id then return track end
  end
end

-- Nil for an audio region.
function regions.track_of(region)
  for _, track in ipairs(regions.midi_tracks(Session:get_tracks())) do
    if regions.find(track, regions.id(region)) then return track end
  end
end

return regions
