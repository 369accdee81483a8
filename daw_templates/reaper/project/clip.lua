-- An item as the server should see it: what is heard, in ticks from a bar line.
-- A clip is { project, track, guid, start, finish, origin, notes, channel }; `origin` is its notes' tick 0, in QN.
-- A blank clip has no `guid`: it is a place for a new item.
local bars = require("bars")
local request = require("request")
local source = require("source")

local clip = {}

local PITCH_NAMES = { "C", "C#", "D", "Eb", "E", "F", "F#", "G", "Ab", "A", "Bb", "B" }
local MODES = { -- by REAPER's mask: bit n is n semitones above the root
  [0xAB5] = "major",
  [0x5AD] = "minor",
  [0x6AD] = "dorian",
  [0x5AB] = "phrygian",
  [0xAD5] = "lydian",
  [0x6B5] = "mixolydian",
  [0x56B] = "locrian",
  [0x9AD] = "harmonic minor",
  [0xAAD] = "melodic minor",
  [0x295] = "major pentatonic",
  [0x4A9] = "minor pentatonic",
  [0x4E9] = "blues",
}

function clip.project()
  return (reaper.EnumProjects(-1, ""))
end

function clip.guid(take)
  return (select(2, reaper.GetSetMediaItemTakeInfo_String(take, "GUID", "", false)))
end

function clip.take_by_guid(guid, project)
  return guid and guid ~= "" and reaper.GetMediaItemTakeByGUID(project or 0, guid) or nil
end

function clip.midi_take(item)
  local take = reaper.GetActiveTake(item)
  return take and reaper.TakeIsMIDI(take) and take or nil
end

function clip.edges(item)
  local position = reaper.GetMediaItemInfo_Value(item, "D_POSITION")
  return bars.qn(position), bars.qn(position + reaper.GetMediaItemInfo_Value(item, "D_LENGTH"))
end

function clip.transposition(take)
  return bars.round(reaper.GetMediaItemTakeInfo_Value(take, "D_PITCH"))
end

-- Every note of the source, muted and hidden ones too, and then the pedal's presses, in PPQ.
function clip.stored_notes(take)
  local notes = {}
  for index = 0, select(2, reaper.MIDI_CountEvts(take)) - 1 do
    local note = { index = index }
    note.selected, note.muted, note.on, note.off, note.channel, note.pitch, note.velocity =
      select(2, reaper.MIDI_GetNote(take, index))
    notes[index + 1] = note
  end
  return source.add_presses(take, notes)
end

-- The notes heard from `start` to `finish`, with loops unrolled. Each knows the `stored` note that it comes from.
-- A muted one has velocity 0.
function clip.heard_notes(take, start, finish, origin)
  local notes, stored_notes, transposition = {}, clip.stored_notes(take), clip.transposition(take)
  local function tick(ppq)
    return bars.ticks(reaper.MIDI_GetProjQNFromPPQPos(take, ppq) - origin)
  end
  for _, pass in ipairs(source.passes(take, start, finish)) do
    for _, stored in ipairs(stored_notes) do
      local on, off = math.max(stored.on + pass.shift, pass.first), math.min(stored.off + pass.shift, pass.last)
      local pitch = stored.pitch + (stored.index and transposition or 0)
      if on < off and (pitch >= 0 and pitch <= 127 or not stored.index) then
        local duration = math.max(tick(off) - tick(on), 1)
        table.insert(notes, {
          pitch = pitch,
          start = tick(on),
          duration = duration,
          velocity = stored.muted and 0 or stored.velocity,
          channel = stored.channel,
          stored = stored,
        })
      end
    end
  end
  return notes
end

-- `finish` and `origin` stand in for the item's own, if given.
function clip.read(take, finish, origin)
  local item = reaper.GetMediaItemTake_Item(take)
  local start, item_finish = clip.edges(item)
  finish, origin = finish or item_finish, origin or bars.around(start)
  local notes = clip.heard_notes(take, start, finish, origin)
  return {
    project = clip.project(),
    track = reaper.GetMediaItem_Track(item),
    guid = clip.guid(take),
    start = start,
    finish = finish,
    origin = origin,
    notes = notes,
    channel = request.usual_channel(notes),
  }
end

function clip.blank(track, qn)
  local origin = bars.around(qn)
  return { project = clip.project(), track = track, start = origin, finish = origin, origin = origin, notes = {} }
end

-- Equal for two clips that would make the same request.
function clip.fingerprint(read)
  local words = { bars.ticks(read.start), bars.ticks(read.origin), bars.meter(bars.lines(read.origin, read.finish)) }
  for _, note in ipairs(read.notes) do
    words[#words + 1] = table.concat({ note.pitch, note.start, note.duration, note.velocity }, ",")
  end
  return table.concat(words, " ")
end

-- The MIDI editor's key, if key snap is on and the server has a name for its scale.
function clip.key(take)
  local snapping, root, mask = reaper.MIDI_GetScale(take, 0, 0, "")
  local mode = snapping and MODES[mask & 0xFFF]
  return mode and PITCH_NAMES[(root + clip.transposition(take)) % 12 + 1] .. " " .. mode or nil
end

return clip
