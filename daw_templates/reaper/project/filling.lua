-- Puts one part of a server's take into a REAPER take, note by note, so that all else in it stays as it is.
local bars = require("bars")
local changes = require("changes")
local clip = require("clip")
local source = require("source")
local QUARTER = require("request").QUARTER

local filling = {}

local function lane_of(lanes, note)
  local key = note.channel * 1000 + note.pitch
  lanes[key] = lanes[key] or {}
  return lanes[key]
end

-- REAPER cannot tell apart two notes that overlap on one pitch and channel, so the new note gives way.
-- Only a muted note that starts in the take's spans gives way to it.
local function fit(note, lane, is_replaceable)
  for _, other in ipairs(lane) do
    if not other.removed and other.on < note.off and note.on < other.off then
      if is_replaceable(other) then
        other.removed = true
      elseif other.on > note.on then
        note.off = other.on
      else
        note.on = other.off
      end
    end
  end
  return note.on < note.off
end

-- `place` is { start, finish, origin, channel }; the take's source must hold that range once through.
-- Returns how many of the new notes found no room, as before the item's start.
function filling.fill(target, take, part, place)
  local removed, added = changes.of(take, clip.heard_notes(target, place.start, place.finish, place.origin), part)
  local stored, lanes = clip.stored_notes(target), {}
  for _, note in ipairs(removed) do
    stored[note.stored.index + 1].removed = true
  end
  for _, note in ipairs(stored) do
    table.insert(lane_of(lanes, note), note)
  end
  local function is_replaceable(note)
    local start = bars.ticks(reaper.MIDI_GetProjQNFromPPQPos(target, note.on) - place.origin)
    return note.muted and changes.covers(take, { start = start })
  end

  local fitted, transposition = {}, clip.transposition(target)
  for _, note in ipairs(added) do
    local on = source.ppq(target, place.origin + note.start / QUARTER)
    local off = math.max(source.ppq(target, place.origin + (note.start + note.duration) / QUARTER), on + 1)
    local new = {
      on = math.max(on, source.ppq(target, place.start)),
      off = math.min(off, source.ppq(target, place.finish)),
      channel = place.channel,
      pitch = note.pitch - transposition,
      velocity = note.velocity,
    }
    if new.pitch >= 0 and new.pitch <= 127 and fit(new, lane_of(lanes, new), is_replaceable) then
      table.insert(lane_of(lanes, new), new)
      table.insert(fitted, new)
    end
  end

  reaper.MIDI_DisableSort(target)
  for index = #stored, 1, -1 do
    if stored[index].removed then reaper.MIDI_DeleteNote(target, index - 1) end
  end
  for _, note in ipairs(fitted) do
    reaper.MIDI_InsertNote(target, false, false, note.on, note.off, note.channel, note.pitch, note.velocity, true)
  end
  reaper.MIDI_Sort(target)
  local item = reaper.GetMediaItemTake_Item(target)
  reaper.MarkTrackItemsDirty(reaper.GetMediaItem_Track(item), item) -- or undo may miss edits that are only MIDI
  return #added - #fitted
end

return filling
