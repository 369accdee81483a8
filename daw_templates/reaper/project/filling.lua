-- Puts one part of a server's take into a REAPER take, note by note, so that all else in it stays as it is.
local changes = require("changes")
local clip = require("clip")
local request = require("request")
local source = require("source")

local filling = {}

-- `place` is { start, finish, origin, channel }; the take's source must hold that range once through.
-- Returns how many of the new notes found no room, as before the item's start.
function filling.fill(target, part, place)
  local gone, lifted, pressed, unplaced = {}, {}, {}, 0
  for _, note in ipairs(changes.removed(part, clip.heard_notes(target, place.start, place.finish, place.origin))) do
    table.insert(note.stored.index and gone or lifted, note.stored.index or note.stored)
  end
  table.sort(gone)
  reaper.MIDI_DisableSort(target)
  for index = #gone, 1, -1 do
    reaper.MIDI_DeleteNote(target, gone[index])
  end
  local function ppq(ticks) return source.ppq(target, place.origin + ticks / request.QUARTER) end
  for _, note in ipairs(part.added) do
    local on, off = ppq(note.start), math.max(ppq(note.start + note.duration), ppq(note.start) + 1)
    on, off = math.max(on, source.ppq(target, place.start)), math.min(off, source.ppq(target, place.finish))
    local pitch, channel = note.pitch - clip.transposition(target), note.was and note.was.channel or place.channel
    if note.pitch == request.PEDAL then
      pressed[#pressed + 1] = on < off and { on = on, off = off, channel = channel } or nil
    elseif on < off and pitch >= 0 and pitch <= 127 then
      reaper.MIDI_InsertNote(target, false, false, on, off, channel, pitch, note.velocity, true)
    else
      unplaced = unplaced + 1
    end
  end
  reaper.MIDI_Sort(target)
  if #lifted + #pressed > 0 then source.repedal(target, lifted, pressed) end
  local item = reaper.GetMediaItemTake_Item(target)
  reaper.MarkTrackItemsDirty(reaper.GetMediaItem_Track(item), item) -- or undo may miss edits that are only MIDI
  return unplaced
end

return filling
